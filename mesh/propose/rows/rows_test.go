package rows

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// layouts write the lines for one flag, below a header.
var layouts = []struct {
	header string
	entry  func(contract.Flag) string
}{
	{"| Flag | Meaning |\n|---|---|\n", func(f contract.Flag) string { return "| `" + f.Name + "` | " + f.Usage + ". |" }},
	{"Option | Type | Description\n--- | --- | ---\n", func(f contract.Flag) string { return f.Name + " | " + f.Type + " | " + f.Usage }},
	{"| Flag           |   Type | Description            |\n| :------------- | -----: | ---------------------- |\n", func(f contract.Flag) string {
		return fmt.Sprintf("| %-14s | %6s | %-22s |", "`"+f.Name+"`", f.Type, f.Usage)
	}},
	{"> | Flag | Meaning |\n> |---|---|\n", func(f contract.Flag) string { return "> |**" + f.Name + "**|" + f.Usage + "|" }},
	{"", func(f contract.Flag) string { return "- `" + f.Name + "`: " + strings.ToLower(f.Usage) }},
	{"", func(f contract.Flag) string { return "* **" + f.Name + "** (" + f.Type + ") — " + f.Usage + ".\n" }},
	{"", func(f contract.Flag) string { return "- `" + f.Name + "`\n  " + f.Usage + "." }},
	{"```\n", func(f contract.Flag) string {
		return fmt.Sprintf("      %-22s%s", strings.TrimSuffix(f.Name+" "+f.Type, " bool"), f.Usage)
	}},
}

// documented is a repo with one page, which uses those of a command's flags that it names.
func documented(page string, flags []contract.Flag) (*propose.Repo, *contract.Program) {
	program := &contract.Program{Names: []string{"kiln"}, CLI: contract.NewCLI(&contract.Surface{Commands: []contract.Command{{Path: "run", Flags: flags}}})}
	repo := &propose.Repo{Contract: &contract.Contract{}, Read: func(string) ([]byte, error) { return []byte(page), nil }, Prose: strings.Clone}
	for i, flag := range flags {
		if at := strings.Index(page, flag.Name); at >= 0 {
			repo.Uses = append(repo.Uses, propose.Use{Ref: usage.Ref{
				ID: program.FlagID("run", flag.Name), Written: flag.Name, As: fact.Documented, Program: program, At: program.CLI.Command("run"), Flag: &flags[i],
				Place: fact.Place{File: "run.md", Line: strings.Count(page[:at], "\n") + 1, Col: at - strings.LastIndexByte(page[:at], '\n')},
			}})
		}
	}
	return repo, program
}

func TestAddingWritesTheMissingRowAndRemovingRestoresThePage(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 400 {
		var flags []contract.Flag
		names := strings.Fields("alias branch colour disk egress force group image")
		for _, i := range random.Perm(len(names))[:6+random.IntN(3)] {
			flags = append(flags, contract.Flag{Name: "--" + names[i], Type: []string{"string", "bool", "int"}[len(flags)%3], Usage: "Sets the " + names[i]})
		}
		shown := slices.Clone(flags)
		if random.IntN(2) == 0 {
			slices.SortFunc(shown, func(a, b contract.Flag) int { return strings.Compare(a.Name, b.Name) })
		}
		layout, ending, at := layouts[random.IntN(len(layouts))], []string{"", "\n", "\n\nMore.\n"}[random.IntN(3)], random.IntN(len(flags))
		pageWithout := func(name string) string {
			page := "# kiln run\n\n" + layout.header
			for _, flag := range shown {
				if flag.Name != name {
					page += layout.entry(flag) + "\n"
				}
			}
			if layout.header == "```\n" {
				page += "```"
			}
			return strings.TrimRight(page, "\n") + ending
		}
		flag := &flags[at]
		before, whole := pageWithout(flag.Name), pageWithout("")
		expect := func(what, from, want string, result propose.Result) {
			t.Helper()
			if got, err := propose.Splice([]byte(from), result.Edits); err != nil || string(got) != want || len(result.Tasks) > 0 {
				t.Fatalf("%s %s gave\n%s\n(%v, %v), want\n%s", what, flag.Name, got, err, result.Tasks, want)
			}
		}

		repo, program := documented(before, flags)
		id, declaration := program.FlagID("run", flag.Name), propose.Declaration{Program: program, Flag: flag}
		expect("adding", before, whole, Add(repo, &propose.Need{Change: change.Change{After: id}, Now: declaration, Description: flag.Usage}))

		repo, _ = documented(whole, flags)
		repo.Uses[at].IsStale = true
		expect("removing", whole, before, Remove(repo, &propose.Need{Change: change.Change{Before: id}, Was: declaration, Uses: repo.Uses[at : at+1]}))
	}
}
