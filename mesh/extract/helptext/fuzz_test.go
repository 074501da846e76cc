package helptext

import (
	"maps"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fuzztest"
)

// A page's commands are run, so each must be a plain word that stands in it. Nor is a flag made up.
func FuzzHelpText(f *testing.F) {
	seeds := []string{"Usage of acme:\n  -name string\n    \tA name\n", "Usage:\n  acme box ID [-- CMD...] [flags]\n\nAliases:\n  box, b\n\nGlobal Flags:\n      --[no-]color   Colour\n"}
	for i, name := range slices.Sorted(maps.Keys(styles)) {
		text, _ := styles[name].render(rand.New(rand.NewSource(int64(i))))
		seeds = append(seeds, text)
	}
	fuzztest.Seed(f, seeds...)
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range [][]string{nil, {"box"}, {"box", "ls"}} {
			p := parsePage(text, path)
			if p == nil {
				continue
			}
			for _, command := range p.commands {
				if !wholeCommandWord().MatchString(command.name) || !strings.Contains(text, command.name) {
					t.Fatalf("it would run %q", command.name)
				}
			}
			for _, flag := range slices.Concat(p.flags, p.inherited) {
				bare := strings.TrimPrefix(strings.TrimLeft(flag.Name, "-"), "no-")
				if !strings.HasPrefix(flag.Name, "-") || strings.ContainsAny(flag.Name, " \t\n") || !strings.Contains(text, bare) {
					t.Fatalf("the flag %q is made up", flag.Name)
				}
			}
		}
	})
}
