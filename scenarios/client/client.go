// Package client speaks the public API of the CreateOS Sandbox control plane, fake or real.
// It has no default host, follows no redirect and retries nothing.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// KeyHeader carries the API key.
const KeyHeader = "X-Api-Key"

// Client is safe for concurrent use.
type Client struct {
	// Header is sent with every request.
	Header http.Header
	// Transport may be replaced before the first request, such as to dial a Unix socket.
	Transport http.RoundTripper

	base string
}

// New returns a client of the control plane at baseURL, which may have a path prefix.
func New(baseURL, key string) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" || base.User != nil || strings.ContainsAny(baseURL, "?#") {
		// The URL is not quoted: a mistaken one may hold a secret.
		return nil, errors.New("the control plane's URL must be http(s)://HOST[:PORT][/PREFIX], and there is no default")
	}
	// Upgrades need HTTP/1.1.
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableCompression: true, MaxIdleConnsPerHost: 16, IdleConnTimeout: 30 * time.Second, Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP1(true)
	c := &Client{Header: http.Header{}, Transport: transport, base: strings.TrimRight(baseURL, "/")}
	if key != "" {
		c.Header.Set(KeyHeader, key)
	}
	return c, nil
}

// URL is the base URL, with no slash at its end.
func (c *Client) URL() string { return c.base }

// Close drops the idle connections.
func (c *Client) Close() { (&http.Client{Transport: c.Transport}).CloseIdleConnections() }

// Path joins a collection such as /v1/networks with segments, each of them escaped.
func Path(collection string, segments ...string) string {
	for _, segment := range segments {
		collection += "/" + url.PathEscape(segment)
	}
	return collection
}

// SandboxPath is the path of a sandbox, or of something below it.
func SandboxPath(id string, below ...string) string { return Path(Path(Sandboxes, id), below...) }

// Query adds name and value pairs to a path, leaving out those whose value is empty.
func Query(path string, pairs ...string) string {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			continue
		}
		separator := "?"
		if strings.Contains(path, "?") {
			separator = "&"
		}
		path += separator + pairs[i] + "=" + url.QueryEscape(pairs[i+1])
	}
	return path
}

// Open sends a request and returns the body of its reply as it comes, or an *Error.
// A body that is an io.Reader is sent raw, and any other but nil as JSON.
func (c *Client) Open(ctx context.Context, method, path string, body any) (io.ReadCloser, error) {
	return c.send(ctx, method, path, body, nil)
}

func (c *Client) send(ctx context.Context, method, path string, body any, header http.Header) (io.ReadCloser, error) {
	content, isRaw := body.(io.Reader)
	contentType := "application/octet-stream"
	if body != nil && !isRaw {
		encoded, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content, contentType = bytes.NewReader(encoded), "application/json"
	}
	if !strings.HasPrefix(path, "/") {
		return nil, fmt.Errorf("the path %q does not start with a slash", path)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, content)
	if err != nil {
		return nil, err
	}
	request.Header = c.Header.Clone()
	for name, values := range header {
		request.Header[name] = values
	}
	if body != nil {
		request.Header.Set("Content-Type", contentType)
	}
	reply, err := c.Transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, path, err)
	}
	if isUpgrade := header.Get("Upgrade") != ""; isUpgrade != (reply.StatusCode == http.StatusSwitchingProtocols) || reply.StatusCode >= 300 {
		defer reply.Body.Close()
		return nil, readError(method, path, reply)
	}
	return reply.Body, nil
}

// Do sends a request as Open does, and decodes the data of its success envelope into data, unless that is nil.
func (c *Client) Do(ctx context.Context, method, path string, body, data any) error {
	reply, err := c.Open(ctx, method, path, body)
	if err != nil {
		return err
	}
	defer reply.Close()
	text, err := io.ReadAll(reply)
	if err == nil && (len(text) > 0 || data != nil) {
		err = Unwrap(text, data)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	return nil
}

// Unwrap decodes the data of a success envelope into data, unless that is nil.
func Unwrap(body []byte, data any) error {
	var e envelope
	if json.Unmarshal(body, &e) != nil || e.Status != "success" {
		return errors.New("the reply is not a success envelope")
	}
	if data == nil {
		return nil
	}
	return json.Unmarshal(e.Data, data)
}

// Call is Do with the data as its result.
func Call[T any](ctx context.Context, c *Client, method, path string, body any) (T, error) {
	var data T
	err := c.Do(ctx, method, path, body, &data)
	return data, err
}

// Get is Call for a GET.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return Call[T](ctx, c, http.MethodGet, path, nil)
}

// Page is one page of a list.
type Page[T any] struct {
	Data       []T `json:"data"`
	Pagination struct {
		Total  int `json:"total"`
		Limit  int `json:"limit"`
		Offset int `json:"offset"`
		Count  int `json:"count"`
	} `json:"pagination"`
}

// MaxPage is the most rows that a page holds.
const MaxPage = 500

// List returns every row of a paged list. The path may carry filters.
func List[T any](ctx context.Context, c *Client, path string) ([]T, error) {
	var rows []T
	for {
		page, err := Get[Page[T]](ctx, c, Query(path, "limit", strconv.Itoa(MaxPage), "offset", strconv.Itoa(len(rows))))
		if err != nil {
			return nil, err
		}
		if rows = append(rows, page.Data...); len(page.Data) == 0 || len(rows) >= page.Pagination.Total {
			return rows, nil
		}
	}
}
