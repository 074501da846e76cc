package githubtest

import (
	"net/http"
	"net/http/cgi"
	"os/exec"
	"strings"
)

// WebURL returns the value of GITHUB_SERVER_URL, below which git can fetch OWNER/NAME.git.
func (s *Server) WebURL() string { return s.http.URL }

func (s *Server) handleFetches() {
	serve := func(w http.ResponseWriter, r *http.Request) {
		_, token, _ := r.BasicAuth()
		c := &Call{Request: &http.Request{Method: http.MethodGet}, Token: token}
		c.Repo = s.repos[strings.ToLower(r.PathValue("owner")+"/"+strings.TrimSuffix(r.PathValue("repo"), ".git"))]
		git, err := exec.LookPath("git")
		if err != nil || c.authorize() != nil {
			w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
			http.Error(w, "Repository not found.", http.StatusUnauthorized)
			return
		}
		(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1"}}).ServeHTTP(w, r)
	}
	s.mux.HandleFunc("GET /{owner}/{repo}/info/refs", serve)
	s.mux.HandleFunc("POST /{owner}/{repo}/git-upload-pack", serve)
}
