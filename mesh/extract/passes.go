package extract

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// A pass is a part of a search for uses, whose result is kept by itself.
type pass uint8

const (
	// wholeSearch is not split.
	wholeSearch pass = iota
	// pagesPass and codePass read what names a program or a resource. They do not depend on the words, so they serve every query.
	pagesPass
	codePass
	// wordsPass reads what holds the words.
	wordsPass
	// lonePage reads one page, apart from its repo.
	lonePage
)

// passed is the result of a pass.
type passed struct {
	fact.Uses
	Progress progress
	// Tied are the pages whose snippets that name a program were left to a pass over the code.
	Tied []string
}

// usesOfWords splits a search so that a new name, or an edit, repeats little of it.
func (e *Extractor) usesOfWords(scope Scope) fact.Uses {
	general := scope
	general.Words, general.Mentioned, general.Fields, general.Only, general.Paths = nil, nil, nil, nil, nil
	own := newSelector(scope)
	holders := holdersOf(e.repo.Own,
		slices.Concat(own.programs, slices.Sorted(maps.Keys(scope.Resources))), slices.Concat(scope.Words, scope.Mentioned), own.fields)
	if scope.IsStranger = len(holders[1]) > 0 && e.isStranger(scope); !scope.IsStranger {
		scope.Paths = nil
	}
	code, pages := splitPrograms(holders[0])
	worded := slices.Concat(holders[1], slices.DeleteFunc(slices.Clone(holders[2]), func(file string) bool { return !isProgram(file) }))
	if scope.Only != nil {
		worded, pages = append(worded, narrowed(e.repo.Own, pages, scope.Only)...), nil
		if len(code) > 0 && !maySpell(e.repo.Whole(), scope.Only) {
			code = nil
		}
	}
	ofPages := e.pass(pagesPass, general, pages, progress{})
	ofCode := e.pass(codePass, general, append(code, ofPages.Tied...), progress{})
	ofWords := e.pass(wordsPass, scope, worded, ofCode.Progress)
	var ofTied fact.Uses
	for _, page := range ofWords.Tied {
		if !slices.Contains(ofPages.Tied, page) { // each by itself, so that it serves the next flag too
			ofTied = joined(ofTied, e.pass(codePass, general, []string{page}, progress{}).Uses)
		}
	}
	all := joined(joined(joined(ofCode.Uses, ofPages.Uses), ofTied), ofWords.Uses)
	all.Repo, all.Role = scope.Repo, scope.Role
	return all
}

func splitPrograms(files []string) (programs, others []string) {
	for _, file := range files {
		if isProgram(file) {
			programs = append(programs, file)
		} else {
			others = append(others, file)
		}
	}
	return programs, others
}

// maySpell reports whether any program has the first word of one of the names, from which it might put that name together.
func maySpell(tree *source.Tree, names []string) bool {
	var starts []string
	for _, name := range names {
		starts = append(starts, append(contract.Words(name), "")[0])
	}
	programs := slices.DeleteFunc(narrowed(tree, tree.Files(), starts), func(file string) bool { return !isProgram(file) || isForeign(file) })
	return anyFile(tree, programs, func(text []byte) bool {
		return slices.ContainsFunc(starts, func(word string) bool { return len(word) < 2 || startsWord(text, word) })
	})
}

// startsWord looks for a word in lower case, title case or capitals, other than at the end of another.
func startsWord(text []byte, word string) bool {
	for at := 0; ; at++ {
		found := bytes.Index(text[at:], []byte(word))
		if found < 0 {
			return containsAny(text, []string{strings.ToUpper(word[:1]) + word[1:], strings.ToUpper(word)})
		}
		if at += found; at == 0 || !isLetter(text[at-1]) {
			return true
		}
	}
}

func (e *Extractor) pass(which pass, scope Scope, files []string, earlier progress) passed {
	if len(files) == 0 {
		return passed{}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	return recall(e, func(r *Repo) passed {
		run := r.newRun(scope)
		run.pass, run.earlier, r.isForOneName = which, earlier, which == wordsPass
		run.finder.OnlyResources, run.isNarrow = true, which == codePass
		result := passed{Uses: run.over(files), Tied: run.pages.tied}
		if which == codePass {
			result.Progress = run.progress
			result.Progress.Modules, result.Progress.Names = run.modulesOf(slices.Sorted(maps.Keys(run.progress.Done)))
		}
		return result
	}, "pass", which, scope, files, earlier)
}

// isOfPass weeds out what only seemed to the index to hold a word, so that the index changes no answer.
func (run *usesRun) isOfPass(file string, text []byte) bool {
	return run.pass != wordsPass || containsAny(text, run.Words) || containsAny(text, run.Mentioned) || (run.Only != nil && !isProgram(file))
}

// needsSummary reports whether a file that may hold a use is to be parsed. A page is taken in here instead.
func (run *usesRun) needsSummary(file string, text []byte) bool {
	if run.pass == wholeSearch {
		return true
	}
	if run.isAnotherTools(file, text) {
		return false
	}
	l := languageOf(readAs(file), text)
	if l != nil && l.lang != 0 {
		return run.pass != wordsPass || run.mayLead(l.lang, file, text)
	}
	// Without a program, the words are those of paths, and a path names its resource.
	if len(run.Programs) > 0 || run.namesTarget(text) {
		run.notePage(file, text)
	}
	return false
}
