package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/mesh/propose"
)

// edits rewrites the plan in the JSON on stdout as the lines that its patches add and remove, and its tasks.
func edits(ts *testscript.TestScript, _ []string) {
	var r struct{ Plan propose.Stored }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	for _, proposal := range r.Plan.Repos {
		for line := range strings.Lines(proposal.Patch) {
			if file, found := strings.CutPrefix(line, "+++ b/"); found {
				fmt.Fprint(ts.Stdout(), proposal.Repo+"/"+file)
			} else if (line[0] == '+' || line[0] == '-') && !strings.HasPrefix(line, "--- a/") {
				fmt.Fprint(ts.Stdout(), line)
			}
		}
		for _, task := range proposal.Tasks {
			fmt.Fprintln(ts.Stdout(), proposal.Repo, "task:", task)
		}
	}
	fmt.Fprint(ts.Stdout())
}
