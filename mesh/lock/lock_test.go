package lock

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/report"
)

func TestALockIsReadAsWrittenOrRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "release.lock")
	want := []report.RepoVersion{{Repo: "cli", Ref: "v2", Commit: strings.Repeat("a", 40), Since: "v1", SinceCommit: strings.Repeat("b", 40)}, {Repo: "core", Commit: strings.Repeat("c", 64)}}
	if err := Write(file, want); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file)
	if got, err := Parse([]byte("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n"))); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	for old, with := range map[string]string{`"version": 1`: `"version": 2`, want[0].Commit: "main", `"core"`: `"cli"`, `"since_commit"`: `"sinse_commit"`} {
		if _, err := Parse([]byte(strings.Replace(string(text), old, with, 1))); err == nil {
			t.Errorf("%s was accepted for %s", with, old)
		}
	}
	// No file that is cut short yields fewer repos.
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		if got, err := Parse(text[:random.IntN(len(text)-1)]); err == nil {
			t.Fatalf("a part of the file gave %v", got)
		}
	}
}
