package mesh

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// The two ways to accept a finding: a waiver for good, and the baseline for now.

// waive lifts the faults that a waiver names, so that neither a finding nor a cell shows them.
func (c *check) waive(m *member, s *survey) {
	for i := range s.judged {
		use := &s.judged[i]
		at := slices.IndexFunc(c.config.Waivers, func(w config.Waiver) bool { return use.fault != nil && w.Repo == m.Name && waives(w, use) })
		if at >= 0 {
			use.fault, use.Verdict, use.isCollateral = nil, usage.Incidental, false
			s.usedWaivers = append(s.usedWaivers, at)
		}
	}
}

func waives(w config.Waiver, use *judged) bool {
	isSubject := w.Subject == use.Written || (w.Subject == "*" && w.File != "") || (strings.Contains(w.Subject, "/") && sameName(w.Subject, use.Written))
	return w.Rule == use.fault.Rule && isSubject && namesCommand(w.Command, use.ID.Program, use.Path()) &&
		(w.File == "" || doublestar.MatchUnvalidated(w.File, use.Place.File))
}

// namesCommand reports whether a waiver's words, if it has any, are among those of a command.
func namesCommand(words, program, path string) bool {
	return words == "" || strings.Contains(" "+program+" "+path+" ", " "+words+" ")
}

// verdicts says which findings a check has looked for, and what is to become of them.
type verdicts struct {
	// isLeak picks the leak guard's rules, or else all others. isWhole says that whole repos were looked at.
	isLeak, isWhole, write bool
}

func (v verdicts) covers(rule string) bool {
	return (audit.Named(rule).Consequence == audit.Leaks) == v.isLeak
}

// accept reports the members' findings but for those in the baseline, which it first writes if it is asked to.
func (c *check) accept(entries []baseline.Entry, members []*member, v verdicts) (err error) {
	// A finding that was out of sight is not mended, so a partial check prunes nothing.
	isWhole := v.isWhole && len(c.report.Gaps) == 0
	if v.write && !isWhole {
		c.report.Gaps = append(c.report.Gaps, "the baseline was not written, because not everything could be checked")
	} else if v.write {
		if entries, err = c.rewriteBaseline(entries, members, v); err != nil {
			return err
		}
	}
	entries = slices.DeleteFunc(entries, func(e baseline.Entry) bool { return !v.covers(e.Rule) })
	for _, m := range members {
		if gone := c.noteNewFindings(m, entries); isWhole {
			c.tally.Mended += gone
			c.noteUnusedWaivers(m, v)
		}
	}
	return nil
}

// noteUnusedWaivers reports the waivers of findings that a repo, audited in full, no longer has.
func (c *check) noteUnusedWaivers(m *member, v verdicts) {
	for i, waiver := range c.config.Waivers {
		if waiver.Repo == m.Name && waiver.Rule != "" && v.covers(waiver.Rule) && !slices.Contains(c.surveys[m].usedWaivers, i) {
			c.tally.IfWhole = append(c.tally.IfWhole, fmt.Sprintf("%s:%d: this waiver matches no finding; remove it", c.relative(c.config.File), waiver.Line))
		}
	}
}

func (c *check) baselineFile() string {
	return filepath.Join(filepath.Dir(c.config.File), baseline.FileName)
}

func entryOf(m *member, use *judged) baseline.Entry {
	entry := baseline.Entry{Repo: m.Name, Rule: use.fault.Rule, ID: baseline.Identify(use.fault.Rule, use.Place.File, use.Path(), use.Written), Count: 1}
	if m.Visibility == config.Public {
		entry.File = cmp.Or(use.blottedFile, leakguard.Mask(use.Place.File))
	}
	return entry
}

// rewriteBaseline replaces the entries of the given repos with their present findings.
func (c *check) rewriteBaseline(entries []baseline.Entry, members []*member, v verdicts) ([]baseline.Entry, error) {
	for _, m := range members {
		entries = slices.DeleteFunc(entries, func(e baseline.Entry) bool { return e.Repo == m.Name && v.covers(e.Rule) })
		for _, use := range c.surveys[m].judged {
			if use.fault != nil {
				entries = append(entries, entryOf(m, &use))
			}
		}
	}
	if err := baseline.Write(c.baselineFile(), entries); err != nil {
		return nil, err
	}
	c.report.Notes = append(c.report.Notes, "wrote "+c.relative(c.baselineFile()))
	return entries, nil
}

// noteNewFindings reports a repo's findings but for those in the baseline, and returns how many of these are gone.
func (c *check) noteNewFindings(m *member, entries []baseline.Entry) (gone int) {
	left := map[string]int{}
	for _, entry := range entries {
		if entry.Repo == m.Name {
			left[entry.ID], gone = left[entry.ID]+entry.Count, gone+entry.Count
		}
	}
	for _, use := range c.surveys[m].judged {
		if use.fault == nil {
			continue
		}
		if id := entryOf(m, &use).ID; left[id] > use.before {
			left[id], gone, c.report.Baselined = left[id]-1, gone-1, c.report.Baselined+1
		} else {
			c.noteFinding(m, &use, nil)
		}
	}
	return gone
}
