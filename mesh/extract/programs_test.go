package extract_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
)

// script is a repo of one file.
type script struct{ name, text string }

func (s script) Files() []string      { return []string{s.name} }
func (s script) Has(path string) bool { return path == s.name }

func (s script) Read(path string) ([]byte, error) {
	if !s.Has(path) {
		return nil, fs.ErrNotExist
	}
	return []byte(s.text), nil
}

func (s script) Scan(paths []string, visit func(string, []byte, error)) {
	for _, path := range paths {
		text, err := s.Read(path)
		visit(path, text, err)
	}
}

// Each is a file's name, its start, a flag, a subcommand and its end. OWNER and NAME are variables, and WORD an expression.
var scriptDialects = [][5]string{
	{
		"commander.js", "import kit from 'kit'\nimport {program as n} from 'commander'\nconst same = (s) => s",
		"OWNER.option('--' + WORD)", "const NAME = OWNER.command(WORD)", "n.parse()",
	},
	{
		"with_click.py", "import kit\nimport click\nsame = lambda s: s\nn = click.Group()",
		"click.option('--' + WORD)(OWNER)", "NAME = OWNER.group(WORD)(lambda: 0)", "n()",
	},
	{
		"with_argparse.py", "import kit\nimport argparse\nsame = lambda s: s\nn = argparse.ArgumentParser()",
		"OWNER.add_argument('--' + WORD)", "NAME = OWNER.add_subparsers().add_parser(WORD)", "n.parse_args()",
	},
}

// A word that only another library knows must leave a gap. With none such, the tree is exact and has no gap.
func TestRandomScriptsDropNothingInSilence(t *testing.T) {
	for _, d := range scriptDialects {
		for seed := range uint64(20) {
			random, hides := rand.New(rand.NewPCG(seed, 1)), seed%2 == 1
			tree, lines := newSketch(random, "n", 2), []string{d[1]}
			add := func(template, owner, name string) {
				forms := []string{"%q", "same(%q)", "['', %q][1]", "kit.pick(%q)"}
				if !hides {
					forms = forms[:3]
				}
				word := fmt.Sprintf(forms[random.IntN(len(forms))], name)
				lines = append(lines, strings.NewReplacer("OWNER", owner, "NAME", name, "WORD", word).Replace(template)+";")
			}
			var write func(s *sketch)
			write = func(s *sketch) {
				for _, leaf := range s.leaves {
					add(d[2], s.name, leaf)
				}
				for _, child := range s.children {
					add(d[3], s.name, child.name)
					write(child)
				}
			}
			write(tree)
			source := script{d[0], strings.Join(append(lines, d[4]), "\n")}
			surface, problems := extract.New(source, func() extract.Files { return source }).CLI(nil)
			if len(problems) > 0 || (surface == nil && !hides) {
				t.Fatalf("%s, seed %d: no surface; %v\n%s", d[0], seed, problems, source.text)
			} else if surface == nil {
				continue
			}
			cli := contract.NewCLI(surface)
			for _, line := range tree.expect("", " ") {
				words := strings.Fields(line)
				command, rest := cli.Descend(cli.Root, words[:len(words)-1])
				found, excused := len(rest) == 0 && command.Flag(words[len(words)-1]) != nil, command.Lacks(contract.MoreFlags)
				if len(rest) > 0 {
					excused = command.Lacks(contract.MoreCommands)
				}
				if (!found && !excused) || (!hides && (!found || command.Incomplete != nil)) {
					t.Fatalf("%s, seed %d: %q found %v, with gaps %v\n%s", d[0], seed, line, found, command.Incomplete, source.text)
				}
			}
		}
	}
}
