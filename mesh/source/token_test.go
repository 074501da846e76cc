package source

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestTokenGoesToItsServerAlone(t *testing.T) {
	const token = "token-for-siblings"
	var atHome, atOther atomic.Int32
	count := func(seen *atomic.Int32, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password == token {
			seen.Add(1)
		}
	}
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count(&atOther, r)
		w.Header().Set("Content-Type", "text/plain") // an empty repo, to a dumb client
	}))
	defer other.Close()
	home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if count(&atHome, r); strings.HasPrefix(r.URL.Path, "/moved") {
			http.Redirect(w, r, other.URL+r.URL.RequestURI(), http.StatusFound)
			return
		}
		http.Error(w, r.Header.Get("Authorization")+" "+token, http.StatusForbidden)
	}))
	defer home.Close()
	t.Setenv("GITHUB_SERVER_URL", home.URL)
	t.Setenv(TokenVariable, token)
	cache := t.TempDir()
	for address, sent := range map[string]int32{
		home.URL + "/acme/core.git": 1, "git@127.0.0.1:acme/core.git": 1, home.URL + "/moved/core.git": 1, other.URL + "/acme/core.git": 0,
		strings.Replace(other.URL, "//", "//"+home.Listener.Addr().String()+"@", 1) + "/acme/core.git": 0,
	} {
		_, err := Open(t.Context(), Spec{URL: address, CacheDir: cache})
		if err == nil || strings.Contains(err.Error(), token) || strings.Contains(err.Error(), basicAuth(token)) {
			t.Errorf("%s: the error is %v", address, err)
		}
		if got := atHome.Swap(0); got != sent || atOther.Load() > 0 {
			t.Errorf("%s: the token went %d times to its server and %d times to another", address, got, atOther.Load())
		}
	}
	_ = filepath.WalkDir(cache, func(file string, _ fs.DirEntry, _ error) error {
		if text, _ := os.ReadFile(file); strings.Contains(string(text), token) || strings.Contains(string(text), basicAuth(token)) {
			t.Errorf("%s holds the token", file)
		}
		return nil
	})
}
