package layout_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/source"
)

func TestIgnoresAgreesWithGit(t *testing.T) {
	patterns := strings.Fields("a /a b/c *.md !x.md **/c a/**/x.md !a !/b /* a/* ?.md [ab] {a,b} #a c/*.md")
	names, random, dir := []string{"a", "b", "c", "x.md", "y.md"}, rand.New(rand.NewPCG(3, 4)), t.TempDir()
	pick := func(from []string, most int) (picked []string) {
		for range 1 + random.IntN(most) {
			picked = append(picked, from[random.IntN(len(from))])
		}
		return picked
	}
	var targets []string
	for i := range 60 {
		for _, folder := range []string{"", "a"} {
			folder = filepath.Join(dir, fmt.Sprint(i), folder)
			if err := os.Mkdir(folder, 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(folder, ".gitignore"), []byte(strings.Join(pick(patterns, 4), "\n")), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for range 20 {
			targets = append(targets, fmt.Sprint(i, "/", strings.Join(pick(names, 4), "/")))
		}
	}
	git := exec.CommandContext(t.Context(), "sh", "-c", "git init -q && git -c core.excludesFile= check-ignore --stdin")
	git.Dir, git.Stdin, git.Env = dir, strings.NewReader(strings.Join(targets, "\n")), []string{"PATH=" + os.Getenv("PATH")}
	out, err := git.Output()
	if err != nil {
		t.Fatal(err)
	}
	tree, err := source.Open(t.Context(), source.Spec{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	repo, ignored := layout.New(tree), strings.Fields(string(out))
	for _, target := range targets {
		if got, want := repo.Ignores(target), slices.Contains(ignored, target); got != want {
			t.Errorf("Ignores(%q) = %v, and git says %v", target, got, want)
		}
	}
}
