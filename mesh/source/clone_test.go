package source

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/conc"
)

func TestCloneFollowsTheRemote(t *testing.T) {
	remote := newRepo(t, files{"one": ""})
	run(t, remote, "tag", "--annotate", "--message=first", "v1")
	run(t, remote, "branch", "doomed")
	spec := Spec{Dir: filepath.Join(t.TempDir(), "absent"), URL: "file://" + remote, CacheDir: t.TempDir()}
	at := func(ref string) Spec { s := spec; s.Ref = ref; return s }
	wantPaths(t, open(t, spec).Files(), "one")
	wantPaths(t, open(t, spec).Files(), "one")

	run(t, remote, "switch", "--quiet", "--create", "trunk")
	run(t, remote, "branch", "--delete", "doomed")
	commit(t, remote, files{"two": ""})
	wantPaths(t, open(t, spec).Files(), "one", "two")
	for _, ref := range []string{"v1", "main", "origin/main"} {
		wantPaths(t, open(t, at(ref)).Files(), "one")
	}
	if _, err := Open(t.Context(), at("doomed")); !errors.Is(err, ErrBadRef) {
		t.Errorf("deleted branch: %v", err)
	}

	run(t, remote, "symbolic-ref", "HEAD", "refs/heads/unborn")
	wantPaths(t, open(t, at("main")).Files(), "one")
	if _, err := Open(t.Context(), spec); !errors.Is(err, ErrBadRef) {
		t.Errorf("remote with no default branch: %v", err)
	}

	must(t, os.RemoveAll(remote))
	_, err := Open(t.Context(), spec)
	wantError(t, err, "cannot fetch")
}

func TestCheckoutWinsOverURL(t *testing.T) {
	spec := Spec{Dir: newRepo(t, files{"local": ""}), URL: newRepo(t, files{"remote": ""}), CacheDir: t.TempDir()}
	wantPaths(t, open(t, spec).Files(), "local")
}

func TestConcurrentRunsShareOnePrivateClone(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "cache")
	t.Setenv("MESHCHECK_CACHE_DIR", cache)
	spec := Spec{URL: newRepo(t, files{"a": ""}), Private: true}
	var group conc.WaitGroup
	for range 4 {
		group.Go(func() {
			tree, err := Open(t.Context(), spec)
			if err != nil || !tree.Has("a") || tree.Close() != nil {
				t.Errorf("Open: %v", err)
			}
		})
	}
	group.Wait()
	clones, _ := filepath.Glob(filepath.Join(cache, "*", "clones", "*.git"))
	if len(clones) != 1 || !strings.HasPrefix(clones[0], filepath.Join(cache, "private")) {
		t.Fatalf("clones = %q", clones)
	}
	for dir := clones[0]; dir != filepath.Dir(cache); dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		must(t, err)
		if info.Mode().Perm() != 0o700 {
			t.Errorf("%s has mode %v", dir, info.Mode())
		}
	}
}

func TestCredentialsAreUsedButNeverKept(t *testing.T) {
	remote := newRepo(t, files{"a": ""})
	run(t, remote, "update-server-info")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "s3cret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(filepath.Join(remote, ".git"))).ServeHTTP(w, r)
	}))
	defer server.Close()
	t.Setenv("no_proxy", "*")
	cache := t.TempDir()
	as := func(user string) Spec {
		return Spec{URL: strings.Replace(server.URL, "://", "://"+user, 1), CacheDir: cache}
	}

	wantPaths(t, open(t, as("bot:s3cret@")).Files(), "a")
	must(t, fs.WalkDir(os.DirFS(cache), ".", func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(filepath.Join(cache, path)); strings.Contains(path+string(content), "s3cret") {
			t.Errorf("%s holds the password", path)
		}
		return err
	}))
	for _, user := range []string{"", "bot:old-s3cret@", "s3cret@"} {
		_, err := Open(t.Context(), as(user))
		if err == nil || strings.Contains(err.Error(), "s3cret") || !strings.Contains(err.Error(), server.URL) {
			t.Errorf("as %q: %v", user, err)
		}
	}
}

func TestRedact(t *testing.T) {
	for url, want := range map[string]string{
		"https://bot:pa/ss@word@example.com/x.git": "https://example.com/x.git",
		"git@example.com:acme/x.git":               "git@example.com:acme/x.git",
	} {
		if got := Redact(url); got != want {
			t.Errorf("Redact(%q) = %q, want %q", url, got, want)
		}
	}
}

func TestURLWithADashIsNotAnOption(t *testing.T) {
	_, err := Open(t.Context(), Spec{URL: "--dry-run", CacheDir: t.TempDir()})
	wantError(t, err, "'--dry-run'")
}
