package apply

import (
	"context"
	"fmt"
	"strings"
)

// Commit puts each change on a new branch of its checkout.
func Commit(ctx context.Context, changes []*Change, ask Ask) {
	var writers []local
	for _, c := range changes {
		writers = append(writers, local{c})
	}
	run(ctx, writers, ask)
}

type local struct{ *Change }

func (c *Change) change() *Change { return c }

func (l local) question() string {
	return fmt.Sprintf("Commit this to the new branch %s of %s?", l.Branch, l.Repo)
}

func (l local) inspect(ctx context.Context) error {
	if l.IsCached {
		return Refuse("it is not checked out, so there is nowhere to put a branch; clone it to its path, or pass --pr")
	}
	if commit := l.commitUnder(ctx, l.ref()); commit != "" {
		*l.Result = Result{Repo: l.Repo, Status: AlreadyThere, Branch: l.Branch, Commit: commit}
		return nil
	}
	if err := l.checkBase(ctx); err != nil {
		return err
	}
	branches, err := l.git.Run(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
	if err != nil {
		return err
	}
	for other := range strings.FieldsSeq(branches) {
		if a, b := strings.ToLower(other)+"/", strings.ToLower(l.Branch)+"/"; strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
			return Refuse("the branch %s holds other commits, and is in the way of the plan's; rename or delete it", other)
		}
	}
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := l.git.Run(ctx, "var", role); err != nil {
			return Refuse("git does not know who commits; set user.name and user.email with git config")
		}
	}
	return nil
}

// commitUnder returns the commit of this change, if tip is that commit or builds on it.
func (c *Change) commitUnder(ctx context.Context, tip string) string {
	commits, _ := c.git.Run(ctx, "rev-list", "--format=%H %T %P", "--ancestry-path", "^"+c.Base, tip, "--") // tip may not exist
	for line := range strings.Lines(commits) {
		if commit, found := strings.CutSuffix(line, " "+c.tree+" "+c.Base+"\n"); found {
			return commit
		}
	}
	return ""
}

// checkBase demands that the checkout is at the base, or at this change on top of it.
func (c *Change) checkBase(ctx context.Context) error {
	head, err := c.git.Line(ctx, "rev-parse", "--verify", "--end-of-options", c.Ref+"^{commit}")
	if err != nil {
		return Refuse("%s names no commit, so the base cannot be checked", c.Ref)
	}
	if head != c.Base && head != c.commitUnder(ctx, head) {
		return Refuse("the base has moved: the plan was made at %s, and the repo is at %s; run `meshcheck propose` again", short(c.Base), short(head))
	}
	return nil
}

func (l local) write(ctx context.Context) error {
	tree, err := l.writeTree(ctx, true)
	if err != nil {
		return err
	}
	commit, err := l.git.Fed(strings.TrimRight(l.Message, "\n")+"\n").Line(ctx, "commit-tree", "-p", l.Base, tree)
	if err != nil {
		return err
	}
	// With an empty old value, git refuses a branch that has appeared meanwhile.
	if _, err := l.git.Run(ctx, append(plainGit(), "update-ref", "--no-deref", "-m", "meshcheck apply", l.ref(), commit, "")...); err != nil {
		return err
	}
	*l.Result = Result{Repo: l.Repo, Status: Committed, Branch: l.Branch, Commit: commit}
	return nil
}
