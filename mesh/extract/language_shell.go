package extract

import (
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

const shells = "bash zsh dash ksh sh"

func init() {
	register(&language{
		files: map[string]summarizer{".sh .bash .zsh": code(shell.Summarize)},
		lang:  ir.Shell, interpreters: shells, script: ".sh",
		syntax: ir.Commands, snippet: func(source *ir.Source) *ir.File { return shell.SummarizeSnippet(shell.WithoutTemplates(source)) },
		resolve: (*loader).resolveSourced,
	})
	register(&language{files: map[string]summarizer{
		"makefile gnumakefile .mk":             document(shell.Makefile, fact.Used),
		"dockerfile containerfile .dockerfile": document(shell.Dockerfile, fact.Used),
	}})
}

// resolveSourced takes whatever is computed in a path for one of the script's own folders.
func (l *loader) resolveSourced(from, spec string) (string, bool) {
	if computed := strings.LastIndex(spec, fact.Hole); computed >= 0 {
		spec = spec[computed+len(fact.Hole):]
	}
	return nearest(from, func(folder string) (string, bool) {
		file := path.Join(folder, spec)
		return file, l.whole().Has(file)
	})
}
