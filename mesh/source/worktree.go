package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sourcegraph/conc"
)

type gitRunner func(ctx context.Context, g Git, args ...string) (string, error)

// A listing is what git says of a work tree.
type listing struct {
	commit string
	date   time.Time
	paths  []string  // of any kind, and perhaps deleted
	run    gitRunner // how git was run
	doubt  error     // a failure that was worked around, and may not recur
}

func openWorkTree(ctx context.Context, dir string, scope scope) (*Tree, error) {
	listed, err := listWorkTree(ctx, dir, scope.root)
	if err != nil {
		return nil, err
	}
	return listed.tree(&disk{dir: dir}, scope)
}

func (l listing) tree(d *disk, scope scope) (*Tree, error) {
	t := &Tree{Commit: l.commit, Date: l.date, store: d, files: d.regularFiles(l.paths)}
	return t, t.limit(scope)
}

func listWorkTree(ctx context.Context, dir, root string) (listing, error) {
	l := listing{run: inRepo}
	var group conc.WaitGroup
	group.Go(func() { l.commit, l.date, l.doubt = headCommit(ctx, dir) })
	out, err := git(ctx, dir, listFilesArgs(root)...)
	group.Wait()

	// Either no repo lies around this folder, or one that ignores it.
	if out == "" && !isTop(dir) {
		if l = (listing{run: inPlainFolder}); !errors.Is(err, ErrNotRepo) {
			l.doubt = err
		}
		out, err = listPlainFolder(ctx, dir, root)
	}
	l.paths = records(out)
	return l, err
}

func listFilesArgs(root string) []string {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	if root != "" {
		args = append(args, "--", root)
	}
	return args
}

// headCommit returns zero values when there is no commit.
func headCommit(ctx context.Context, dir string) (string, time.Time, error) {
	out, err := git(ctx, dir, "rev-list", "--max-count=1", "--timestamp", "--ignore-missing", "HEAD", "--")
	seconds, commit, _ := strings.Cut(strings.TrimSpace(out), " ")
	return commit, unixTime(seconds), err
}

func unixTime(seconds string) time.Time {
	n, err := strconv.ParseInt(seconds, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(n, 0).UTC()
}

func listPlainFolder(ctx context.Context, dir, root string) (string, error) {
	return inPlainFolder(ctx, Git{Dir: dir}, listFilesArgs(root)...)
}

func inRepo(ctx context.Context, g Git, args ...string) (string, error) { return g.Run(ctx, args...) }

// inPlainFolder lends the folder an empty repository, so that git itself
// applies the .gitignore files and nothing is written into the folder.
func inPlainFolder(ctx context.Context, g Git, args ...string) (string, error) {
	gitDir, err := scratchDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(gitDir)
	err = cmp.Or(
		os.Mkdir(filepath.Join(gitDir, "objects"), 0o700),
		os.Mkdir(filepath.Join(gitDir, "refs"), 0o700),
		os.WriteFile(filepath.Join(gitDir, "HEAD"), []byte("ref: refs/heads/main\n"), 0o600),
	)
	if err != nil {
		return "", err
	}
	return g.Run(ctx, append([]string{"--git-dir=" + gitDir, "--work-tree=."}, args...)...)
}

func scratchDir() (string, error) { return os.MkdirTemp("", "meshcheck-") }
