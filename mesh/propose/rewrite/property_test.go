package rewrite_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
)

const meshFile = `version: 1
repos:
  - {name: cli, path: cli, role: cli, visibility: public}
  - {name: plugin, path: plugin, role: plugin, visibility: public}
`

// In these texts FLAG is the flag that is renamed, and OLD its first name where that must stay.
const cliSource = `package main

import "github.com/spf13/cobra"

func main() {
	root, create, fork := &cobra.Command{Use: "acme"}, &cobra.Command{Use: "create"}, &cobra.Command{Use: "fork"}
	create.Flags().String("FLAG", "", "hosts that it may reach")
	create.Flags().String("OLD-all", "", "no firewall")
	fork.Flags().String("OLD", "", "for the copy")
	root.AddCommand(create, fork)
	root.Execute()
}
`

var commands = []string{
	"acme create --FLAG a", "acme create --FLAG=é", "acme create --OLD-all a --FLAG a", `acme create "--FLAG" 'a'`,
	"acme create --OLD-all a", "acme fork --OLD a", "proxy create --OLD a", `echo "→ --OLD"`,
}

// A host puts a command line, or an argv, into a file of its language.
type host struct{ file, head, line, list, tail string }

var hosts = []host{
	{"run.ts", "", "execSync(%q);\n", "execFile(%s, [%s]);\n", ""},
	{"run.js", "", "execSync(`%s`)\n", "spawn(%s, [%s])\n", ""},
	{"run.py", "import subprocess\n", "subprocess.run(%q, shell=True)\n", "subprocess.run([%s, %s])\n", ""},
	{"run.go", "package p\n\nimport \"os/exec\"\n\nfunc F() {\n", "\texec.Command(\"sh\", \"-c\", %q)\n", "\texec.Command(%s, %s)\n", "}\n"},
	{"run.sh", "#!/bin/sh\n", "%s\n", "", ""},
	{"README.md", "# Plugin\n", "\nRun `%s` now.\n", "", ""},
	{"guide.md", "- Run:\n\n  ```sh\n", "  $ %s\n", "", "  ```\n"},
	{"hooks.json", "[\n", "{\"command\": %q},\n", "{\"command\": %s, \"args\": [%s]},\n", "{}]\n"},
	{"tasks.yaml", "steps:\n", "  - run: %q\n", "  - command: [%s, %s]\n", ""},
	{"tasks.toml", "", "[[task]]\nrun = %q\n", "[[task]]\ncommand = [%s, %s]\n", ""},
}

func (h host) generate(random *rand.Rand) string {
	pick := func() string { return commands[random.IntN(len(commands))] }
	text := h.head
	for range 12 {
		if h.list == "" || random.IntN(3) > 0 {
			text += fmt.Sprintf(h.line, pick()+" && "+pick()+" && "+pick())
			continue
		}
		words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(pick()))
		text += fmt.Sprintf(h.list, `"`+words[0]+`"`, `"`+strings.Join(words[1:], `", "`)+`"`)
	}
	if text += h.tail; random.IntN(3) == 0 {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func TestRenameThereAndBack(t *testing.T) {
	t.Setenv("MESHCHECK_CACHE_DIR", t.TempDir())
	for seed, names := range [][2]string{{"egress", "allow"}, {"net", "network-rule"}, {"allow-host", "allow"}} {
		dir, random, templates := t.TempDir(), rand.New(rand.NewPCG(uint64(seed), 7)), map[string]string{}
		for _, h := range hosts {
			templates[h.file] = h.generate(random)
		}
		spell := func(template, flag string) string {
			return strings.NewReplacer("FLAG", flag, "OLD", names[0]).Replace(template)
		}
		write(t, filepath.Join(dir, "meshcheck.yaml"), meshFile)
		write(t, filepath.Join(dir, "cli/go.mod"), "module example.com/acme\n")
		for _, step := range [][2]string{names, {names[1], names[0]}} {
			write(t, filepath.Join(dir, "cli/main.go"), spell(cliSource, step[0]))
			for file, template := range templates {
				write(t, filepath.Join(dir, "plugin", file), spell(template, step[0]))
			}
			commit(t, filepath.Join(dir, "cli"))
			commit(t, filepath.Join(dir, "plugin"))
			write(t, filepath.Join(dir, "cli/main.go"), spell(cliSource, step[1]))
			edited := proposed(t, dir)
			for file, template := range templates {
				if want := spell(template, step[1]); edited[file] != want {
					t.Errorf("seed %d, --%s to --%s, %s:\n%s\nwant:\n%s", seed, step[0], step[1], file, edited[file], want)
				}
			}
		}
	}
}

// proposed returns the files that the CLI's change edits in the plugin.
func proposed(t *testing.T, dir string) map[string]string {
	t.Helper()
	cfg, err := config.Load(filepath.Join(dir, "cli"), "")
	check(t, err)
	m, err := mesh.New(cfg, mesh.Options{WorkDir: filepath.Join(dir, "cli")})
	check(t, err)
	defer m.Close()
	plan, _, err := m.Propose(t.Context(), mesh.Wish{Base: "HEAD"})
	check(t, err)
	edited := map[string]string{}
	for _, proposal := range plan.Repos {
		if len(proposal.Tasks) > 0 {
			t.Errorf("tasks: %q", proposal.Tasks)
		}
		files, err := proposal.Files(func(path string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, proposal.Repo, path)) })
		check(t, err)
		for _, file := range files {
			edited[file.Path] = string(file.After)
		}
	}
	return edited
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o644))
}

func commit(t *testing.T, dir string) {
	t.Helper()
	for _, args := range []string{"init -b main", "add -A", "-c user.name=test -c user.email=test@example.com commit -m step"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir, git.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if out, err := git.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
}
