package report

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

	// The rest is filled for a failure.
	Line      int      `json:"line,omitempty"`
	Step      string   `json:"step,omitempty"`
	Log       []string `json:"log,omitempty"`
	Calls     []string `json:"calls,omitempty"`
	Sandboxes []string `json:"sandboxes,omitempty"`
}

// ID tells a scenario from those of other suites.
func (s Scenario) ID() string {
	if s.Suite == "" {
		return s.Name
	}
	return s.Suite + "/" + s.Name
}

// Ended lists the scenarios with a result.
func (r *Report) Ended(result Result) (ended []Scenario) {
	for _, scenario := range r.Scenarios {
		if scenario.Result == result {
			ended = append(ended, scenario)
		}
	}
	return ended
}
