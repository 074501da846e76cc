// Package apply writes a plan's proposals: to a new branch of each checkout, or as pull requests.
// Every repo is checked, and approved, before the first object is written to any.
package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Status is what became of a repo's proposal.
type Status string

// The statuses.
const (
	Committed    Status = "committed"
	Opened       Status = "opened"
	AlreadyThere Status = "already-there"
	Declined     Status = "declined"
	NoEdit       Status = "no-edit"
	Blocked      Status = "blocked"
	Refused      Status = "refused"
	Failed       Status = "failed"
	// NotApplied is for a repo that was held back by another's refusal or failure.
	NotApplied Status = "not-applied"
)

// Result is one repo's outcome.
type Result struct {
	Repo   string `json:"repo"`
	Status Status `json:"status"`
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
	URL    string `json:"url,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Refusal is a reason not to write, as opposed to a failure that another run may get past.
type Refusal struct{ error }

// Refuse makes a Refusal.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// Stop records the error that ends the work on a repo.
func (r *Result) Stop(err error) {
	r.Status, r.Reason = Failed, err.Error()
	if _, isRefusal := errors.AsType[Refusal](err); isRefusal {
		r.Status = Refused
	}
}

// Stops reports whether the result keeps the other repos from being written.
func (r *Result) Stops() bool { return r.Status == Refused || r.Status == Failed }

// Ask puts a question about a change to the user.
type Ask func(c *Change, question string) bool

// A writer takes one change to its destination.
type writer interface {
	change() *Change
	// inspect only reads. It sets the result to AlreadyThere if nothing is left to write.
	inspect(context.Context) error
	question() string
	write(context.Context) error
}

// run inspects all, asks for each, and then writes in order, up to the first failure. With a nil ask, all are approved.
func run[W writer](ctx context.Context, writers []W, ask Ask) (ok bool) {
	pending := func() []W {
		return slices.DeleteFunc(slices.Clone(writers), func(w W) bool { return w.change().Result.Status != NotApplied })
	}
	inspect := func() bool {
		for _, w := range pending() {
			if err := w.inspect(ctx); err != nil {
				w.change().Result.Stop(err)
			}
		}
		return !slices.ContainsFunc(writers, func(w W) bool { return w.change().Result.Stops() })
	}
	if !inspect() {
		return false
	}
	if ask != nil {
		for _, w := range pending() {
			if !ask(w.change(), w.question()) {
				w.change().Result.Status = Declined
			}
		}
		if !inspect() { // the answers may have taken hours
			return false
		}
	}
	for _, w := range pending() {
		if err := w.write(ctx); err != nil {
			w.change().Result.Stop(err)
			return false
		}
	}
	return true
}

func short(commit string) string { return commit[:min(len(commit), 7)] }
