package report

import "slices"

// Result is how a scenario ended.
type Result string

// The results.
const (
	Pass Result = "pass"
	Fail Result = "fail"
	Skip Result = "skip"
)

// Scenario is the result of one script.
type Scenario struct {
	Name string `json:"name"`
	// Suite is the bundled suite or the folder that holds the script.
	Suite       string  `json:"suite,omitempty"`
	Integration string  `json:"integration,omitempty"`
	Result      Result  `json:"result,omitempty"`
	Reason      string  `json:"reason,omitempty"`
	Seconds     float64 `json:"seconds,omitempty"`
	File        string  `json:"file,omitempty"`

	// Via says how the integration was run.
	Via string `json:"via,omitempty"`
	// Reached is what it called. A report keeps only the complement, in Unreached.
	Reached []string `json:"reached,omitempty"`
	// Key and Cause name it, and the way that it failed, for the baseline. They may be private.
	Key, Cause string `json:"-"`

	// The rest is filled for a failure. Known says that the baseline accepts it.
	Known     bool     `json:"known,omitempty"`
	Line      int      `json:"line,omitempty"`
	Step      string   `json:"step,omitempty"`
	Log       []string `json:"log,omitempty"`
	Calls     []string `json:"calls,omitempty"`
	Sandboxes []string `json:"sandboxes,omitempty"`
}

// Unreached is what no scenario called. A list is nil if the mode keeps no record of it.
type Unreached struct {
	Commands []string `json:"commands"`
	Routes   []string `json:"routes"`
}

// ID tells a scenario from those of other suites.
func (s Scenario) ID() string {
	if s.Suite == "" {
		return s.Name
	}
	return s.Suite + "/" + s.Name
}

// Ended lists the scenarios with a result, less the known failures.
func (r *Report) Ended(result Result) (ended []Scenario) {
	for _, scenario := range r.Scenarios {
		if scenario.Result == result && !scenario.Known {
			ended = append(ended, scenario)
		}
	}
	return ended
}

// Known lists the failures that the baseline accepts.
func (r *Report) Known() []Scenario {
	return slices.DeleteFunc(slices.Clone(r.Scenarios), func(s Scenario) bool { return !s.Known })
}
