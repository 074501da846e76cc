package contract_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/fuzztest"
)

// Each word of an argv gets at most one part in the reading, and the reading agrees with the contract.
func FuzzArgv(f *testing.F) {
	fuzztest.Seed(f, "-o json box create --name=a -f6 x", "b list -aq --local", "box exec id --tty -- sh -c ?", "box ? --color red -n", "help box --untyped - -5", "box create -f\xde")
	var programs []*contract.CLI
	for _, parser := range slices.Concat(parsers, []contract.Parser{contract.Commander, contract.Click, contract.Argparse}) {
		programs = append(programs, acme(parser))
	}
	f.Fuzz(func(t *testing.T, line string) {
		argv := words(line)
		for _, cli := range programs {
			run, taken := cli.Parse(argv), map[int]bool{}
			take := func(word fact.Word) {
				if word != argv[word.Place.Col] || taken[word.Place.Col] {
					t.Fatalf("%s: %q is made up, or read twice", cli.Parser, word.Text)
				}
				taken[word.Place.Col] = true
			}
			reached := cli.Root
			for _, step := range run.Steps {
				take(step.Word)
				reached = cli.Child(reached, step.Word.Text)
			}
			if reached != run.Command {
				t.Fatalf("%s: the steps do not lead to %q", cli.Parser, run.Command.Path)
			}
			for _, word := range run.Positionals {
				take(word)
			}
			for _, use := range run.Flags {
				if taken[use.Word.Place.Col] || !strings.HasPrefix(use.Word.Text, "-") {
					t.Fatalf("%s: %q is no flag", cli.Parser, use.Word.Text)
				}
				if use.Flag != nil && !slices.ContainsFunc(use.Flag.Names(), func(name string) bool {
					return strings.TrimLeft(name, "-") == strings.TrimLeft(use.Name, "-") || strings.HasPrefix(name, use.Name)
				}) {
					t.Fatalf("%s: %q is taken for %s", cli.Parser, use.Name, use.Flag.Name)
				}
				if use.Value != nil && use.Value.Place != use.Word.Place {
					take(*use.Value)
				}
			}
		}
	})
}

// A surface file is refused by name, or else it can be written back, and each of its commands can be reached.
func FuzzSurfaceFile(f *testing.F) {
	fuzztest.Seed(f,
		`{"version": 1, "program": "acme", "parser": "cobra", "global_flags": [{"name": "--json", "type": "bool"}],
"commands": [{"path": "box edit", "aliases": ["e"], "args": [{"name": "id"}], "flags": [{"name": "--ingress", "aliases": ["-i"], "type": "string"}]}]}`,
		`{"version": 1, "parser": "commander", "commands": [{"path": "box", "default_command": "ls"}, {"path": "box ls", "aliases": ["list"]}]}`,
		`{"version": 1, "endpoints": [{"method": "post", "path": "/v1/boxes/:id/fork"}, {"method": "GET", "path": "/v1/files/*"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		surface, err := contract.Read("cli.json", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "cli.json:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		var first, second bytes.Buffer
		if err = surface.Write(&first); err == nil {
			surface, err = contract.Read("cli.json", first.Bytes())
		}
		if err != nil || surface.Write(&second) != nil || first.String() != second.String() {
			t.Fatalf("it does not come back as written (%v):\n%s\n%s", err, &first, &second)
		}
		cli := contract.NewCLI(surface)
		for _, command := range surface.Commands {
			if cli.Command(command.Path) == nil || cli.Parse(words(command.Path+" --x y")).Command == nil {
				t.Fatalf("%q is lost", command.Path)
			}
		}
	})
}
