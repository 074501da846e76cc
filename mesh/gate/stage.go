package gate

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// stage is a scratch repo that borrows the objects of a checkout or a clone. The gate fetches into it, and so changes neither.
type stage struct {
	source.Git
	remote, token string
	// mirror is a folder that the lender was cloned from, which is asked before the remote.
	mirror string
	// isPartial says that the objects were not worth borrowing, as some are missing.
	isPartial bool
}

// depths are the steps by which a shallow history is deepened. The last is git's number for all of it.
var depths = []string{"--depth=64", "--depth=1024", "--depth=2147483647"}

func newStage(ctx context.Context, dir, from, remote, token string) (*stage, error) {
	s, lender := &stage{Git: source.Git{Dir: dir}, remote: remote, token: token}, source.Git{Dir: from}
	common, err := lender.Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	if origin := originOf(ctx, from); isLocal(origin) && origin != remote {
		s.mirror = origin
	}
	if _, err := (source.Git{}).Run(ctx, "init", "--quiet", "--template=", dir); err != nil {
		return nil, err
	}
	if _, err := s.Run(ctx, "config", "remote.origin.url", source.Redact(remote)); err != nil {
		return nil, err
	}
	if promisor, _ := lender.Line(ctx, "config", "--get", "remote.origin.promisor"); promisor == "true" {
		s.isPartial = true
		return s, nil
	}
	if err := os.WriteFile(filepath.Join(dir, ".git/objects/info/alternates"), []byte(filepath.Join(common, "objects")+"\n"), 0o600); err != nil {
		return nil, err
	}
	shallow, err := os.ReadFile(filepath.Join(common, "shallow"))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, ".git/shallow"), shallow, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return s, nil
}

func (s *stage) copyRefs(ctx context.Context, from string) error {
	refs, err := source.Git{Dir: from}.Run(ctx, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags", "refs/heads", "refs/remotes/origin")
	if err == nil && !s.isPartial {
		_, err = s.Fed(refs).Run(ctx, "update-ref", "--stdin")
	}
	return err
}

// resolve returns the commit that a name gives, or "".
func (s *stage) resolve(ctx context.Context, name string) string {
	commit, _ := s.Line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	return commit
}

// boundary lists the commits whose parents a shallow history lacks.
func (s *stage) boundary() []string {
	text, _ := os.ReadFile(filepath.Join(s.Dir, ".git/shallow")) // a whole history has no such file
	return strings.Fields(string(text))
}

func (s *stage) fetch(ctx context.Context, depth string, refspecs ...string) error {
	options := []string{"--no-tags", "--no-auto-gc", "--no-recurse-submodules"}
	if depth != "" && (s.isPartial || len(s.boundary()) > 0) {
		options = append(options, depth)
	}
	if s.mirror != "" && s.Fetch(ctx, s.mirror, "", options, refspecs...) == nil {
		return nil
	}
	if s.remote == "" {
		return errors.New("the checkout lacks a commit, and has no remote to fetch it from")
	}
	return s.Fetch(ctx, s.remote, s.token, options, refspecs...)
}

// get fetches those of the commits that are not here.
func (s *stage) get(ctx context.Context, commits ...string) error {
	absent := slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return s.resolve(ctx, commit) != "" })
	if len(absent) == 0 {
		return nil
	}
	return s.fetch(ctx, depths[0], absent...)
}

// branch returns the tip of one of the remote's branches, which it fetches if need be.
func (s *stage) branch(ctx context.Context, name string) (string, error) {
	ref := "refs/remotes/origin/" + name
	if commit := cmp.Or(s.resolve(ctx, ref), s.resolve(ctx, "refs/heads/"+name)); commit != "" {
		return commit, nil
	}
	err := s.fetch(ctx, depths[0], "+refs/heads/"+name+":"+ref)
	return s.resolve(ctx, ref), err
}

// mergeBase returns the commit at which head left base, and fetches until every commit since then is here. It is "" if the two share no history.
func (s *stage) mergeBase(ctx context.Context, base, head string) (string, error) {
	if err := s.get(ctx, base, head); err != nil {
		return "", err
	}
	for step := 0; ; step++ {
		found, _ := s.Line(ctx, "merge-base", base, head) // it fails if there is none
		since, err := s.Line(ctx, "rev-list", head, "^"+base, "--")
		boundary := s.boundary()
		cut := slices.DeleteFunc(strings.Fields(since), func(commit string) bool { return !slices.Contains(boundary, commit) })
		if err != nil || len(cut) == 0 || step == len(depths) {
			return found, err
		}
		if s.rejoin(ctx, cut) {
			return s.mergeBase(ctx, base, head)
		}
		if err := s.fetch(ctx, depths[step], base, head); err != nil {
			return "", err
		}
	}
}

