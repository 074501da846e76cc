package github

import (
	"context"
	"errors"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

const (
	pageSize = 100
	// MaxBody is the size in bytes to which Fit cuts. GitHub refuses a comment or a description of over 65,536 characters.
	MaxBody = 60_000
)

type repeatableKey struct{}

// Repeatable marks the writes under a context as harmless to do twice, as storing a git object is.
func Repeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatableKey{}, true)
}

// Once makes something that must not be made twice. When create fails in a way that leaves open
// whether the thing exists, find decides: it returns the thing, or nil.
func Once[T any](ctx context.Context, c *Client, create, find func() (*T, error)) (*T, error) {
	for attempt := 0; ; attempt++ {
		made, err := create()
		isOpen := errors.Is(err, errNoReply) || Status(err) >= http.StatusInternalServerError
		if !isOpen && Status(err) != http.StatusUnprocessableEntity {
			return made, err
		}
		if isOpen {
			if err := c.wait(ctx, firstBackoff<<attempt); err != nil {
				return nil, err
			}
		}
		if found, err := find(); found != nil || err != nil {
			return found, err
		}
		if !isOpen || attempt == maxAttempts-1 {
			return nil, err
		}
	}
}

// All reads every page of a list.
func All[T any](list func(gh.ListOptions) ([]T, *gh.Response, error)) (all []T, err error) {
	for page := 1; page != 0; {
		items, resp, err := list(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, err
		}
		all, page = append(all, items...), resp.NextPage
	}
	return all, nil
}

// Fit cuts a comment or a description to what GitHub takes, and says so.
func Fit(text string) string {
	if len(text) <= MaxBody {
		return text
	}
	return strings.ToValidUTF8(text[:MaxBody], "") + "\n\n(The rest is cut: it is more than GitHub takes.)"
}
