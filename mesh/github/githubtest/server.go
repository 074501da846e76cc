// Package githubtest is a local stand-in for GitHub's REST API. It keeps real git objects in bare
// repos, refuses what GitHub refuses, and fails on request.
package githubtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// The tokens that the server knows. Without one, a request can read the public repos.
const (
	Token           = "test-token-for-all"
	NoWorkflowToken = "test-token-no-workflows" // may write, but not to .github/workflows
	AppToken        = "test-token-of-an-app"
	ReadToken       = "test-token-read-only"
	PublicToken     = "test-token-public-only" // sees no private repo
)

const (
	prefix          = "/api/v3"
	defaultPageSize = 30
	maxPageSize     = 100
)

// Server is one GitHub. It answers one request at a time.
type Server struct {
	URL string // the value of GITHUB_API_URL

	dir      string
	http     *httptest.Server
	mux      *http.ServeMux
	mu       sync.Mutex
	repos    map[string]*Repo
	faults   []*Fault
	requests []Request
}

// Request is one that the server got.
type Request struct{ Method, Path, Body string }

func (r Request) String() string { return r.Method + " " + r.Path }

// Repo is a repo on the server. Change its fields only between requests.
type Repo struct {
	Slug string
	// Git runs in the bare repo, which git can also clone and push to.
	Git                         source.Git
	Private, Archived, NoDrafts bool
	Pulls                       []*gh.PullRequest
	Comments                    []*Comment
}

// Start serves on loopback, and keeps its repos in dir.
func Start(dir string) *Server {
	s := &Server{dir: dir, mux: http.NewServeMux(), repos: map[string]*Repo{}}
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		reply(w, r, nil, Errorf(http.StatusBadRequest, "githubtest does not serve %s %s", r.Method, r.URL.Path))
	})
	s.Handle("GET", "", getRepo)
	s.handleGit()
	s.handlePulls()
	s.handleComments()
	s.handleFetches()
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL + prefix
	return s
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// AddRepo makes owner/name a copy of the branches of the repo in a folder.
func (s *Server) AddRepo(ctx context.Context, slug, from string) (*Repo, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	repo := &Repo{Slug: slug, Git: source.Git{Dir: filepath.Join(s.dir, slug+".git"), Env: []string{
		"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=token", "GIT_AUTHOR_EMAIL=token@example.com", "GIT_COMMITTER_NAME=GitHub", "GIT_COMMITTER_EMAIL=github@example.com",
	}}}
	s.repos[strings.ToLower(slug)] = repo
	_, err := source.Git{Env: repo.Git.Env}.Run(ctx, "clone", "--quiet", "--bare", "--no-local", "--template=", "--", from, repo.Git.Dir)
	return repo, err
}

// Repo returns the repo owner/name, or nil.
func (s *Server) Repo(slug string) *Repo {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.repos[strings.ToLower(slug)]
}

// Requests returns the requests that came since it was last called.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Call is a request to a repo that its token may make.
type Call struct {
	*http.Request
	Repo   *Repo
	Token  string
	header http.Header
}

// Handle adds an endpoint below /repos/{owner}/{repo}. What the handler returns is sent as JSON.
func (s *Server) Handle(method, path string, handler func(*Call) (any, error)) {
	s.mux.HandleFunc(method+" "+prefix+"/repos/{owner}/{repo}"+path, func(w http.ResponseWriter, r *http.Request) {
		c := &Call{Request: r, header: w.Header(), Token: strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")}
		c.Repo = s.repos[strings.ToLower(r.PathValue("owner")+"/"+r.PathValue("repo"))]
		var value any
		err := c.authorize()
		if err == nil {
			value, err = handler(c)
		}
		reply(w, r, value, err)
	})
}

func (c *Call) authorize() error {
	isWrite := c.Method != http.MethodGet
	switch {
	case !slices.Contains([]string{"", Token, NoWorkflowToken, AppToken, ReadToken, PublicToken}, c.Token):
		return Errorf(http.StatusUnauthorized, "Bad credentials")
	case c.Repo == nil || (c.Repo.Private && (c.Token == "" || c.Token == PublicToken)):
		return errNotFound
	case isWrite && c.Token == "":
		return Errorf(http.StatusUnauthorized, "Requires authentication")
	case isWrite && c.Token == ReadToken:
		return errNoPermission
	case isWrite && c.Repo.Archived:
		return Errorf(http.StatusForbidden, "Repository was archived so is read-only.")
	}
	return nil
}

// Decode reads the request's JSON.
func (c *Call) Decode(into any) error {
	if json.NewDecoder(c.Body).Decode(into) != nil {
		return Errorf(http.StatusBadRequest, "Problems parsing JSON")
	}
	return nil
}

// Page returns the part of a list that the request asks for, and links to the next.
func Page[T any](c *Call, all []T) []T {
	query := c.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	page, size = max(page, 1), min(cmp.Or(max(size, 0), defaultPageSize), maxPageSize)
	if page*size < len(all) {
		query.Set("page", strconv.Itoa(page+1))
		c.header.Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, c.Host, c.URL.Path, query.Encode()))
	}
	return append([]T{}, all[min((page-1)*size, len(all)):min(page*size, len(all))]...)
}

type apiError struct {
	status  int
	message string
}

func (e apiError) Error() string { return e.message }

var (
	errNotFound     = apiError{http.StatusNotFound, "Not Found"}
	errNoPermission = apiError{http.StatusForbidden, "Resource not accessible by integration"}
)

// Errorf makes an error that a handler answers with. Any other error is answered with 422.
func Errorf(status int, format string, args ...any) error {
	return apiError{status, fmt.Sprintf(format, args...)}
}

func reply(w http.ResponseWriter, r *http.Request, value any, err error) {
	status := http.StatusOK
	if err != nil {
		known, _ := errors.AsType[apiError](err)
		status, value = cmp.Or(known.status, http.StatusUnprocessableEntity), map[string]string{"message": err.Error()}
	} else if r.Method == http.MethodPost {
		status = http.StatusCreated
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the client may be gone
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a body that broke off fails to parse
	r.Body = io.NopCloser(strings.NewReader(string(body)))
	request := Request{r.Method, strings.TrimPrefix(r.URL.RequestURI(), prefix), string(body)}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if fault := s.faultFor(request); fault != nil {
		fault.answer(w, r, s.mux)
	} else {
		s.mux.ServeHTTP(w, r)
	}
}

func getRepo(c *Call) (any, error) {
	repo := c.Repo.describe()
	branch, err := c.Repo.Git.Line(c.Context(), "symbolic-ref", "--short", "HEAD")
	repo.DefaultBranch = &branch
	return repo, err
}

func (r *Repo) describe() *gh.Repository {
	owner, name, _ := strings.Cut(r.Slug, "/")
	return &gh.Repository{
		Owner: &gh.User{Login: &owner}, Name: &name, FullName: &r.Slug, Archived: &r.Archived,
		Private: &r.Private, Visibility: new(map[bool]string{true: "private", false: "public"}[r.Private]),
	}
}
