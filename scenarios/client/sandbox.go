package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Sandbox returns a sandbox by its id.
func (c *Client) Sandbox(ctx context.Context, id string) (Sandbox, error) {
	return Get[Sandbox](ctx, c, SandboxPath(id))
}

// Await polls a sandbox until it has one of the statuses. It fails once none of them can come, or when ctx ends.
func (c *Client) Await(ctx context.Context, id string, statuses ...string) (Sandbox, error) {
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		sandbox, err := c.Sandbox(ctx, id)
		if err != nil || slices.Contains(statuses, sandbox.Status) {
			return sandbox, err
		}
		if !sandbox.Ended() {
			select {
			case <-time.After(pause):
				continue
			case <-ctx.Done():
			}
		}
		return sandbox, fmt.Errorf("sandbox %s is %s, not %s", id, sandbox.Status, strings.Join(statuses, " or "))
	}
}

// Exec runs a command, with no shell, and returns when it has ended.
func (c *Client) Exec(ctx context.Context, id string, command Command) (Result, error) {
	reply, err := Call[struct{ Result Result }](ctx, c, http.MethodPost, SandboxPath(id, "exec"), command)
	return reply.Result, err
}

// Upload writes a file in a sandbox.
func (c *Client) Upload(ctx context.Context, id, path string, content io.Reader) error {
	return c.Do(ctx, http.MethodPut, Query(SandboxPath(id, "files"), "path", path), content, nil)
}

// Download reads a file of a sandbox.
func (c *Client) Download(ctx context.Context, id, path string) (io.ReadCloser, error) {
	return c.Open(ctx, http.MethodGet, Query(SandboxPath(id, "files"), "path", path), nil)
}

// Egress returns a sandbox's egress rules, with presets expanded. None means that all is allowed.
func (c *Client) Egress(ctx context.Context, id string) ([]string, error) {
	reply, err := Get[struct{ Egress []string }](ctx, c, SandboxPath(id, "egress"))
	return reply.Egress, err
}

// Processes lists a sandbox's managed processes, oldest first.
func (c *Client) Processes(ctx context.Context, id string) ([]Process, error) {
	reply, err := Get[struct{ Processes []Process }](ctx, c, SandboxPath(id, "processes"))
	return reply.Processes, err
}
