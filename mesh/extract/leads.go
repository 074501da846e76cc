package extract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Most code that holds a word of a query is about something else. With no program or resource named in it, it leads to a use only if
//   - it is near the code that names one: in the same module, importing it, or importing what was not searched;
//   - it spells an argv, with the word as an element that is a flag or stands beside a command; or
//   - it has the word in a constant, or gives it as a flag, to code of those two sorts.

// mayLead judges by a program's bytes.
func (run *usesRun) mayLead(lang ir.Lang, file string, text []byte) bool {
	return run.isAlwaysRun(lang, text) || run.mayBeNear(file, text) || run.isPart() || (len(run.Commands)+len(run.earlier.Modules) > 0 && run.quotesWord(text))
}

// isAlwaysRun takes in any shell script, where no word needs quotes.
func (run *usesRun) isAlwaysRun(lang ir.Lang, text []byte) bool {
	return (lang == ir.Shell && len(run.Programs) > 0) || run.namesTarget(text)
}

// isPart reports whether imports may lead out of the files that are searched, to code that no pass has seen.
func (run *usesRun) isPart() bool { return run.whole() != run.files }

func (run *usesRun) mayBeNear(file string, text []byte) bool {
	return run.earlier.Modules[run.Key(file)] || spellsImport(file, text, run.earlier.Names)
}

func (run *usesRun) isNear(file string) bool {
	if len(run.earlier.Modules) > 0 && (run.earlier.Modules[run.Key(file)] || run.mayImport(file, run.earlier.Modules, run.earlier.Names)) {
		return true
	}
	return run.isPart() && slices.ContainsFunc(run.imports(eval.Unit{Path: file, File: run.summaries[file].code}), func(key string) bool {
		return !slices.ContainsFunc(run.filesOf(key), run.files.Has)
	})
}

const quotes = "\"'`"

// quotesWord looks for a word at the start of a string.
func (s *selector) quotesWord(text []byte) bool {
	return slices.ContainsFunc(s.Words, func(word string) bool {
		for rest := text; ; {
			before, after, found := bytes.Cut(rest, []byte(word))
			if !found {
				return false
			}
			if len(before) > 0 && len(after) > 0 && strings.IndexByte(quotes, before[len(before)-1]) >= 0 && strings.IndexByte(quotes+"=", after[0]) >= 0 {
				return true
			}
			rest = after
		}
	})
}

// quotesAnyCommand looks for a string that is a top-level command.
func (s *selector) quotesAnyCommand(text []byte) bool {
	for part := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
		if s.Commands[string(part)] != "" {
			return true
		}
	}
	return false
}

// withLeads narrows the programs of the pass over words to those that may lead to a use, and adds those that use their constants.
func (run *usesRun) withLeads(programs []string) []string {
	if run.pass != wordsPass {
		return programs
	}
	var leads, constants []string
	for _, file := range programs {
		code := run.summaries[file].code
		if run.hasConstant(code) || code.Any(run.isFlag) {
			constants = append(constants, file)
		}
		text, _ := run.whole().Read(file)
		if run.isAlwaysRun(code.Lang, text) || run.isNear(file) || run.narrowToArgvs(file, run.isWord) {
			leads = append(leads, file)
		}
	}
	for _, file := range run.importersAmong(constants, func(file string, text []byte) bool {
		return !run.earlier.Done[file] && !slices.Contains(leads, file) && (run.mayBeNear(file, text) || run.isPart() || run.quotesAnyCommand(text))
	}) {
		if run.isNear(file) || run.narrowToArgvs(file, func(*ir.Node) bool { return true }) {
			leads = append(leads, file)
		}
	}
	return leads
}

// isWord reports whether a node is a word of the query as an element of an argv or a path.
func (s *selector) isWord(n *ir.Node) bool {
	name, _, _ := strings.Cut(n.Text, "=")
	return n.Op == ir.Str && slices.Contains(s.Words, name)
}

func (s *selector) isFlag(n *ir.Node) bool { return strings.HasPrefix(n.Text, "-") && s.isWord(n) }

func (s *selector) hasConstant(code *ir.File) (found bool) {
	code.Walk(func(n *ir.Node) bool {
		found = found || s.isWord(n)
		return !found && n.Op != ir.Func
	})
	return found
}
