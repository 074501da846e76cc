package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

var defaultBases = []string{"origin/HEAD", "main", "master", "origin/main", "origin/master"}

const deepenAdvice = "run git fetch --unshallow, or set fetch-depth: 0 in actions/checkout"

// MergeBase returns the commit at which HEAD left base, and the name of that
// base. An empty base means the first of origin/HEAD, main, master, origin/main
// and origin/master that exists.
func MergeBase(ctx context.Context, dir, base string) (commit, baseName string, err error) {
	return MergeBaseOf(ctx, dir, base, "HEAD")
}

// MergeBaseOf is MergeBase for a head other than HEAD.
func MergeBaseOf(ctx context.Context, dir, base, head string) (commit, baseName string, err error) {
	head = cmp.Or(head, "HEAD")
	process, err := startCatFile(dir)
	if err != nil {
		return "", "", err
	}
	defer process.stop()

	headID, _, err := process.resolve(head)
	if head == "HEAD" && errors.Is(err, ErrBadRef) {
		err = fmt.Errorf("%w: the repo has no commits yet; commit once, or name a surface to check", ErrNoBase)
	}
	if err != nil {
		return "", "", err
	}
	baseID, baseName, err := resolveBase(ctx, process, dir, base)
	if err != nil {
		return "", "", err
	}
	if baseID == headID {
		return baseID, baseName, nil
	}
	out, err := git(ctx, dir, "merge-base", baseID, headID)
	var exit *exec.ExitError
	switch {
	case err == nil:
		return strings.TrimSpace(out), baseName, nil
	case !errors.As(err, &exit) || exit.ExitCode() != 1:
		return "", "", err
	case isShallow(ctx, dir):
		return "", "", fmt.Errorf("%w: this shallow clone lacks the merge base of %s and %s; %s", ErrNoBase, baseName, head, deepenAdvice)
	default:
		return "", "", fmt.Errorf("%w: %s and %s have unrelated histories; pass --base with the branch that this one started from", ErrNoBase, baseName, head)
	}
}

func resolveBase(ctx context.Context, process *catFile, dir, base string) (commit, name string, err error) {
	if base != "" {
		commit, _, err = process.resolve(base)
		return commit, base, err
	}
	for _, name := range defaultBases {
		if commit, _, err = process.resolve(name); !errors.Is(err, ErrBadRef) {
			return commit, name, err
		}
	}
	advice := "pass --base REF"
	if isShallow(ctx, dir) {
		advice = "this is a shallow clone, so " + deepenAdvice + ", or " + advice
	}
	return "", "", fmt.Errorf("%w: none of %s exists; %s", ErrNoBase, strings.Join(defaultBases, ", "), advice)
}

func isShallow(ctx context.Context, dir string) bool {
	out, _ := git(ctx, dir, "rev-parse", "--is-shallow-repository")
	return strings.TrimSpace(out) == "true"
}
