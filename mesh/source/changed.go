package source

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"
)

// Changed returns the sorted paths, relative to dir, that differ between a commit, given by its id,
// and the work tree: committed, staged, unstaged, deleted, or untracked and not
// ignored. A rename gives both of its paths.
func Changed(ctx context.Context, dir, commit string) ([]string, error) {
	var untracked string
	var untrackedErr error
	var group conc.WaitGroup
	group.Go(func() { untracked, untrackedErr = git(ctx, dir, "ls-files", "-z", "--others", "--exclude-standard") })
	tracked, err := diffWorkTree(ctx, dir, commit)
	group.Wait()
	if err := cmp.Or(err, untrackedErr); err != nil {
		return nil, err
	}
	return changedPaths(tracked + untracked), nil
}

// ChangedBetween is Changed for two refs.
func ChangedBetween(ctx context.Context, dir, from, to string) ([]string, error) {
	process, err := startCatFile(dir)
	if err != nil {
		return nil, err
	}
	defer process.stop()
	commits := []string{from, to}
	for i, ref := range commits {
		if commits[i], _, err = process.resolve(ref); err != nil {
			return nil, err
		}
	}
	out, err := output(ctx, diffCommand(ctx, dir, commits...))
	return changedPaths(out), err
}

func diffCommand(ctx context.Context, dir string, commits ...string) *exec.Cmd {
	return gitCommand(ctx, dir, slices.Concat([]string{
		"-c", "diff.autoRefreshIndex=true", // or a file that was only touched counts as changed
		"diff", "-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules",
	}, commits, []string{"--"})...)
}

// diffWorkTree gives git a copy of the index, because git diff locks and
// rewrites the index even when told to take no optional locks.
func diffWorkTree(ctx context.Context, dir, commit string) (_ string, err error) {
	if !IsCommitID(commit) {
		return "", badRef(commit)
	}
	gitDir := filepath.Join(dir, ".git")
	if !holds(gitDir, "index") { // a linked work tree, or a folder within a repo
		if gitDir, err = git(ctx, dir, "rev-parse", "--absolute-git-dir"); err != nil {
			return "", err
		}
	}
	scratch, err := scratchDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	index := filepath.Join(scratch, "index")
	if err := copyIndex(filepath.Join(strings.TrimSuffix(gitDir, "\n"), "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	cmd := diffCommand(ctx, dir, commit)
	cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	return output(ctx, cmd)
}

// copyIndex keeps the file's time, by which git spots edits made in the instant of staging.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func changedPaths(out string) []string {
	paths := slices.DeleteFunc(records(out), func(path string) bool {
		return strings.HasSuffix(path, "/") // a nested repo
	})
	slices.Sort(paths)
	return slices.Compact(paths)
}
