// Package report is the result of a check, as every output format shows it.
package report

import (
	"slices"
	"strconv"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// Version is the format of the JSON report.
const Version = 1

// Report holds nothing that its audience may not see.
type Report struct {
	Version   int        `json:"version"`
	Surfaces  []Surface  `json:"surfaces"`
	Findings  []Finding  `json:"findings"`
	Coverage  []Coverage `json:"coverage"`
	Scenarios []Scenario `json:"scenarios,omitempty"`
	// NotSelected are the scenarios that this mode cannot run by design.
	NotSelected []Scenario `json:"not_selected,omitempty"`
	// Unreached is filled when integrations were driven.
	Unreached *Unreached      `json:"unreached,omitempty"`
	Plan      *propose.Stored `json:"plan,omitempty"`
	// Proposals are those of the plan as people are shown them, for a private audience with the private ones.
	Proposals []propose.Proposal `json:"-"`
	// PlanFile is where the plan was written, or "".
	PlanFile string `json:"-"`
	// Unverified is filled on request.
	Unverified []Unverified `json:"unverified,omitempty"`
	// Gaps are what could not be checked. Any of them keeps the check from passing.
	Gaps  []string `json:"gaps,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Baselined counts the findings that the baseline accepts, and that are left out.
	Baselined int `json:"baselined,omitempty"`
	// Withheld counts what only a private audience is shown.
	Withheld Withheld `json:"withheld,omitzero"`

	Release *Release `json:"release,omitempty"`
	// Part is set if this is a share of a check.
	Part *Part `json:"part,omitempty"`

	// OfLeaks says that the coverage counts files, and not uses.
	OfLeaks bool `json:"-"`
	// Folders holds, for each repo, what makes its paths reachable from the working directory.
	Folders map[string]string `json:"-"`
}

// Withheld counts private matter that is left out of a public report.
type Withheld struct {
	Surfaces int `json:"surfaces,omitempty"`
	Errors   int `json:"errors,omitempty"`
	Missing  int `json:"-"`
}

// Surface is one matrix.
type Surface struct {
	Kind     contract.Kind `json:"kind"`
	Name     string        `json:"name"`
	Change   change.Kind   `json:"change"`
	Origin   string        `json:"origin,omitempty"`
	Previous string        `json:"previous,omitempty"`
	Detail   string        `json:"detail,omitempty"`
	// Commands are those that declare a flag.
	Commands []string `json:"commands,omitempty"`
	// In are the types or packages that hold a named kind.
	In         []string `json:"in,omitempty"`
	NotFound   bool     `json:"not_found,omitempty"`
	Suggestion string   `json:"did_you_mean,omitempty"`
	Cells      []Cell   `json:"cells"`
}

// Cell is one repo's standing on a surface.
type Cell struct {
	Repo     string        `json:"repo"`
	Status   matrix.Status `json:"status"`
	Reason   string        `json:"reason,omitempty"`
	Commit   string        `json:"commit,omitempty"`
	Date     string        `json:"date,omitempty"`
	Evidence []Evidence    `json:"evidence,omitempty"`
	// Pull is an open pull request that would bring the repo in step.
	Pull string `json:"pull_request,omitempty"`
}

// Evidence is a place that bears on a cell.
type Evidence struct {
	File    string  `json:"file"`
	Line    int     `json:"line"`
	As      fact.As `json:"as"`
	Command string  `json:"command,omitempty"`
	// Counterpart is the name that stands there, if it is not the surface's own.
	Counterpart string `json:"counterpart,omitempty"`
	Wrong       bool   `json:"wrong,omitempty"`
	Unverified  bool   `json:"unverified,omitempty"`
	// Retired marks a mention of a name that the change leaves on no command.
	Retired bool `json:"retired,omitempty"`
	// Outside marks a surface file that is not in the repo.
	Outside bool `json:"-"`
}

// Severity says whether a finding fails the check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one place that disagrees with a declaration.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Repo     string   `json:"repo"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Subject  string   `json:"subject"`
	Message  string   `json:"message"`
}

// Coverage counts a repo's files, and its uses of the kinds of surface that were looked at.
type Coverage struct {
	Repo       string `json:"repo"`
	Files      int    `json:"files"`
	Checked    int    `json:"checked"`
	Unverified int    `json:"unverified"`
	// Skipped counts the files that were not read in full.
	Skipped int `json:"skipped"`
}

// Unverified is a use that could not be checked.
type Unverified struct {
	Repo    string `json:"repo"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Subject string `json:"subject,omitempty"`
	Reason  string `json:"reason"`
}

// New makes an empty report.
func New() *Report {
	return &Report{Version: Version, Surfaces: []Surface{}, Findings: []Finding{}, Coverage: []Coverage{}, Folders: map[string]string{}}
}

// Outcome is what a report comes to.
type Outcome int

// The outcomes.
const (
	Passed Outcome = iota
	Failed
	Incomplete
)

// Outcome judges the report. With failOnMissing, a repo that lags behind fails it too.
func (r *Report) Outcome(failOnMissing bool) Outcome {
	switch {
	case r.Count(Error) > 0 || len(r.Ended(Fail)) > 0 || (failOnMissing && len(r.Repos(matrix.Missing))+r.Withheld.Missing > 0):
		return Failed
	case len(r.Gaps) > 0 || len(r.Ended(Skip)) > 0:
		return Incomplete
	}
	return Passed
}

// Count counts the findings of a severity.
func (r *Report) Count(severity Severity) int {
	count := 0
	if severity == Error {
		count = r.Withheld.Errors
	}
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// Repos lists, for each cell with the status, its repo.
func (r *Report) Repos(status matrix.Status) []string {
	var repos []string
	for _, surface := range r.Surfaces {
		repos = append(repos, surface.Repos(status)...)
	}
	return repos
}

// Repos lists the repos whose cell has the status.
func (s *Surface) Repos(status matrix.Status) []string {
	var repos []string
	for _, cell := range s.Cells {
		if cell.Status == status {
			repos = append(repos, cell.Repo)
		}
	}
	return repos
}

// Plural counts something in words: "1 use", "2 uses".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(count) + " " + noun + "s"
}

// Distinct drops repeats in place, and keeps the order.
func Distinct(lines []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		repeated := seen[line]
		seen[line] = true
		return repeated
	})
}
