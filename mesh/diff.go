package mesh

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// diff is the change of one row of the current repo. A monorepo has several.
type diff struct {
	row        *member
	base, name string // the merge base, and the ref that it was found from
	paths      []string
	// ofDeclarations leaves out what the row has taken up or let go of, but for wire fields that nothing declares.
	ofDeclarations bool
}

func (m *Mesh) diffs(ctx context.Context, base string) ([]diff, error) {
	var diffs []diff
	for _, repo := range m.config.Current(m.options.WorkDir) {
		d := diff{row: m.member(repo.Name)}
		if err := d.read(ctx, base); errors.Is(err, source.ErrBadRef) || errors.Is(err, source.ErrNotRepo) {
			return nil, usageErrorf("%s: %w", repo.Name, err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", repo.Name, err)
		}
		diffs = append(diffs, d)
	}
	if len(diffs) == 0 {
		return nil, usageErrorf("this folder is in none of the mesh's repos, so there is no change to check; run meshcheck inside one, or name a surface, as in --flag --name")
	}
	return diffs, nil
}

func (d *diff) read(ctx context.Context, base string) (err error) {
	dir, head := d.row.Path, d.row.ref
	if head == "" {
		if d.base, d.name, err = source.MergeBase(ctx, dir, base); err == nil {
			d.paths, err = source.Changed(ctx, dir, d.base)
		}
	} else if d.base, d.name, err = source.MergeBaseOf(ctx, dir, base, head); err == nil {
		d.paths, err = source.ChangedBetween(ctx, dir, d.base, head)
	}
	return err
}

func (d *diff) mayTouchSurface() bool {
	if d.row.hasBinary() { // which may be built from files of any kind
		return len(d.paths) > 0
	}
	return slices.ContainsFunc(d.paths, func(path string) bool {
		return extract.MayHoldFacts(path) || extract.IsUnreadCode(path) || strings.HasSuffix(path, "go.mod")
	})
}

// own keeps the problems of the files that the change touches.
func (d *diff) own(problems []fact.Problem) []fact.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p fact.Problem) bool { return !slices.Contains(d.paths, p.Place.File) })
}

func nothingShared(diffs []diff) string {
	files := map[string]bool{}
	for _, d := range diffs {
		for _, path := range d.paths {
			files[filepath.Join(d.row.Path, path)] = true
		}
	}
	if len(files) == 0 {
		return "no changes since " + diffs[0].name
	}
	return "the change touches no shared surface (" + report.Plural(len(files), "file") + " since " + diffs[0].name + ")"
}
