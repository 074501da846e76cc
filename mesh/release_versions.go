package mesh

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Versions is each repo's commit for a release, and its last release.
type Versions struct {
	// Repos may be private.
	Repos []report.RepoVersion
	// Gaps are about the repos that are not among them, and Dirty are those whose work tree differs from their commit.
	Gaps, Dirty []string
}

// Versions pins each repo at its ref, or at HEAD. since names the last release of some, in place of their last tag.
func (m *Mesh) Versions(ctx context.Context, since map[string]string) (*Versions, error) {
	for _, name := range slices.Sorted(maps.Keys(since)) {
		if m.member(name) == nil {
			return nil, m.noSuchRepo(name)
		}
	}
	c, all := m.newCheck(), &Versions{Repos: []report.RepoVersion{}}
	for _, row := range m.members {
		if row.Path+row.URL == "" && row.ref+since[row.Name] == "" {
			if row.Contract == "" {
				c.gap(row, "has no path or url, so it cannot be pinned to a commit")
			}
			continue
		}
		switch err := all.pin(ctx, row, since[row.Name]); {
		case errors.Is(err, source.ErrBadRef) && row.ref+since[row.Name] != "" && m.hides(row.Name):
			return nil, usageErrorf("%s: that ref cannot be read", row.Name)
		case errors.Is(err, source.ErrBadRef) && row.ref+since[row.Name] != "":
			return nil, usageErrorf("%s: %w", row.Name, err)
		case err != nil:
			c.gap(row, "cannot be pinned to a commit", row.Name+" cannot be pinned to a commit: "+err.Error())
		}
	}
	all.Gaps = c.report.Gaps
	return all, nil
}

func (v *Versions) pin(ctx context.Context, row *member, since string) error {
	h, err := source.OpenHistory(ctx, row.spec())
	if err != nil {
		return err
	}
	defer h.Close()
	if h.Head == "" {
		return errors.New("it is no git repo, or has no commit")
	}
	pinned := report.RepoVersion{Repo: row.Name, Ref: cmp.Or(row.ref, "HEAD"), Commit: h.Head, Since: since}
	if since == "" {
		// A tag on the commit itself names this release where the user points at it, and else one that is out.
		isAsked := row.ref != "" || slices.Contains(row.mesh.config.Current(row.mesh.options.WorkDir), row.Repo)
		if pinned.Since, err = h.LastTag(ctx, isAsked); pinned.Since != "" {
			since = "refs/tags/" + pinned.Since
		}
	}
	if since != "" && err == nil {
		pinned.SinceCommit, err = h.Resolve(since)
	}
	if err != nil {
		return err
	}
	if v.Repos = append(v.Repos, pinned); h.HasWorkTree {
		if changed, _ := source.Changed(ctx, h.Dir(), h.Head); len(changed) > 0 {
			v.Dirty = append(v.Dirty, row.Name)
		}
	}
	return nil
}
