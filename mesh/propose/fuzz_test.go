package propose_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fuzztest"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// No edit of a plan's file gives another plan under the digest that was approved.
func FuzzPlan(f *testing.F) {
	dir := f.TempDir()
	file := filepath.Join(dir, "plan.json")
	approved := &propose.Plan{AlreadyPresent: []string{"cli"}, Repos: []propose.Proposal{
		{Repo: "docs", Base: "0a0a", Branch: "sync", Patch: "--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n-old\n+new\n", Tasks: []string{"Read it"}},
		{Repo: "api", Private: true, Branch: "sync", Tasks: []string{"Add it"}},
	}}
	if err := approved.Write(file, dir); err != nil {
		f.Fatal(err)
	}
	written, err := os.ReadFile(file)
	if err != nil {
		f.Fatal(err)
	}
	fuzztest.Seed(f, string(written), `{"version": 1, "plan": `+string(written)+"}")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		plan, err := propose.Read(file, dir)
		if err != nil && text == string(written) {
			t.Fatal(err)
		}
		if err == nil && !reflect.DeepEqual(plan, approved) {
			t.Fatalf("it accepts %+v", plan)
		}
	})
}
