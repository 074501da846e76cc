package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/matrix"
)

// Merge makes, from the parts of one check, the report that a single run gives. It refuses parts that do not add up to that.
func Merge(parts []*Report) (*Report, error) {
	first := parts[0].Part
	if err := addUp(parts); err != nil {
		return nil, fmt.Errorf("%s: %w", first.Check, err)
	}
	whole, tally, ranks := New(), Tally{}, map[string]int{}
	for _, r := range parts {
		share := *r
		isClosing := func(line string) bool { return slices.Contains(r.Part.Closing, line) }
		share.Gaps, share.Notes = slices.DeleteFunc(slices.Clone(r.Gaps), isClosing), slices.DeleteFunc(slices.Clone(r.Notes), isClosing)
		share.Folders, share.Withheld.Missing = r.Part.Folders, r.Part.Missing
		whole.Add(&share)
		maps.Copy(ranks, r.Part.Ranks)
		tally = Tally{tally.Checked || r.Part.Checked, tally.Mended + r.Part.Mended, slices.Concat(tally.IfWhole, r.Part.IfWhole)}
	}
	position := func(repo string) int { return slices.Index(first.Repos, repo) }
	slices.SortStableFunc(whole.Coverage, func(a, b Coverage) int { return position(a.Repo) - position(b.Repo) })
	slices.SortStableFunc(whole.Unverified, func(a, b Unverified) int { return position(a.Repo) - position(b.Repo) })
	for _, scenarios := range [][]Scenario{whole.Scenarios, whole.NotSelected} {
		slices.SortStableFunc(scenarios, func(a, b Scenario) int { return ranks[a.ID()] - ranks[b.ID()] })
	}
	whole.SortFindings(first.Repos)
	if whole.OfLeaks = first.Check == LeaksCheck; first.Check != SurfacesCheck && first.Check != CLICheck {
		whole.Conclude(first.Check, tally)
	}
	return whole, nil
}

// IsJudged reports whether all that bears on the outcome has a known value, so that none can pass unseen.
func (r *Report) IsJudged() bool {
	cells := 0
	for _, surface := range r.Surfaces {
		cells += len(surface.Cells)
	}
	return cells == len(slices.Concat(r.Repos(matrix.Present), r.Repos(matrix.Missing), r.Repos(matrix.NotApplicable), r.Repos(matrix.Unknown))) &&
		len(r.Scenarios) == len(slices.Concat(r.Ended(Pass), r.Ended(Fail), r.Ended(Skip), r.Known())) &&
		len(r.Findings)+r.Withheld.Errors == r.Count(Error)+r.Count(Warning)
}

// Agree refuses parts, of any checks, that were not made from the same inputs.
func Agree(parts []*Report) error {
	inputs := map[string]string{}
	for _, r := range parts {
		for _, name := range slices.Sorted(maps.Keys(r.Part.Inputs)) {
			if known, has := inputs[name]; has && known != r.Part.Inputs[name] {
				return fmt.Errorf("the parts differ in %s; run all of them on the same commits, with the same meshcheck and flags", name)
			}
		}
		maps.Copy(inputs, r.Part.Inputs)
	}
	return nil
}

func addUp(parts []*Report) error {
	of := parts[0].Part.Of
	var covered []string
	for _, r := range parts {
		if !slices.Equal(r.Part.Of, of) {
			return fmt.Errorf("one part is of %s, and another of %s; run all of them on the same mesh", strings.Join(of, ", "), strings.Join(r.Part.Of, ", "))
		}
		for _, name := range r.Part.Covers {
			if slices.Contains(covered, name) {
				return fmt.Errorf("two parts cover %s; give each once", name)
			}
			covered = append(covered, name)
		}
	}
	if missing := slices.DeleteFunc(slices.Clone(of), func(name string) bool { return slices.Contains(covered, name) }); len(missing) > 0 {
		return MissingError{missing}
	}
	return nil
}

// MissingError names the shares of a check, or the checks of a release, that no part covers.
type MissingError struct{ Names []string }

func (e MissingError) Error() string {
	return "no part covers " + strings.Join(e.Names, ", ") + "; a part that is missing has not passed"
}

// Add appends another report's results.
func (r *Report) Add(other *Report) {
	r.Surfaces, r.Findings, r.Coverage = append(r.Surfaces, other.Surfaces...), append(r.Findings, other.Findings...), append(r.Coverage, other.Coverage...)
	r.Scenarios, r.NotSelected = append(r.Scenarios, other.Scenarios...), append(r.NotSelected, other.NotSelected...)
	r.Unverified = append(r.Unverified, other.Unverified...)
	r.Gaps, r.Notes = Distinct(append(r.Gaps, other.Gaps...)), Distinct(append(r.Notes, other.Notes...))
	r.Baselined += other.Baselined
	r.Withheld.Surfaces += other.Withheld.Surfaces
	r.Withheld.Errors += other.Withheld.Errors
	r.Withheld.Missing += other.Withheld.Missing
	maps.Copy(r.Folders, other.Folders)
	if r.Unreached == nil {
		r.Unreached = other.Unreached
	} else if other.Unreached != nil {
		r.Unreached = &Unreached{inBoth(r.Unreached.Commands, other.Unreached.Commands), inBoth(r.Unreached.Routes, other.Unreached.Routes)}
	}
}

func inBoth(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(name string) bool { return !slices.Contains(b, name) })
}
