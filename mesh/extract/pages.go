package extract

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// A page is what a document or a data file yields by itself, whatever words are asked for. It is kept by content.
type page struct {
	Calls    []fact.Call
	Options  []fact.Option
	Requests []fact.Request
	Problems []fact.Problem
	// Unnamed are the snippets that hold a command and no program. They count only if they hold a word that is asked for.
	Unnamed []ir.Snippet
	As      fact.As
	// If it refers to another file, or one of its imports is of the repo, it is tied to the repo, and all the above is void.
	Refers  bool
	Imports []pageImport
}

type pageImport struct {
	Lang ir.Lang
	Spec string
}

// pages is a run's state concerning them.
type pages struct {
	mutex   sync.Mutex
	read    map[string]*page
	target  func() [sha256.Size]byte
	tied    []string
	unnamed []ir.Snippet
}

// notePage is safe for concurrent use.
func (run *usesRun) notePage(file string, text []byte) {
	summarize := summarizerFor(file, text)
	if summarize == nil {
		return
	}
	read := memo.Keep(run.store, func() []any {
		return []any{"page", file, sha256.Sum256(text), run.pages.target(), run.ServesAPI, run.isRecord(file)}
	}, func() *page { return run.readAlone(file, run.recallSummary(file, text, summarize)) })
	run.pages.mutex.Lock()
	defer run.pages.mutex.Unlock()
	run.pages.read[file] = read
}

func (run *usesRun) readAlone(file string, s *summary) *page {
	p := &page{As: s.as}
	repo := New(run.files, func() Files { return unreadable{run.whole(), p} })
	repo.summaries[file] = s
	alone := repo.newRun(Scope{Target: run.Target, ServesAPI: run.ServesAPI})
	alone.pass, alone.finder = lonePage, calls.New(unresolved{repo.loader, p}, run.Target)
	alone.document(file, s)
	alone.collect()
	p.Calls, p.Options, p.Requests, p.Unnamed = alone.Calls, alone.Options, alone.Requests, alone.pages.unnamed
	p.Problems = append(repo.problems([]string{file}), alone.Problems...)
	return p
}

// listed lets Files be embedded, which has a method of that name.
type listed = Files

// unreadable notes that a page refers to another file.
type unreadable struct {
	listed
	page *page
}

func (u unreadable) Read(string) ([]byte, error) {
	u.page.Refers = true
	return nil, fs.ErrNotExist
}

// unresolved notes what a page imports.
type unresolved struct {
	eval.Loader
	page *page
}

func (u unresolved) Resolve(from eval.Unit, spec string) (string, bool) {
	if imported := (pageImport{from.Lang, spec}); !slices.Contains(u.page.Imports, imported) {
		u.page.Imports = append(u.page.Imports, imported)
	}
	return "", false
}

// addPages takes in the pages that were noted. It adds to files those that must be read along with the code.
func (run *usesRun) addPages(files []string) []string {
	for _, file := range slices.Sorted(maps.Keys(run.pages.read)) {
		p := run.pages.read[file]
		isOwn := func(imported pageImport) bool {
			_, ok := run.Resolve(eval.Unit{Path: file, File: &ir.File{Lang: imported.Lang}}, imported.Spec)
			return ok
		}
		switch {
		case !p.Refers && !slices.ContainsFunc(p.Imports, isOwn):
			run.Calls, run.Options, run.Requests = append(run.Calls, p.Calls...), append(run.Options, p.Options...), append(run.Requests, p.Requests...)
			run.Problems = append(run.Problems, p.Problems...)
			if len(run.Words) > 0 {
				run.snippets(file, p.Unnamed, p.As)
			}
		case run.pass == pagesPass:
			run.pages.tied = append(run.pages.tied, file)
		case run.pass == wordsPass && run.leaveTied(file):
		case run.summary(file) != nil:
			files, run.calling[file] = append(files, file), true
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// holdsCommand looks for a top-level command as a word.
func (s *selector) holdsCommand(text []byte) bool {
	for word := range bytes.FieldsFuncSeq(text, partsWords) {
		if s.Commands[string(word)] != "" {
			return true
		}
	}
	return false
}

// partsWords reports whether a character lies between the words of a line or the elements of an argv.
func partsWords(r rune) bool {
	switch r {
	case '"', '\'', '`', ',', ';', '(', ')', '[', ']', '{', '}', '\\':
		return true
	}
	return r <= ' '
}