// rejoin takes commits off the boundary if all their parents are here, as in a test merge at depth 2.
func (s *stage) rejoin(ctx context.Context, cut []string) bool {
	for _, commit := range cut {
		if slices.ContainsFunc(parents(ctx, s.Git, commit), func(parent string) bool { return s.resolve(ctx, parent) == "" }) {
			return false
		}
	}
	var rest strings.Builder
	for _, commit := range s.boundary() {
		if !slices.Contains(cut, commit) {
			rest.WriteString(commit + "\n")
		}
	}
	file := filepath.Join(s.Dir, ".git/shallow")
	if rest.Len() == 0 { // git takes even an empty file to mean a shallow history
		return os.Remove(file) == nil
	}
	return os.WriteFile(file, []byte(rest.String()), 0o600) == nil
}

// holds reports whether a commit is tip or one of its ancestors.
func (s *stage) holds(ctx context.Context, tip, commit string) bool {
	_, err := s.Run(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// parents reads a commit itself, since git hides the parents at the end of a shallow history.
func parents(ctx context.Context, git source.Git, commit string) (ids []string) {
	text, _ := git.Run(ctx, "cat-file", "commit", commit) // one that is not there has none
	header, _, _ := strings.Cut(text, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if id, isParent := strings.CutPrefix(line, "parent "); isParent {
			ids = append(ids, id)
		}
	}
	return ids
}

// show makes the folder hold a commit's files as they are stored, with no filter or hook.
func (s *stage) show(ctx context.Context, commit string) error {
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if err == nil && entry.Name() != ".git" {
			err = os.RemoveAll(filepath.Join(s.Dir, entry.Name()))
		}
	}
	if err != nil {
		return err
	}
	tree, err := source.Open(ctx, source.Spec{Dir: s.Dir, Ref: commit})
	if err != nil {
		return err
	}
	defer tree.Close()
	return tree.Export(s.Dir)
}

// merge returns a commit that has both, or head if one holds the other or they conflict.
func (s *stage) merge(ctx context.Context, base, head string) (string, error) {
	if fork, err := s.mergeBase(ctx, base, head); err != nil || fork == base || fork == head || fork == "" {
		return head, err
	}
	tree, _ := s.Line(ctx, "merge-tree", "--write-tree", base, head) // a conflict fails, with no output
	if tree == "" {
		return head, ctx.Err()
	}
	return s.commit(ctx, tree, "-p", base, "-p", head)
}

func (s *stage) commit(ctx context.Context, tree string, options ...string) (string, error) {
	return s.Line(ctx, append([]string{"-c", "user.name=meshcheck", "-c", "user.email=meshcheck@example.com", "commit-tree", "--no-gpg-sign", "-m", "merge", tree}, options...)...)
}

// graft returns a commit with the files of head that follows base too, so that a change between the two can be measured.
func (s *stage) graft(ctx context.Context, base, head string) (string, error) {
	return s.commit(ctx, head+"^{tree}", "-p", base, "-p", head)
}

// fromNothing returns a base with no files, and head grafted on it.
func (s *stage) fromNothing(ctx context.Context, head string) (base, grafted string, err error) {
	tree, err := s.Fed("").Line(ctx, "mktree")
	if err == nil {
		base, err = s.commit(ctx, tree)
	}
	if err == nil {
		grafted, err = s.graft(ctx, base, head)
	}
	return base, grafted, err
}

// dropOuterLinks removes the links that lead out of the folder.
func (s *stage) dropOuterLinks() error {
	return filepath.WalkDir(s.Dir, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink && !within(s.Dir, resolved(file)) {
			return os.Remove(file)
		}
		return err
	})
}

// fetchAll completes a shallow history.
func (s *stage) fetchAll(ctx context.Context, head string) error {
	if len(s.boundary()) == 0 {
		return nil
	}
	return s.fetch(ctx, depths[len(depths)-1], head)
}
