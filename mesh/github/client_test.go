package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/github"
)

const token = "the-token-of-the-test"

// stub returns a client of a handler, and the pauses that it makes.
func stub(t *testing.T, handler http.HandlerFunc) (*github.Client, *[]time.Duration) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	var pauses []time.Duration
	client, err := github.New(github.Settings{API: server.URL, Token: token, Wait: func(_ context.Context, d time.Duration) error {
		pauses = append(pauses, d.Round(time.Second/2))
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	return client, &pauses
}

func TestWaits(t *testing.T) {
	const s = time.Second
	inAnHour := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	for name, c := range map[string]struct {
		status  int
		headers map[string]string
		body    string
		want    []time.Duration
		limited bool
	}{
		"server error":   {status: 503, want: []time.Duration{s / 2, s, 2 * s}},
		"retry-after":    {status: 429, headers: map[string]string{"Retry-After": "7"}, want: []time.Duration{7 * s, 7 * s, 7 * s}, limited: true},
		"no time named":  {status: 403, body: `{"message": "You have exceeded a secondary rate limit"}`, want: []time.Duration{60 * s, 120 * s}, limited: true},
		"distant reset":  {status: 403, headers: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": inAnHour}, limited: true},
		"no permission":  {status: 403, body: `{"message": "Resource not accessible"}`},
		"token is shown": {status: 400, body: `{"message": "bad header ` + token + `"}`},
	} {
		client, pauses := stub(t, func(w http.ResponseWriter, _ *http.Request) {
			for key, value := range c.headers {
				w.Header().Set(key, value)
			}
			http.Error(w, c.body, c.status)
		})
		_, _, err := client.Repositories.Get(t.Context(), "acme", "sdk")
		if err == nil || strings.Contains(github.Explain(err).Error(), token) || errors.Is(err, github.ErrRateLimited) != c.limited || !slices.Equal(*pauses, c.want) {
			t.Errorf("%s: %v after %v, want pauses of %v", name, err, *pauses, c.want)
		}
	}
}

func TestAWriteIsNotRepeatedBlindly(t *testing.T) {
	client, pauses := stub(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	if _, _, err := client.PullRequests.Create(t.Context(), "acme", "sdk", &gh.NewPullRequest{}); github.Status(err) != http.StatusBadGateway || len(*pauses) > 0 {
		t.Errorf("%v after %v", err, *pauses)
	}
}

func TestRedirects(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer other.Close()
	client, _ := stub(t, func(w http.ResponseWriter, r *http.Request) {
		if to, found := map[string]string{"/repos/acme/away": other.URL, "/repos/acme/old": "/new", "/repos/acme/old/pulls": "/new"}[r.URL.Path]; found {
			http.Redirect(w, r, to, http.StatusMovedPermanently)
			return
		}
		fmt.Fprintf(w, `{"name": %q}`, r.Header.Get("Authorization"))
	})
	if repo, _, err := client.Repositories.Get(t.Context(), "acme", "old"); repo.GetName() != "Bearer "+token {
		t.Errorf("a renamed repo was not followed: %v", err)
	}
	if _, _, err := client.Repositories.Get(t.Context(), "acme", "away"); err == nil {
		t.Error("a redirect to another host passed")
	}
	if _, _, err := client.PullRequests.Create(t.Context(), "acme", "old", &gh.NewPullRequest{}); err == nil {
		t.Error("a write that became a read passed")
	}
}

func TestBadSettings(t *testing.T) {
	for _, s := range []github.Settings{{API: "http://git.example.com"}, {API: "git.example.com"}, {API: "https://me:" + token + "@git.example.com"}, {Token: token + "\nx"}} {
		if _, err := github.New(s); err == nil || strings.Contains(err.Error(), token) {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestRepoAt(t *testing.T) {
	const enterprise = "https://git.example.com/api/v3"
	for _, c := range []struct{ api, remote, want string }{
		{"", "https://github.com/acme/sdk.git", "acme/sdk"},
		{"", "https://x:secret@GitHub.com/acme/sdk.js/", "acme/sdk.js"},
		{"", "git@github.com:acme/sdk.git", "acme/sdk"},
		{"", "ssh://git@ssh.github.com:443/acme/sdk", "acme/sdk"},
		{"", "git@github.com-work:acme/sdk", "acme/sdk"},
		{"", "https://git.example.com/acme/sdk", ""},
		{"", "git@github.com.example.com:acme/sdk", ""},
		{"", "https://github.com/acme/..", ""},
		{"", "https://github.com/acme/a%3Fb", ""},
		{"", "/srv/acme/sdk", ""},
		{enterprise, "git@git.example.com:acme/sdk", "acme/sdk"},
		{enterprise, "https://github.com/acme/sdk", ""},
		{"http://127.0.0.1:1", "file:///srv/acme/sdk.git", "acme/sdk"},
	} {
		client, err := github.New(github.Settings{API: c.api})
		if err != nil {
			t.Fatal(err)
		}
		if repo, err := client.RepoAt(c.remote); (err == nil) != (c.want != "") || (err == nil && repo.String() != c.want) {
			t.Errorf("%s under %q: %v, %v", c.remote, c.api, repo, err)
		}
	}
}

func TestFit(t *testing.T) {
	if text := github.Fit("a" + strings.Repeat("é", github.MaxBody)); !utf8.ValidString(text) || len(text) > 65_536 || !strings.Contains(text, "cut") {
		t.Errorf("%d bytes, ending in %q", len(text), text[len(text)-80:])
	}
}
