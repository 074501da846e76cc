package source

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/conc"
)

func openWorkTree(ctx context.Context, dir, root string) (*Tree, error) {
	t := &Tree{}
	var group conc.WaitGroup
	group.Go(func() { t.Commit, t.Date = headCommit(ctx, dir) })
	listed, err := git(ctx, dir, listFilesArgs(root)...)
	group.Wait()

	// Either no repo lies around this folder, or one that ignores it.
	if listed == "" && !isTop(dir) {
		t = &Tree{}
		listed, err = listPlainFolder(ctx, dir, root)
	}
	if err != nil {
		return nil, err
	}
	disk, err := openDisk(dir)
	if err != nil {
		return nil, err
	}
	t.store, t.files = disk, disk.regularFiles(records(listed))
	return t, nil
}

func listFilesArgs(root string) []string {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	if root != "" {
		args = append(args, "--", root)
	}
	return args
}

// headCommit returns zero values when there is no commit.
func headCommit(ctx context.Context, dir string) (string, time.Time) {
	out, err := git(ctx, dir, "rev-list", "--max-count=1", "--timestamp", "HEAD", "--")
	if err != nil {
		return "", time.Time{}
	}
	seconds, commit, _ := strings.Cut(strings.TrimSpace(out), " ")
	return commit, unixTime(seconds)
}

func unixTime(seconds string) time.Time {
	n, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(n, 0).UTC()
}

// listPlainFolder lends the folder an empty repository, so that git itself
// applies the .gitignore files and nothing is written into the folder.
func listPlainFolder(ctx context.Context, dir, root string) (string, error) {
	gitDir, err := scratchDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(gitDir)
	err = errors.Join(
		os.Mkdir(filepath.Join(gitDir, "objects"), 0o700),
		os.Mkdir(filepath.Join(gitDir, "refs"), 0o700),
		os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
	if err != nil {
		return "", err
	}
	return git(ctx, dir, append([]string{"--git-dir=" + gitDir, "--work-tree=."}, listFilesArgs(root)...)...)
}

func scratchDir() (string, error) { return os.MkdirTemp("", "meshcheck-") }
