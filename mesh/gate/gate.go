// Package gate judges the change of a GitHub Actions event, by rules that the change cannot edit.
package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Options are what a job gives the gate.
type Options struct {
	Event           *actions.Event
	WorkDir, Config string
	// Mesh holds the command line's settings. Its Public can only make the audience stricter.
	Mesh          mesh.Options
	FailOnMissing bool
	// GitHub has this repo's token, and SiblingToken is for the others. With no API, none is asked.
	GitHub       github.Settings
	SiblingToken string
	// Scenarios, if it is set, runs those of a world: all, or the ones with these keys.
	Scenarios func(ctx context.Context, w World, keys []string) (*report.Report, error)
}

// UsageError is a fault of the workflow or the config.
type UsageError struct{ error }

func usageErrorf(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// IsUsage tells such faults from what could not be checked.
func IsUsage(err error) bool {
	return errors.As(err, &UsageError{}) || errors.As(err, &mesh.UsageError{})
}

// run is one run of the gate.
type run struct {
	Options
	span
	// checkout is the top of the job's work tree, and scratch the folder below which its stage lies.
	checkout, scratch string
	folders           []string // to remove
	own               *stage
	stages            map[github.Repo]*stage
	config            *config.Config
	isAdoption        bool
	siblings          []*sibling
	siblingAPI        *github.Client

	gaps, notes, deferred []string
	hasNews               bool
}

func (r *run) note(text string) { r.notes = append(r.notes, text) }

// say notes what the author should see even if all passes.
func (r *run) say(text string) { r.notes, r.hasNews = append(r.notes, text), true }

// holdsSecrets reports whether the job has more than a fork's read-only token.
func (r *run) holdsSecrets() bool {
	return r.Event.Name != actions.PullRequest || !r.Event.IsFork || source.Token() != ""
}

// Run judges the event's change. With an error it may still return a result, which then names that as a gap.
func Run(ctx context.Context, o Options) (*Result, error) {
	if o.Event.Head == "" {
		result := NewResult(o.Event, Pass)
		result.Notes = []string{"the push deletes a ref, so there is nothing to check"}
		return result, nil
	}
	r := &run{Options: o, stages: map[github.Repo]*stage{}}
	defer func() {
		for _, folder := range r.folders {
			_ = os.RemoveAll(folder) // the result stands
		}
	}()
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	return r.decide(ctx)
}

func (r *run) prepare(ctx context.Context) (err error) {
	if r.scratch, err = os.MkdirTemp("", "meshcheck-"); err != nil {
		return err
	}
	r.folders, r.scratch, r.WorkDir = []string{r.scratch}, resolved(r.scratch), resolved(r.WorkDir)
	r.Mesh.Gate = &mesh.Gate{Own: map[string]string{}, Deferred: map[string]bool{}, Clones: map[string]func() (string, error){}}
	for _, step := range []func(context.Context) error{r.stageOwn, r.findSpan, r.loadRules, r.claimOwnRows} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	r.Mesh.WorkDir = r.own.Dir
	settings := r.GitHub
	if r.isAdoption {
		r.SiblingToken = ""
	} else if r.SiblingToken != "" {
		settings.Token = r.SiblingToken
	}
	if settings.API != "" {
		if r.siblingAPI, err = github.New(settings); err != nil {
			return UsageError{err}
		}
	}
	r.admitSiblings(ctx)
	if names := slices.Sorted(maps.Keys(r.Mesh.Gate.Deferred)); len(names) > 0 {
		r.deferred = append(r.deferred, "the matrix and the audit against "+strings.Join(names, ", ")+", and the leak guard's private terms, names and passages")
	}
	if r.isLost {
		r.gaps = append(r.gaps, "the commit that this change starts from cannot be had, so what it breaks in a sibling cannot be told from older drift")
	}
	return nil
}
