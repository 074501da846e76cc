package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// The words that compare a resource's fields with what the script expects.

func assert[T any](s step, what string, expected []string, find func() (T, error)) error {
	if s.negated && len(expected) > 0 {
		return errors.New("! says that there is no such thing, so it takes no KEY=VALUE; write the value that you expect instead")
	}
	expectations, err := expect[T](expected)
	if err != nil {
		return err
	}
	return s.settle(what, func() error {
		resource, err := find()
		if err != nil {
			return err
		}
		if err := unmet(resource, expectations); err != nil {
			return fmt.Errorf("%s %w", what, err)
		}
		return nil
	})
}

// pick returns the first row that is the one asked for.
func pick[T any](what string, rows []T, err error, is func(T) bool) (row T, _ error) {
	if i := slices.IndexFunc(rows, is); i >= 0 {
		return rows[i], nil
	}
	if err != nil {
		return row, err
	}
	return row, absentf("there is no %s", what)
}

// allSandboxes lists those that still exist first, and then the newest.
func (s step) allSandboxes() ([]client.Sandbox, error) {
	all, err := client.List[client.Sandbox](s.ctx, s.observer, client.Sandboxes)
	slices.SortStableFunc(all, func(a, b client.Sandbox) int {
		if a.Ended() != b.Ended() {
			return map[bool]int{true: 1, false: -1}[a.Ended()]
		}
		return b.CreatedAt.Compare(a.CreatedAt)
	})
	return all, err
}

// findSandbox finds the first argument, an id or a name.
func (s step) findSandbox() (client.Sandbox, error) {
	ref := s.args[0]
	if ref == "" {
		return client.Sandbox{}, hopeless{errors.New("the sandbox's id or name is empty")}
	}
	all, err := s.allSandboxes()
	return pick("sandbox "+ref, all, err, func(sandbox client.Sandbox) bool { return sandbox.ID == ref || sandbox.Name == ref })
}

// sandboxID is findSandbox for the words that look inside a sandbox, and that its absence must fail even after a !.
func (s step) sandboxID() (string, error) {
	sandbox, err := s.findSandbox()
	if err == nil && sandbox.Ended() {
		err = fmt.Errorf("sandbox %s is %s", s.args[0], sandbox.Status)
	}
	if err != nil {
		return "", hopeless{err}
	}
	return sandbox.ID, nil
}

func (s step) sandbox() error {
	return assert(s, "sandbox "+s.args[0], s.args[1:], func() (client.Sandbox, error) {
		sandbox, err := s.findSandbox()
		if err == nil && sandbox.Ended() && !asksForStatus(s.args[1:]) {
			err = absentf("sandbox %s is %s", s.args[0], sandbox.Status)
		}
		return sandbox, err
	})
}

// asksForStatus reports whether sandboxes that have ended count too.
func asksForStatus(expected []string) bool {
	expectations, _ := expect[client.Sandbox](expected)
	return slices.ContainsFunc(expectations, func(e expectation) bool { return e.path[0] == "status" })
}

func (s step) sandboxes() error {
	want, err := strconv.Atoi(s.args[0])
	if err != nil {
		return fmt.Errorf("%q is no count", s.args[0])
	}
	expectations, err := expect[client.Sandbox](s.args[1:])
	if err != nil {
		return err
	}
	endedToo := asksForStatus(s.args[1:])
	return s.eventually(func() error {
		all, err := s.allSandboxes()
		all = slices.DeleteFunc(all, func(sandbox client.Sandbox) bool {
			return (sandbox.Ended() && !endedToo) || unmet(sandbox, expectations) != nil
		})
		if err == nil && len(all) != want {
			which := "sandboxes"
			if len(expectations) > 0 {
				which += " with " + strings.Join(s.args[1:], " ")
			}
			return fmt.Errorf("the count of %s is %d, want %d", which, len(all), want)
		}
		if len(all) > 0 {
			s.ts.Setenv("SANDBOX", all[0].ID)
		}
		return err
	})
}

// assertNamed asserts on what the API finds by id or name.
func assertNamed[T any](s step, kind, collection string) error {
	if s.args[0] == "" {
		return fmt.Errorf("the %s's id or name is empty", kind)
	}
	return assert(s, kind+" "+s.args[0], s.args[1:], func() (T, error) {
		resource, err := client.Get[T](s.ctx, s.observer, client.Path(collection, s.args[0]))
		return resource, absentIf404(err)
	})
}

func (s step) network() error { return assertNamed[client.Network](s, "network", client.Networks) }
func (s step) disk() error    { return assertNamed[client.Disk](s, "disk", client.Disks) }

// template goes through the list, since the API finds only ready templates by name.
func (s step) template() error {
	what := "template " + s.args[0]
	return assert(s, what, s.args[1:], func() (client.Template, error) {
		all, err := client.List[client.Template](s.ctx, s.observer, client.Templates)
		return pick(what, all, err, func(t client.Template) bool { return t.ID == s.args[0] || t.Name == s.args[0] })
	})
}

func (s step) process() error {
	id, err := s.sandboxID()
	if err != nil {
		return err
	}
	what := "process " + s.args[1]
	return assert(s, what, s.args[2:], func() (client.Process, error) {
		all, err := s.observer.Processes(s.ctx, id)
		slices.Reverse(all)
		return pick(what, all, err, func(p client.Process) bool { return p.ID == s.args[1] || p.Cmd == s.args[1] })
	})
}

func (s step) mount() error {
	id, err := s.sandboxID()
	if err != nil {
		return err
	}
	what := "disk at " + s.args[1]
	return assert(s, what, s.args[2:], func() (client.Mount, error) {
		all, err := client.List[client.Mount](s.ctx, s.observer, client.SandboxPath(id, "disks"))
		return pick(what, all, err, func(m client.Mount) bool { return m.MountPath == s.args[1] })
	})
}
