package source

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
)

// History reads what a repo would publish: every kind of file, in every commit, with its names and messages.
type History struct {
	dir string
	// HasWorkTree is false for a bare repo and for a clone in the cache.
	HasWorkTree bool
	// Head is the commit of the spec's ref, or "" for a folder with no git or no commit.
	Head string

	objects *objects
	root    *os.Root
}

// OpenHistory opens a repo. The spec's Root and Exclude do not limit it.
func OpenHistory(ctx context.Context, s Spec) (h *History, err error) {
	h = &History{dir: s.Dir}
	if err = CheckFolder(s.Dir); errors.Is(err, ErrAbsent) && s.URL != "" {
		h.dir, err = syncClone(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	h.HasWorkTree, h.objects = s.Ref == "" && !isBare(h.dir), &objects{dir: h.dir}
	if h.Head, err = h.Resolve(cmp.Or(s.Ref, "HEAD")); err != nil && !h.HasWorkTree {
		return nil, errors.Join(err, h.objects.close())
	}
	if h.root, err = os.OpenRoot(h.dir); err != nil {
		return nil, errors.Join(errors.Unwrap(err), h.objects.close())
	}
	return h, nil
}

// Close releases the folder handle and the git processes.
func (h *History) Close() error { return errors.Join(h.objects.close(), h.root.Close()) }

// Resolve returns the commit that a ref names.
func (h *History) Resolve(ref string) (string, error) {
	process, err := h.objects.acquire()
	if err != nil {
		return "", err
	}
	defer h.objects.release(process)
	commit, _, err := process.resolve(ref)
	return commit, err
}

// MergeBase returns the commit at which Head left base, as the function of that name does.
func (h *History) MergeBase(ctx context.Context, base string) (commit, name string, err error) {
	return MergeBaseOf(ctx, h.dir, base, h.Head)
}

// DefaultBranch returns the tip of the remote's default branch or, with no remote, of the repo's own. It is "" if that is not here.
func (h *History) DefaultBranch(ctx context.Context) (commit string, isRemote bool) {
	out, _ := git(ctx, h.dir, "remote")
	remotes := strings.Fields(out)
	// In a fork, origin is the author's own copy.
	for _, preferred := range []string{"origin", "upstream"} {
		if slices.Contains(remotes, preferred) {
			remotes = append([]string{preferred}, remotes...)
		}
	}
	var places, names []string
	for _, remote := range remotes {
		places = append(places, "refs/remotes/"+remote+"/")
	}
	if isBare(h.dir) {
		names = []string{"HEAD"}
	} else if len(remotes) == 0 {
		places = []string{"refs/heads/"}
	}
	for _, place := range places {
		for _, branch := range []string{"HEAD", "main", "master", "trunk", "develop"} {
			names = append(names, place+branch)
		}
	}
	for _, name := range names {
		if commit, _ = h.Resolve(name); commit != "" {
			break
		}
	}
	return commit, len(remotes) > 0 || isBare(h.dir)
}

// Holds reports whether a commit is tip or one of its ancestors.
func (h *History) Holds(ctx context.Context, tip, commit string) bool {
	_, err := git(ctx, h.dir, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// Branch names the branch that is checked out, or returns "".
func (h *History) Branch(ctx context.Context) string {
	out, _ := git(ctx, h.dir, "symbolic-ref", "--quiet", "--short", "HEAD")
	return strings.TrimSpace(out)
}
