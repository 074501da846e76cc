package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// span is the commits of a change.
type span struct {
	// base is where it starts, or "" if nothing is before it.
	base, head string
	// trusted has the rules. It is the target's tip, since a change picks its own merge base.
	trusted string
	// isLost says that the change had a base, which cannot be had.
	isLost bool
}

// stageOwn sets up the stage of the changed repo. It lies at the checkout's own path below the scratch folder, so that a config reads the same in both.
func (r *run) stageOwn(ctx context.Context) (err error) {
	if r.checkout, err = (source.Git{Dir: r.WorkDir}).Line(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return usageErrorf("the gate runs in the repo's checkout, so put actions/checkout before it: %w", err)
	}
	remote := originOf(ctx, r.checkout)
	// The checkout may be a fork's, or have been made with a key.
	if server := os.Getenv("GITHUB_SERVER_URL"); server != "" && (remote == "" || source.OnServer(source.Redact(remote)) != "") {
		remote = strings.TrimRight(server, "/") + "/" + r.Event.Repo + ".git"
	}
	r.own, err = newStage(ctx, filepath.Join(r.scratch, r.checkout), r.checkout, remote, r.GitHub.Token)
	if err != nil || r.Event.IsFork { // whose branches and tags the checkout may have
		return err
	}
	return r.own.copyRefs(ctx, r.checkout)
}

func originOf(ctx context.Context, dir string) string {
	remote, _ := source.Git{Dir: dir}.Line(ctx, "config", "--local", "--get", "remote.origin.url") // there may be none
	if remote != "" && !strings.Contains(remote, ":") && !filepath.IsAbs(remote) {
		return filepath.Join(dir, remote)
	}
	return remote
}

func (r *run) findSpan(ctx context.Context) (err error) {
	e := r.Event
	r.span = span{head: e.Head, trusted: e.Base}
	if e.IsPull() {
		err = r.findTestMerge(ctx)
	}
	if e.Name == actions.Push {
		err = r.spanPush(ctx)
	} else if err == nil {
		r.base, err = r.own.mergeBase(ctx, r.trusted, r.head)
		r.isLost = r.base == ""
	}
	if err != nil {
		return fmt.Errorf("the commits of this change are not all in the checkout; give the gate a GITHUB_TOKEN that can read the repo, or set fetch-depth: 0 in actions/checkout: %w", err)
	}
	// The leak guard learns from this ref what is already public.
	published := r.trusted
	if e.DefaultBranch != "" && e.Target != e.DefaultBranch {
		published, _ = r.own.branch(ctx, e.DefaultBranch) // without it, the guard excuses less and says so
	}
	if published != "" {
		_, err = r.own.Run(ctx, "update-ref", "refs/remotes/origin/HEAD", published)
	}
	return err
}

// findTestMerge takes the checkout's merge of the pull request into its target, or makes one. The payload's tip of the target may lag.
func (r *run) findTestMerge(ctx context.Context) (err error) {
	checkout := source.Git{Dir: r.checkout}
	commit, _ := checkout.Line(ctx, "rev-parse", "HEAD") // there may be none
	// Where there are secrets, a merge in the checkout may be of a fork's making.
	mayBeForged := r.Event.IsFork && r.holdsSecrets() && commit != os.Getenv("GITHUB_SHA")
	if ids := parents(ctx, checkout, "HEAD"); len(ids) == 2 && ids[1] == r.head && !mayBeForged {
		r.trusted, r.head = ids[0], commit
		return nil
	}
	if tip, _ := r.own.branch(ctx, r.Event.Target); tip != "" && !r.own.holds(ctx, r.trusted, tip) && !r.own.holds(ctx, tip, r.head) {
		r.trusted = tip
	}
	r.head, err = r.own.merge(ctx, r.trusted, r.head)
	return err
}

// spanPush measures a push from the commit before it. A new or rewritten branch is measured from the default branch,
// and that branch itself from its old tip.
func (r *run) spanPush(ctx context.Context) (err error) {
	e := r.Event
	if err := r.own.get(ctx, r.head); err != nil {
		return err
	}
	r.head = cmp.Or(r.own.resolve(ctx, r.head), r.head) // that of an annotated tag is the tag's id
	if e.Base != "" && r.own.get(ctx, e.Base) == nil {
		if r.base, err = r.own.mergeBase(ctx, e.Base, r.head); err != nil || r.base == e.Base {
			return err
		}
	} else {
		r.trusted = ""
	}
	if e.DefaultBranch == "" {
		e.DefaultBranch = r.usualBranch(ctx)
	}
	if e.DefaultBranch != "" && e.Target != e.DefaultBranch {
		if r.trusted, err = r.own.branch(ctx, e.DefaultBranch); err != nil {
			return err
		}
		r.base, err = r.own.mergeBase(ctx, r.trusted, r.head)
	} else if r.trusted != "" { // siblings may rely on what the dropped commits brought
		r.base = r.trusted
		r.head, err = r.own.graft(ctx, r.base, r.head)
	}
	if r.isLost = r.base == "" && e.Base != ""; r.base == "" && err == nil {
		err = r.own.fetchAll(ctx, r.head)
	}
	return err
}

// usualBranch stands in for a default branch that the payload does not name.
func (r *run) usualBranch(ctx context.Context) string {
	if ref, err := (source.Git{Dir: r.checkout}).Line(ctx, "symbolic-ref", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(ref, "refs/remotes/origin/")
	}
	for _, name := range []string{"main", "master"} {
		if tip, _ := r.own.branch(ctx, name); tip != "" {
			return name
		}
	}
	return ""
}
