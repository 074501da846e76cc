package lock

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fuzztest"
)

// What is accepted pins each repo once, to nothing that git could take for a name, and comes back however it is saved.
func FuzzLockFile(f *testing.F) {
	id := strings.Repeat("0a", 20)
	fuzztest.Seed(f, `{"version": 1, "repos": [
{"repo": "cli", "ref": "v2", "commit": "`+id+`", "since": "v1", "since_commit": "`+id+`"},
{"repo": "api", "commit": "`+id+`"}]}`)
	file := filepath.Join(f.TempDir(), "lock.json")
	f.Fuzz(func(t *testing.T, text string) {
		repos, err := Parse([]byte(text))
		for _, saved := range fuzztest.Resaved(text) {
			if again, againErr := Parse([]byte(saved)); !slices.Equal(again, repos) || (err == nil) != (againErr == nil) {
				t.Fatalf("saved as %q it gives %v, %v", saved, again, againErr)
			}
		}
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, entry := range repos {
			if seen[entry.Repo] || len(entry.Commit) < len(id) || strings.Trim(entry.Commit+entry.SinceCommit, "0123456789abcdefABCDEF") != "" {
				t.Fatalf("it accepts %+v", entry)
			}
			seen[entry.Repo] = true
		}
		if err := Write(file, repos); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(file); err != nil || !slices.Equal(again, repos) {
			t.Fatalf("it comes back as %v, %v", again, err)
		}
	})
}
