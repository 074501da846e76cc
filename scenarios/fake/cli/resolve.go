package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// target is the sandbox that a reference led to.
type target struct{ ref, id string }

func (t target) String() string {
	if t.ref == t.id {
		return t.id
	}
	return t.ref + " (" + t.id + ")"
}

func (t target) path(below ...string) string { return client.SandboxPath(t.id, below...) }

func (r *run) do(method, path string, body any) error {
	return r.api.Do(r.ctx, method, path, body, nil)
}

// firstPage returns as much of a list as the real CLI asks for.
func firstPage[T any](r *run, path string) ([]T, error) {
	page, err := client.Get[client.Page[T]](r.ctx, r.api, client.Query(path, "limit", "200"))
	return page.Data, err
}

func newestFirst(sandboxes []client.Sandbox) {
	slices.SortStableFunc(sandboxes, func(a, b client.Sandbox) int { return b.CreatedAt.Compare(a.CreatedAt) })
}

// resolve finds a sandbox by its id or name, or the start of one. Destroyed sandboxes count.
func (r *run) resolve(ref string) (target, error) {
	if ref == "" {
		return target{}, errors.New("please provide a sandbox ID or name")
	}
	isID := strings.HasPrefix(ref, "sb-")
	sandboxes, err := firstPage[client.Sandbox](r, client.Sandboxes)
	if err != nil && !isID {
		return target{}, err
	}
	newestFirst(sandboxes)
	var matches []string
	for _, sandbox := range sandboxes {
		key := sandbox.Name
		if isID {
			key = sandbox.ID
		}
		if key == ref {
			return target{ref, sandbox.ID}, nil
		}
		if strings.HasPrefix(key, ref) {
			matches = append(matches, sandbox.ID)
		}
	}
	switch {
	case len(matches) == 1:
		return target{ref, matches[0]}, nil
	case len(matches) > 1:
		return target{}, fmt.Errorf("%q matches %d sandboxes:\n%s", ref, len(matches), strings.Join(matches, "\n"))
	case isID:
		return target{ref, ref}, nil
	}
	return target{}, fmt.Errorf("no sandbox matching %q", ref)
}

// resolveRunning is resolve for a command that needs the guest.
func (r *run) resolveRunning(ref string) (target, error) {
	t, err := r.resolve(ref)
	if err != nil {
		return t, err
	}
	sandbox, err := r.api.Sandbox(r.ctx, t.id)
	switch {
	case err != nil || sandbox.Status == "running":
		return t, err
	case sandbox.Status == "paused":
		return t, fmt.Errorf("sandbox %s is paused", t)
	}
	return t, fmt.Errorf("sandbox %s is %s; %s requires a running sandbox", t, sandbox.Status, r.command.Name())
}

// await polls until a sandbox has the status or has failed. It polls sooner than the real CLI's two seconds.
func (r *run) await(id, status string) (client.Sandbox, error) {
	ctx, cancel := context.WithTimeout(r.ctx, 5*time.Minute)
	defer cancel()
	return r.api.Await(ctx, id, status, "failed")
}

// removeEach makes an rm command, which carries on after a failure.
func removeEach(noun string, remove func(r *run, ref string) error) func(*run) error {
	return func(r *run) error {
		if len(r.args) == 0 {
			return fmt.Errorf("please provide at least one %s name or ID", noun)
		}
		if !r.isConfirmed() {
			return errors.New("non-interactive: pass --yes to confirm deletion")
		}
		return r.each(func(ref string) error { return r.succeed(remove(r, ref), "Deleted %s %s", noun, ref) })
	}
}

func (r *run) each(remove func(ref string) error) error {
	failed := 0
	for _, ref := range r.args {
		if err := remove(ref); err != nil {
			failed++
			r.complain(ref + ": " + explain(err))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d deletes failed", failed, len(r.args))
	}
	return nil
}

// named returns the path of the network, disk or template that the first argument names.
func (r *run) named(collection, noun string) (string, error) {
	if r.arg(0) == "" {
		return "", fmt.Errorf("please provide a %s name or ID", noun)
	}
	return client.Path(collection, r.arg(0)), nil
}

var errUnconfirmedDetach = errors.New("non-interactive: pass --yes to confirm detach")

// misused is the error for missing arguments.
func (r *run) misused(arguments string) error {
	return fmt.Errorf("usage: %s %s", r.title(r.command), arguments)
}
