package mesh

import (
	"context"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// scanRelease scans the commits and the tags that a checkout has gained since the oldest of its rows' last releases.
func (c *check) scanRelease(ctx context.Context, g *guarded, versions []report.RepoVersion) (err error) {
	h := g.History
	if !slices.ContainsFunc(versions, func(v report.RepoVersion) bool { return v.Repo == g.row.Name }) {
		return g.Whole(ctx) // it could not be pinned, which is a gap
	}
	g.base = h.Head
	for _, v := range versions {
		switch {
		case !slices.Contains(c.rowsOf(g.row), c.member(v.Repo)):
		case v.SinceCommit == "" || g.base == "":
			g.base = ""
		default:
			if g.base, _, err = source.MergeBaseOf(ctx, h.Dir(), v.SinceCommit, g.base); err != nil {
				return err
			}
		}
	}
	if err := g.Since(ctx, g.base); err != nil || g.IsPart {
		return err
	}
	tags, err := h.Tags(ctx, g.base)
	for _, tag := range tags {
		label := "a tag on " + tag.Commit[:7]
		g.Texts([]leaks.Text{{Label: "name of " + label, Content: tag.Name, IsName: true}, {Label: "message of " + label, Content: tag.Message}})
	}
	return err
}
