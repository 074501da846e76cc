package report

import (
	"cmp"
	"slices"
	"strings"
)

// The checks. Those of the first line can be split into parts.
const (
	AuditCheck, LeaksCheck, ScenariosCheck = "audit", "leaks", "scenarios"
	SurfacesCheck, CLICheck                = "surfaces", "cli"
)

// Part says which share of a check a report is, and holds what Merge needs to make the whole from the shares.
type Part struct {
	Check string `json:"check"`
	// Covers are some of Of, which are the repos or the integrations of the whole check.
	Covers []string `json:"covers"`
	Of     []string `json:"of"`
	// Inputs are digests of what was read. Parts must agree on those that they share.
	Inputs map[string]string `json:"inputs"`

	// Repos is the mesh's order, and Ranks gives the place of each scenario in the whole.
	Repos   []string          `json:"repos,omitempty"`
	Ranks   map[string]int    `json:"ranks,omitempty"`
	Folders map[string]string `json:"folders,omitempty"`
	Missing int               `json:"missing,omitempty"`
	Tally
	// Closing are the gaps and the notes that were drawn from the tally, and so hold for this share alone.
	Closing []string `json:"closing,omitempty"`
}

// Tally is what a check's last gaps and notes are drawn from.
type Tally struct {
	Checked bool `json:"checked,omitempty"`
	// Mended counts the entries of the baseline that match nothing. It and IfWhole, which are notes, hold only where there is no gap.
	Mended  int      `json:"mended,omitempty"`
	IfWhole []string `json:"if_whole,omitempty"`
}

// Conclude orders the gaps and the notes, and adds those that follow from a tally. It returns the report's Part, should it be one.
func (r *Report) Conclude(check string, t Tally) *Part {
	r.Gaps, r.Notes = sorted(r.Gaps), sorted(r.Notes)
	gaps, notes := len(r.Gaps), len(r.Notes)
	noun := map[bool]string{true: "scenario", false: "finding"}[check == ScenariosCheck]
	if gaps == 0 {
		r.Notes = append(r.Notes, sorted(slices.Clone(t.IfWhole))...)
	}
	if r.Baselined > 0 && check != ScenariosCheck {
		r.Notes = append(r.Notes, "the baseline accepts "+Plural(r.Baselined, noun))
	}
	if gaps == 0 && t.Mended > 0 {
		r.Notes = append(r.Notes, "--write-baseline would prune "+Plural(t.Mended, "mended "+noun)+" from the baseline")
	}
	nothing := map[string]string{AuditCheck: "no use of a declared surface was found", LeaksCheck: "no public repo could be read", ScenariosCheck: "no scenario was run"}[check]
	if gaps == 0 && !t.Checked && nothing != "" {
		r.Gaps = append(r.Gaps, "nothing was checked: "+nothing)
	}
	return &Part{Check: check, Tally: t, Folders: r.Folders, Missing: r.Withheld.Missing, Closing: slices.Concat(r.Gaps[gaps:], r.Notes[notes:])}
}

func sorted(lines []string) []string {
	slices.Sort(lines)
	return slices.Compact(lines)
}

// SortFindings puts the errors first, and then follows the order of the repos. It drops repeats.
func (r *Report) SortFindings(repos []string) {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), slices.Index(repos, a.Repo)-slices.Index(repos, b.Repo), strings.Compare(a.File, b.File), a.Line-b.Line,
			strings.Compare(a.Message, b.Message))
	})
	r.Findings = slices.Compact(r.Findings)
}
