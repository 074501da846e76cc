package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/scriptcli"
)

var pythonManifests = []string{"pyproject.toml", "setup.cfg", "setup.py"}

// pythonCLIs offers the programs in Python.
func (r *Repo) pythonCLIs(best *bestProgram) {
	installed := r.consoleScripts()
	if len(installed) == 0 && best.surface != nil {
		return
	}
	files := r.scriptFiles(func(file string) bool { return path.Ext(file) == ".py" },
		[]string{"argparse", "import click", "from click", "rich_click", "asyncclick", "import typer", "from typer"},
		".command", ".group", ".add_command(", ".add_parser(", ".add_argument(", ".add_typer(")
	if len(files.importing) > 0 {
		r.offerEntries(best, installed, files)
	}
}

// consoleScripts lists the programs that Python's manifests install.
func (r *Repo) consoleScripts() (entries []scriptcli.Entry) {
	for _, manifest := range r.ownManifests(pythonManifests...) {
		for _, line := range r.scriptLines(manifest) {
			name, target, _ := strings.Cut(line, "=")
			target, _, _ = strings.Cut(target, "[") // extras
			module, member, ok := strings.Cut(target, ":")
			if !ok || len(strings.Fields(module)) != 1 { // a task runner's scripts are command lines
				continue
			}
			file, _ := r.Resolve(eval.Unit{Path: manifest, File: &ir.File{Lang: ir.Python}}, strings.TrimSpace(module))
			entries = withEntry(entries, scriptcli.Entry{Names: []string{strings.TrimSpace(name)}, Folder: path.Dir(manifest), File: file, Member: strings.TrimSpace(member)})
		}
	}
	return entries
}

// scriptLines lists a manifest's scripts, each as "name = module:function".
func (r *Repo) scriptLines(manifest string) (lines []string) {
	switch path.Ext(manifest) {
	case ".toml":
		return scriptTables(r.root(manifest))
	case ".cfg":
		text, _ := r.whole().Read(manifest)
		return consoleSection(string(text))
	}
	if s := r.summary(manifest); s != nil && s.code != nil {
		s.code.Walk(func(n *ir.Node) bool {
			isScripts := n.Op == ir.Pair && n.Kid(0).Text == "console_scripts"
			if !isScripts && n.Op != ir.Concat {
				return true
			}
			var text strings.Builder
			n.Walk(func(part *ir.Node) bool {
				if part.Op == ir.Str && isScripts {
					lines = append(lines, part.Text)
				} else if part.Op == ir.Str {
					text.WriteString(part.Text)
				}
				return true
			})
			lines = append(lines, consoleSection(text.String())...)
			return false
		})
	}
	return lines
}

// scriptTables lists the entries of [project.scripts], [tool.poetry.scripts] and their like.
func scriptTables(table *data.Node) (lines []string) {
	for _, member := range table.All() {
		if member.Kind == data.Map {
			lines = append(lines, scriptTables(member)...)
		} else if table.Key == "scripts" {
			lines = append(lines, member.Key+"="+member.Text)
		}
	}
	return lines
}

// consoleSection lists the lines under "console_scripts =" or "[console_scripts]" in an INI text.
func consoleSection(text string) (lines []string) {
	_, section, _ := strings.Cut(text, "console_scripts")
	for line := range strings.Lines(strings.TrimLeft(section, "]= \n")) {
		if line = strings.TrimSpace(line); !strings.Contains(line, ":") && !strings.HasPrefix(line, "#") {
			break
		}
		lines = append(lines, line)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "#") })
}
