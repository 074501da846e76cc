package mesh

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Gate sets a mesh up for a change that is not trusted. The changed repo's folder holds the trusted version, and Refs name the change.
type Gate struct {
	// Own holds the rows of the changed repo, each with its folder there: "", or a path with a last slash.
	Own map[string]string
	// Deferred are the repos whose absence is no gap.
	Deferred map[string]bool
	// Clones give the clone of each row that has a url.
	Clones map[string]func() (string, error)
}

// Folder is what goes before a row's paths. It is the same for every version.
func (g *Gate) Folder(repo string) string {
	if folder, isOwn := g.Own[repo]; isOwn {
		return folder
	}
	return repo + ":"
}

func (g *Gate) owns(m *member) bool {
	_, isOwn := g.Own[m.Name]
	return isOwn
}

// Comparison is what a change does to the mesh. Its Report holds only the findings and the gaps that are the change's own.
type Comparison struct {
	*report.Report
	// Existing holds the findings and the gaps that were there before.
	Existing *report.Report
	// Lags says that the change leaves a repo behind.
	Lags bool

	// before are the faults at the base, and mended those of them that are gone.
	before, mended []*drift
}

// Needs reports whether the siblings of this comparison bring in an error that the change mends, and that those of another do not have.
// A caller that lets go of a required flag before it is removed does not count: there is no new name for an alias to bridge.
func (c *Comparison) Needs(other *Comparison) bool {
	brought, _ := pairUp(c.mended, other.before, func(*drift) bool { return true })
	return slices.ContainsFunc(brought, func(d *drift) bool { return !d.isWarning && !d.lacksFlag })
}

// version returns a new mesh that has the changed repo at a ref or, with "", at the change.
func (m *Mesh) version(ref string) *Mesh {
	other := &Mesh{config: m.config, options: m.options, kinds: m.kinds, outside: &sync.Map{}}
	other.options.Refs = maps.Clone(m.options.Refs)
	for _, row := range m.members {
		twin := &member{Repo: row.Repo, mesh: other, ref: row.ref}
		if m.options.Gate.owns(row) {
			twin.rules = (&member{Repo: row.Repo, mesh: other}).privateRules // with no tree, these are the folder's
			if ref != "" {
				twin.ref, other.options.Refs[row.Name] = ref, ref
			}
		}
		other.members = append(other.members, twin)
	}
	return other
}

// Compare runs the matrix and the audit, and tells what the change since a commit causes from what was there before.
// With no base, every fault of the changed repo is its own.
func (m *Mesh) Compare(ctx context.Context, base string) (*Comparison, error) {
	head := m.version("")
	defer head.Close()
	audited, err := head.checkAudit(ctx, nil, false)
	if err != nil {
		return nil, err
	}
	result := &Comparison{Report: report.New()}
	old, oldGaps, err := audited.sortOut(ctx, base, result)
	if err != nil {
		return nil, err
	}
	shown := map[spot]bool{} // by the matrix, and whether as an error
	if base != "" {
		changed := m.version("")
		defer changed.Close()
		changed.sift = func(row *member, use *judged, isWarning bool) bool {
			at := spotOf(row, use)
			// Only a change to a declaration can put a sibling at fault.
			isOld := old[at] || !m.options.Gate.owns(row)
			if isOld && !use.isStale && !use.isCollateral {
				return false
			}
			shown[at] = shown[at] || !isWarning
			return true
		}
		if err := changed.drawChange(ctx, base, old, result); err != nil {
			return nil, err
		}
	}
	whole := audited.report
	fresh := audited.reportOn(func(at spot, isWarning bool) bool {
		asError, isShown := shown[at]
		return !old[at] && (!isShown || (!asError && !isWarning))
	})
	result.Existing = audited.reportOn(func(at spot, _ bool) bool {
		_, isShown := shown[at]
		return old[at] && !isShown
	})
	line := regexp.MustCompile(`:\d+`)
	for _, gap := range report.Distinct(whole.Gaps) {
		if !slices.ContainsFunc(oldGaps, func(old string) bool { return line.ReplaceAllString(old, "") == line.ReplaceAllString(gap, "") }) {
			result.Gaps = append(result.Gaps, gap)
		} else if !slices.Contains(result.Gaps, gap) {
			result.Existing.Gaps = append(result.Existing.Gaps, gap)
		}
	}
	result.Findings, result.Withheld.Errors = append(result.Findings, fresh.Findings...), result.Withheld.Errors+fresh.Withheld.Errors
	result.Gaps, result.Notes = report.Distinct(result.Gaps), report.Distinct(append(whole.Notes, result.Notes...))
	result.Coverage, result.Folders, result.Existing.Coverage = fresh.Coverage, fresh.Folders, nil
	result.SortFindings(m.Names())
	MaskSecrets(result)
	return result, nil
}

