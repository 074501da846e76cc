package change

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// randomSurface gives the same tree for the same seed.
func randomSurface(seed uint64) *contract.Surface {
	random := rand.New(rand.NewPCG(seed, 0))
	s := &contract.Surface{}
	for group := range 1 + random.IntN(3) {
		for leaf := range 1 + random.IntN(4) {
			command := contract.Command{Path: fmt.Sprintf("g%d c%d", group, leaf), Usage: fmt.Sprintf("does%dx%d", group, leaf)}
			for _, i := range random.Perm(6)[:1+random.IntN(5)] {
				name := []string{"alpha", "bravo", "charlie", "delta", "echo", "foxtrot"}[i]
				command.Flags = append(command.Flags, contract.Flag{Name: "--" + name, Type: "string", Usage: "sets" + name})
			}
			s.Commands = append(s.Commands, command)
		}
	}
	return s
}

func diff(before, after *contract.Surface) []string {
	var lines []string
	for _, c := range OfCLI(&contract.Program{Names: []string{"acme"}, CLI: contract.NewCLI(after)}, contract.NewCLI(before)) {
		lines = append(lines, fmt.Sprintf("%s %s %s", c.Kind, c.Previous, c.Name))
	}
	return lines
}

func TestOneEditIsOneChange(t *testing.T) {
	edits := []func(c *contract.Command) string{
		func(c *contract.Command) string {
			slices.Reverse(c.Flags)
			return ""
		},
		func(c *contract.Command) string {
			c.Flags = append(c.Flags, contract.Flag{Name: "--zulu"})
			return "added  --zulu"
		},
		func(c *contract.Command) (want string) {
			want, c.Flags = "removed  "+c.Flags[0].Name, c.Flags[1:]
			return want
		},
		func(c *contract.Command) (want string) {
			want, c.Flags[0].Name = "renamed "+c.Flags[0].Name+" --zulu", "--zulu"
			return want
		},
		func(c *contract.Command) string {
			c.Flags[0].Required = true
			return "changed  " + c.Flags[0].Name
		},
		func(c *contract.Command) (want string) {
			renamed := c.ParentPath() + " zulu"
			want, c.Path = "renamed "+c.Path+" "+renamed, renamed
			return want
		},
		func(c *contract.Command) string {
			c.Flags, c.Incomplete = nil, []contract.Gap{contract.MoreFlags}
			return ""
		},
	}
	for seed := range uint64(300) {
		after := randomSurface(seed)
		want := edits[int(seed)%len(edits)](&after.Commands[int(seed)%len(after.Commands)])
		if got := diff(randomSurface(seed), after); !slices.Equal(got, slices.DeleteFunc([]string{want}, func(s string) bool { return s == "" })) {
			t.Fatalf("seed %d: got %q, want %q", seed, got, want)
		}
	}
}

func TestFlagThatMovesUpToItsGroupIsNotRemoved(t *testing.T) {
	before := &contract.Surface{Commands: []contract.Command{{Path: "box"}, {Path: "box ls", Flags: []contract.Flag{{Name: "--json"}}}}}
	after := &contract.Surface{Commands: []contract.Command{{Path: "box", Flags: []contract.Flag{{Name: "--json", Inherited: true}}}, {Path: "box ls"}}}
	if got := diff(before, after); !slices.Equal(got, []string{"added  --json"}) {
		t.Errorf("got %q", got)
	}
}

func TestDeprecationThatNamesANewFlagIsARename(t *testing.T) {
	before := &contract.Surface{GlobalFlags: []contract.Flag{{Name: "--mem"}}}
	after := &contract.Surface{GlobalFlags: []contract.Flag{{Name: "--mem", Deprecated: "use --ram instead"}, {Name: "--ram"}}}
	if got := diff(before, after); !slices.Equal(got, []string{"renamed --mem --ram"}) {
		t.Errorf("got %q", got)
	}
}

func TestAmbiguousRenameIsNotGuessed(t *testing.T) {
	before := &contract.Surface{GlobalFlags: []contract.Flag{{Name: "--old"}}}
	after := &contract.Surface{GlobalFlags: []contract.Flag{{Name: "--this"}, {Name: "--that"}}}
	if got := diff(before, after); !slices.Equal(got, []string{"removed  --old", "added  --this", "added  --that"}) {
		t.Errorf("got %q", got)
	}
}

func TestCommandIsRenamedAlongWithItsGroup(t *testing.T) {
	before := &contract.Surface{Commands: []contract.Command{{Path: "box", Usage: "Manage boxes"}, {Path: "box rm", Usage: "Delete one"}}}
	after := &contract.Surface{Commands: []contract.Command{{Path: "vm", Usage: "Manage boxes"}, {Path: "vm delete", Usage: "Delete one"}}}
	if got := diff(before, after); !slices.Equal(got, []string{"renamed box vm", "renamed box rm vm delete"}) {
		t.Errorf("got %q", got)
	}
}
