package propose_test

import (
	"path/filepath"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/propose"
)

func TestAPlanThatNamesAFileInInvalidUTF8Opens(t *testing.T) {
	dir := t.TempDir()
	file, tasks := filepath.Join(dir, "plan.json"), []string{"Edit caf\xe9.sh", `Keep \ufffd`}
	plan := &propose.Plan{Repos: []propose.Proposal{{Repo: "docs", Tasks: tasks}, {Repo: "api", Private: true, Tasks: tasks}}}
	if err := plan.Write(file, dir); err != nil {
		t.Fatal(err)
	}
	read, err := propose.Read(file, dir)
	if err != nil || read.Digest() != plan.Digest() || read.Repos[1].Tasks[1] != tasks[1] {
		t.Errorf("got %+v, %v", read, err)
	}
}
