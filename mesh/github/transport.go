package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	maxAttempts    = 4
	attemptTimeout = 30 * time.Second
	firstBackoff   = 500 * time.Millisecond
	// limitWait is what GitHub asks for when a reply names no time.
	limitWait = time.Minute
	maxWait   = 2 * time.Minute

	resetHeader = "X-Ratelimit-Reset"
)

var (
	// ErrRateLimited means that a limit outlasts what the client waits for.
	ErrRateLimited = errors.New("GitHub's rate limit is reached")
	errRedirect    = errors.New("GitHub's reply redirects to another host or method, which is not followed")
	errNoReply     = errors.New("no reply from GitHub")
)

// transport adds the token, and makes the attempts at one request.
type transport struct {
	root  *url.URL
	token string
	wait  func(context.Context, time.Duration) error
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		defer req.Body.Close()
	}
	if req.URL.Scheme != t.root.Scheme || !strings.EqualFold(req.URL.Host, t.root.Host) {
		return nil, errRedirect
	}
	mayRepeat := req.Method == http.MethodGet || req.Context().Value(repeatableKey{}) != nil
	for attempt := 0; ; attempt++ {
		resp, body, err := t.send(req)
		isLast, pause := attempt == maxAttempts-1, firstBackoff<<attempt
		switch {
		case err != nil || resp.StatusCode >= http.StatusInternalServerError:
			if isLast || !mayRepeat {
				return resp, err
			}
		case isLimited(resp, body):
			if pause = limitPause(resp.Header, attempt); isLast || pause > maxWait {
				return nil, fmt.Errorf("%w; try again in %s", ErrRateLimited, max(pause, time.Second).Round(time.Second))
			}
		default:
			// Once it has seen a quota run out, go-github fails each call without sending it, and so without the wait above.
			resp.Header.Del(resetHeader)
			return resp, nil
		}
		if err := t.wait(req.Context(), pause); err != nil {
			return nil, err
		}
	}
}

// send makes one attempt. It reads the whole reply, so that one which breaks off counts as lost.
func (t *transport) send(req *http.Request) (resp *http.Response, body []byte, err error) {
	ctx, cancel := context.WithTimeout(req.Context(), attemptTimeout)
	defer cancel()
	attempt := req.Clone(ctx)
	if t.token != "" {
		attempt.Header.Set("Authorization", "Bearer "+t.token)
	}
	if req.GetBody != nil {
		if attempt.Body, err = req.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	if resp, err = http.DefaultTransport.RoundTrip(attempt); err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(resp.Body)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errNoReply, err)
	}
	// A proxy's error may quote the request.
	if resp.StatusCode >= http.StatusBadRequest && t.token != "" {
		body = bytes.ReplaceAll(body, []byte(t.token), []byte("***"))
	}
	resp.Body, resp.Request = io.NopCloser(bytes.NewReader(body)), req
	return resp, body, nil
}

func isLimited(resp *http.Response, body []byte) bool {
	return resp.StatusCode == http.StatusTooManyRequests || (resp.StatusCode == http.StatusForbidden &&
		(resp.Header.Get("Retry-After") != "" || isSpent(resp.Header) || bytes.Contains(body, []byte("rate limit")) || bytes.Contains(body, []byte("-rate-limits"))))
}

func isSpent(header http.Header) bool { return header.Get("X-Ratelimit-Remaining") == "0" }

func limitPause(header http.Header, attempt int) time.Duration {
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if reset, err := strconv.ParseInt(header.Get(resetHeader), 10, 64); err == nil && isSpent(header) {
		return max(time.Until(time.Unix(reset, 0)), firstBackoff<<attempt)
	}
	return limitWait << attempt
}
