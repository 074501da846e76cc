package source

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// remoteHead is where a clone keeps the remote's default branch. The clone's
// HEAD points here, so it follows when the remote changes that branch.
const remoteHead = "refs/remotes/origin/HEAD"

// DefaultCacheDir returns MESHCHECK_CACHE_DIR, or else meshcheck's folder in the user's cache.
func DefaultCacheDir() (string, error) {
	if dir := os.Getenv("MESHCHECK_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder: %w; set MESHCHECK_CACHE_DIR", err)
	}
	return filepath.Join(dir, "meshcheck"), nil
}

func syncClone(ctx context.Context, s Spec) (string, error) {
	if s.Clone != nil {
		return s.Clone()
	}
	return Clone(ctx, s, Token())
}

// Clone creates or refreshes the bare clone of s.URL and returns its folder.
// The clone has no remote configured: the URL, which may hold credentials, is
// given to each fetch and stored nowhere.
func Clone(ctx context.Context, s Spec, token string) (string, error) {
	dir, err := cloneDir(s)
	if err != nil {
		return "", err
	}
	unlock, err := lockClone(dir)
	if err != nil {
		return "", fmt.Errorf("cannot write to the cache: %w; set MESHCHECK_CACHE_DIR to a writable folder", err)
	}
	defer unlock()
	if err := initClone(ctx, dir); err != nil {
		return "", fmt.Errorf("cannot create a clone in the cache: %w", err)
	}
	if err := fetch(ctx, dir, s.URL, token); err != nil {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", fmt.Errorf("%w; check the url, the network and that git can read it without a prompt, or with "+TokenVariable, err)
	}
	return dir, nil
}

func cloneDir(s Spec) (dir string, err error) {
	if dir = s.CacheDir; dir == "" {
		if dir, err = DefaultCacheDir(); err != nil {
			return "", err
		}
	}
	audience := "public"
	if s.Private {
		audience = "private"
	}
	identity := s.URL
	if parsed, err := url.Parse(s.URL); err == nil && parsed.Scheme != "ssh" {
		parsed.User = nil // tokens change between runs; the repo does not
		identity = parsed.String()
	}
	sum := sha256.Sum256([]byte(identity))
	return filepath.Abs(filepath.Join(dir, audience, "clones", fmt.Sprintf("%x.git", sum[:12])))
}

func lockClone(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(dir + ".lock").Lock()
}

// initClone sets HEAD last, so that an interrupted run is done again.
func initClone(ctx context.Context, dir string) error {
	if head, _ := os.ReadFile(filepath.Join(dir, "HEAD")); strings.Contains(string(head), remoteHead) {
		return nil
	}
	if _, err := git(ctx, dir, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	_, err := git(ctx, dir, "--git-dir=.", "symbolic-ref", "HEAD", remoteHead)
	return err
}

func fetch(ctx context.Context, dir, remote, token string) error {
	return Git{Dir: dir, Env: []string{"GIT_DIR=."}}.Fetch(ctx, remote, token, []string{"--prune", "--no-write-fetch-head"},
		"+refs/heads/*:refs/heads/*", "+refs/heads/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*",
		"+HEAD*:"+remoteHead+"*") // a pattern, so that a remote with no default branch still fetches
}

// credentials is lenient where net/url is not: a password with a stray / or @ is still a password.
var credentials = lazy.Regexp(`://(\S*)@`)

// Redact returns a repo's URL without its credentials, fit to be shown.
func Redact(repoURL string) string { return credentials().ReplaceAllString(repoURL, "://") }

// redactIn removes the credentials of repoURL from a message, also where git
// quotes a part of them outside a URL.
func redactIn(message, repoURL string) string {
	message = Redact(message)
	if match := credentials().FindStringSubmatch(repoURL); match != nil {
		for _, part := range strings.FieldsFunc(match[1], func(r rune) bool { return strings.ContainsRune(":/@", r) }) {
			if len(part) > len("git") { // shorter ones would blot out ordinary words
				message = strings.ReplaceAll(message, part, "***")
			}
		}
	}
	return message
}
