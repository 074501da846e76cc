package scenarios

import (
	"path"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/mesh/fuzztest"
)

// A script is refused at one of its lines, or else it needs what it says and unpacks within its folder.
func FuzzScenarioHeader(f *testing.F) {
	fuzztest.Seed(f, "# needs: fake, exec:node host:pi\n# timeout: 90s\n# via: cli\nexec true\n-- a/b.txt --\nx\n", "# A phase\n#needs:nothing\n! exec false\n-- a/../b --\n", "exec true\n-- --\n")
	f.Fuzz(func(t *testing.T, text string) {
		h, problem := (&Script{Text: []byte(text)}).parse()
		if problem != nil {
			if problem.line > 1+strings.Count(text, "\n") {
				t.Fatalf("there is no line %d", problem.line)
			}
			return
		}
		if len(h.Needs) == 0 || h.Timeout < 0 || !strings.Contains(text, h.Via) {
			t.Fatalf("it accepts %+v", h)
		}
		for _, need := range h.Needs {
			if need == needProgram || need == needHost || (need != needGuest && !strings.Contains(text, need)) {
				t.Fatalf("the need %q is empty or made up", need)
			}
		}
		for _, file := range txtar.Parse([]byte(text)).Files {
			if path.IsAbs(file.Name) || !strings.HasPrefix(path.Join("/work", file.Name)+"/", "/work/") {
				t.Fatalf("%q lies outside", file.Name)
			}
		}
	})
}