// drawChange puts the change's matrix into a comparison.
func (m *Mesh) drawChange(ctx context.Context, base string, old map[spot]bool, into *Comparison) error {
	c, err := m.checkChanges(ctx, base)
	if err != nil {
		return err
	}
	into.Lags = slices.ContainsFunc(c.subjects, func(s *subject) bool { return c.leavesBehind(s, old) })
	into.Report = c.finish()
	for i, note := range into.Notes {
		into.Notes[i] = strings.ReplaceAll(note, base, base[:7])
	}
	diffs, err := m.diffs(ctx, base)
	for _, d := range diffs {
		row := d.row
		if !row.isCompared || row.declared == nil {
			continue
		}
		was, now := m.at(row, d.base).declared.surface, row.declared.surface
		if was != nil && now != nil && was.HasCLI() && !now.HasCLI() {
			into.Gaps = append(into.Gaps, row.Name+" declares no command after this change, so no call of it can be checked")
		} else if len(c.subjects) == 0 && d.leavesDeclarations(m.at(row, d.base)) {
			// The audit names these.
			own := row.describe(row.declared.problems)
			into.Gaps = slices.DeleteFunc(into.Gaps, func(gap string) bool {
				return slices.Contains(own, gap) || strings.HasPrefix(gap, row.Name+" could not be read in full at the base") ||
					(row.declared.missing != nil && gap == row.Name+": "+row.declared.missing.Error())
			})
		}
	}
	return err
}

// leavesDeclarations reports whether a change has no bearing on what cannot be read of its row's declarations:
// it is to prose, or it leaves both those files and all that can be read as they were.
func (d *diff) leavesDeclarations(old *member) bool {
	if !slices.ContainsFunc(d.paths, func(file string) bool { return !slices.Contains([]string{".md", ".mdx", ".txt"}, path.Ext(file)) }) {
		return true
	}
	was, now := old.declared, d.row.declared
	if was.surface == nil || now.surface == nil || len(d.own(slices.Concat(was.problems, now.problems))) > 0 {
		return false
	}
	var before, after bytes.Buffer
	return cmp.Or(was.surface.Write(&before), now.surface.Write(&after)) == nil && bytes.Equal(before.Bytes(), after.Bytes())
}

// leavesBehind reports whether a repo lacks a surface, or is wrong about it, because of the change.
func (c *check) leavesBehind(s *subject, old map[spot]bool) bool {
	return !s.byClient && slices.ContainsFunc(c.members, func(m *member) bool {
		cell := c.cell(s, m)
		return (len(cell.lacking) > 0 && s.Change != change.Changed) ||
			slices.ContainsFunc(cell.uses, func(use judged) bool { return use.fault != nil && (use.isStale || !old[spotOf(m, &use)]) })
	})
}

// reportOn makes a new report of those faults of an audit that are picked.
func (c *check) reportOn(picks func(at spot, isWarning bool) bool) *report.Report {
	c.report = report.New()
	c.sift = func(m *member, use *judged, isWarning bool) bool { return picks(spotOf(m, use), isWarning) }
	for _, m := range c.members {
		for _, use := range c.surveys[m].judged {
			c.noteFinding(m, &use, nil)
		}
	}
	return c.finish()
}

// Guard runs the leak guard on the commits since base or, with "", on all of the changed repo, and on the texts.
// It also returns the private words that it found, so that no other check's report repeats them.
func (m *Mesh) Guard(ctx context.Context, base string, texts []leaks.Text) (r *report.Report, found []string, err error) {
	check := LeakCheck{Base: base, Texts: texts}
	for _, row := range m.members {
		if m.options.Gate.owns(row) && row.Visibility == config.Public {
			check.Repos = append(check.Repos, row.Name)
		}
	}
	if len(check.Repos) == 0 {
		return report.New(), nil, nil
	}
	guard := m.version("")
	defer guard.Close()
	guard.sift = func(_ *member, use *judged, _ bool) bool {
		if use.publicSubject != use.Written {
			found = append(found, use.Written)
		}
		return true
	}
	r, err = guard.Leaks(ctx, check)
	return r, found, err
}
