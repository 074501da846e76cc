package mesh

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Versions is each repo's commit for a release, and its last release.
type Versions struct {
	// Repos may be private.
	Repos []report.RepoVersion
	// Gaps are about what could not be pinned, and Dirty are the repos whose work tree differs from their commit.
	Gaps, Dirty []string
}

// candidate is a repo at its commit. own is a release's tag on that commit, and earlier the one before it.
type candidate struct {
	*member
	history      *source.History
	own, earlier string
}

// Versions pins each repo at its ref, or at HEAD. since names the last release of some, in place of their last tag.
// isTagPush says that the run was started by a new tag of the current repo.
func (m *Mesh) Versions(ctx context.Context, since map[string]string, isTagPush bool) (*Versions, error) {
	for _, name := range slices.Sorted(maps.Keys(since)) {
		if m.member(name) == nil {
			return nil, m.noSuchRepo(name)
		}
	}
	c, all := m.newCheck(), &Versions{Repos: []report.RepoVersion{}}
	var candidates []candidate
	for _, row := range m.members {
		if row.Path+row.URL == "" && row.ref+since[row.Name] == "" {
			if row.Contract == "" {
				c.gap(row, "has no path or url, so it cannot be pinned to a commit")
			}
			continue
		}
		h, err := source.OpenHistory(ctx, row.spec())
		found := candidate{member: row, history: h}
		if err == nil {
			defer h.Close()
			err = found.readTags(ctx)
		}
		if err == nil {
			candidates = append(candidates, found)
		} else if err := c.noteUnpinned(row, err, row.ref != ""); err != nil {
			return nil, err
		}
	}
	// Where no repo has moved on from its tag, the tags are all that can be meant.
	areTagsMeant := len(since)+len(m.options.Refs) == 0 && !slices.ContainsFunc(candidates, func(found candidate) bool { return found.own == "" && found.earlier != "" })
	current := m.config.Current(m.options.WorkDir)
	for _, found := range candidates {
		isCurrent, last := slices.Contains(current, found.Repo), found.own
		hasPast := found.earlier != "" || found.history.IsCut(ctx, "")
		if found.own == "" || strings.TrimPrefix(found.ref, "refs/tags/") == found.own || (isCurrent && isTagPush) || (hasPast && (found.ref != "" || isCurrent || areTagsMeant)) {
			last = found.earlier
		}
		if err := all.pin(ctx, found, since[found.Name], last); err != nil {
			if err := c.noteUnpinned(found.member, err, since[found.Name] != ""); err != nil {
				return nil, err
			}
		}
	}
	all.Gaps = c.report.Gaps
	return all, nil
}

// noteUnpinned notes a gap, or returns an error if a ref that the user gave is to blame.
func (c *check) noteUnpinned(row *member, err error, isGiven bool) error {
	switch isMistyped := isGiven && errors.Is(err, source.ErrBadRef); {
	case isMistyped && c.hides(row.Name):
		return usageErrorf("%s: that ref cannot be read", row.Name)
	case isMistyped:
		return usageErrorf("%s: %w", row.Name, err)
	}
	c.gap(row, "cannot be pinned to a commit", row.Name+" cannot be pinned to a commit: "+err.Error())
	return nil
}

func (c *candidate) readTags(ctx context.Context) error {
	h := c.history
	if h.Head == "" {
		return errors.New("it is no git repo, or has no commit")
	}
	tags, err := h.Tags(ctx, "")
	if err != nil {
		return err
	}
	tags = c.releaseTags(tags)
	isOwn := func(tag source.Tag) bool { return tag.Commit == h.Head }
	for _, tag := range tags {
		if isOwn(tag) && (c.own == "" || tag.Name == c.ref) {
			c.own = tag.Name
		}
	}
	c.earlier, err = h.Nearest(ctx, slices.DeleteFunc(tags, isOwn))
	return err
}

// pin adds a repo whose last release is since or else a tag, if either is given.
func (v *Versions) pin(ctx context.Context, c candidate, since, tag string) (err error) {
	h := c.history
	pinned := report.RepoVersion{Repo: c.Name, Ref: cmp.Or(c.ref, "HEAD"), Commit: h.Head, Since: cmp.Or(since, tag)}
	if pinned.Since != "" {
		if pinned.SinceCommit, err = h.Resolve(cmp.Or(since, "refs/tags/"+tag)); err != nil {
			return err
		}
	}
	if h.IsCut(ctx, pinned.SinceCommit) {
		return source.ErrTagsUnknown
	}
	if v.Repos = append(v.Repos, pinned); h.HasWorkTree {
		if changed, _ := source.Changed(ctx, h.Dir(), h.Head); len(changed) > 0 {
			v.Dirty = append(v.Dirty, c.Name)
		}
	}
	return nil
}

// Locked checks that each repo which can be read has the commits of a lock file, and the history between them.
func (m *Mesh) Locked(ctx context.Context, locked []report.RepoVersion) (*Versions, error) {
	c := m.newCheck()
	for _, v := range locked {
		row := m.member(v.Repo)
		spec := row.spec()
		spec.Ref = v.Commit
		h, err := source.OpenHistory(ctx, spec)
		if err == nil {
			defer h.Close()
			if _, err = h.Resolve(cmp.Or(v.SinceCommit, v.Commit)); err == nil && h.IsCut(ctx, v.SinceCommit) {
				err = source.ErrTagsUnknown
			}
		}
		if errors.Is(err, source.ErrBadRef) {
			return nil, usageErrorf("%s lacks a commit that the lock file names; fetch its whole history, or write the file again with --write-lock", row.Name)
		} else if err != nil {
			_ = c.noteUnpinned(row, err, false) // it is a gap
		}
	}
	return &Versions{Repos: locked, Gaps: c.report.Gaps}, nil
}
