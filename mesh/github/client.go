// Package github is go-github with the care that it leaves to its callers: a token that stays with
// its host, time limits, rate limits, retries that make no duplicates, and paging.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode"

	gh "github.com/google/go-github/v62/github"
)

const (
	defaultAPI   = "https://api.github.com"
	maxRedirects = 5
)

// Settings say which GitHub to talk to, and as whom.
type Settings struct {
	API    string // the root of the REST API; "" for github.com's
	Server string // the root of the web site; "" to derive it from API
	Token  string // "" for anonymous requests
	// Wait pauses before another attempt. The default is Sleep.
	Wait func(context.Context, time.Duration) error
}

// FromEnv reads the variables that GitHub Actions and the gh program use.
func FromEnv() Settings {
	return Settings{
		API: os.Getenv("GITHUB_API_URL"), Server: os.Getenv("GITHUB_SERVER_URL"),
		Token: cmp.Or(strings.TrimSpace(os.Getenv("GITHUB_TOKEN")), strings.TrimSpace(os.Getenv("GH_TOKEN"))),
	}
}

// Client is a go-github client. It waits out rate limits, and repeats a read that failed.
// A write that may have happened is repeated only under Repeatable or Once.
type Client struct {
	*gh.Client
	webHost string
	wait    func(context.Context, time.Duration) error
}

// New checks the settings, and sends nothing.
func New(s Settings) (*Client, error) {
	root, err := url.Parse(strings.TrimRight(cmp.Or(strings.TrimSpace(s.API), defaultAPI), "/") + "/")
	switch {
	case err != nil || root.Hostname() == "" || root.User != nil || root.RawQuery+root.Fragment != "" || (root.Scheme != "https" && root.Scheme != "http"):
		return nil, errors.New("GITHUB_API_URL must be the root of the API, with no credentials, such as https://github.example.com/api/v3")
	case root.Scheme == "http" && !isLoopback(root.Hostname()):
		return nil, errors.New("GITHUB_API_URL must start with https://, or the token would cross the network in the clear")
	case strings.ContainsFunc(s.Token, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return nil, errors.New("the GitHub token holds a space or a character that no token has")
	}
	c := &Client{webHost: strings.TrimPrefix(root.Hostname(), "api."), wait: s.Wait}
	if server, err := url.Parse(s.Server); err == nil && server.Hostname() != "" && s.API != "" {
		c.webHost = server.Hostname()
	}
	if c.wait == nil {
		c.wait = Sleep
	}
	c.Client = gh.NewClient(&http.Client{Transport: &transport{root: root, token: s.Token, wait: c.wait}, CheckRedirect: checkRedirect})
	c.BaseURL, c.UserAgent = root, "meshcheck"
	return c, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// checkRedirect keeps a write from turning into a read that seems to succeed. The transport checks the host.
func checkRedirect(next *http.Request, via []*http.Request) error {
	if next.Method != via[0].Method || len(via) > maxRedirects {
		return errRedirect
	}
	return nil
}

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// Status returns the HTTP status behind an error, or 0 if no reply came.
func Status(err error) int {
	if reply, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return reply.Response.StatusCode
	}
	return 0
}

// Explain words an error of the API for a user.
func Explain(err error) error {
	reply, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			return failed.Err
		}
		return err
	}
	said := cmp.Or(reply.Message, http.StatusText(Status(err)))
	for _, detail := range reply.Errors {
		said += ": " + cmp.Or(detail.Message, detail.Field+" is "+detail.Code)
	}
	return fmt.Errorf("GitHub answered %d, %s%s", Status(err), said, map[int]string{
		http.StatusUnauthorized: " (the token is wrong or has expired)",
		http.StatusForbidden:    " (the token may lack a permission)",
		http.StatusNotFound:     " (it is not there, or the token has no access to it)",
	}[Status(err)])
}
