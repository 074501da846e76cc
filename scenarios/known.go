package scenarios

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// failedScenario is the rule of a baseline's entries for scenarios. They name no repo, so audits leave them alone.
const failedScenario = "failed-scenario"

// An entry's ID starts with a digest of the scenario, and ends with one of how it failed. So it accepts no other failure.
func scenarioID(s report.Scenario) string {
	return baseline.Identify(failedScenario, s.Key, "", "")[:12]
}

func failureID(s report.Scenario) string {
	return scenarioID(s) + baseline.Identify(failedScenario, s.Key, "", s.Cause)[:12]
}

// AcceptKnown marks the failures that a baseline holds. With write, it first replaces the entries of the scenarios that ran.
// isPublic says whether a scenario's name may stand in that file. It returns how many of the entries are of scenarios that pass.
func AcceptKnown(r *report.Report, file string, write bool, isPublic func(key string) bool) (mended int, err error) {
	entries, err := baseline.Read(file)
	if err != nil {
		return 0, err
	}
	isOf := func(s report.Scenario) func(baseline.Entry) bool {
		return func(e baseline.Entry) bool { return e.Rule == failedScenario && strings.HasPrefix(e.ID, scenarioID(s)) }
	}
	for i, s := range r.Scenarios {
		if write && s.Result != report.Skip {
			entries = slices.DeleteFunc(entries, isOf(s))
		}
		if write && s.Result == report.Fail {
			entry := baseline.Entry{Rule: failedScenario, ID: failureID(s), Count: 1}
			if isPublic(s.Key) {
				entry.File = s.Key
			}
			entries = append(entries, entry)
		}
		switch {
		case s.Result == report.Fail && slices.ContainsFunc(entries, func(e baseline.Entry) bool { return e.ID == failureID(s) }):
			r.Scenarios[i].Known = true
			r.Baselined++
		case s.Result == report.Pass && slices.ContainsFunc(entries, isOf(s)):
			mended++
		}
	}
	if !write {
		return mended, nil
	}
	r.Notes = append(r.Notes, "wrote "+baseline.FileName)
	return mended, baseline.Write(file, entries)
}
