package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/extract/wire"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// seekWire finds the types and values that repeat those of the API, and then the asked names where they stand alone.
func seekWire(scope *Scope) *search {
	symbols := func() []contract.Symbol {
		return slices.Concat(scope.Declared.Symbols[contract.FieldKind], scope.Declared.Symbols[contract.StateKind])
	}
	if len(scope.Declared.Symbols[contract.FieldKind])+len(scope.Declared.Symbols[contract.StateKind]) == 0 {
		return nil
	}
	nouns, digest := termsOf(scope.Declared, func(*Declared) *wire.Nouns { return wire.NounsOf(symbols()) })
	sweepFor := func(asked []wire.Asked) *sweep {
		// The server's own code and descriptions are the declarations.
		reads := func(file string) bool { return !scope.ServesAPI || (!isProgram(file) && !isData(file)) }
		return &sweep{key: []any{"wire", digest, asked}, reads: reads, in: func(r *Repo, files []string) findings {
			return r.wireUses(files, wire.NewFinder(ownLoader{r.loader}, nouns, asked))
		}}
	}
	general := sweepFor(nil)
	if sieve := scope.Sieve; sieve != nil {
		general.finishKey, general.finish = sieve.Key, func(_ *Extractor, found *findings) {
			*found = findings{Uses: fact.Uses{Wire: sieve.Wire(fact.Uses{Role: scope.Role, Wire: found.Wire}), Problems: found.Problems}, Keys: found.Keys}
		}
	}
	return &search{sweep: general, isSpelled: !scope.AllTypes, then: func(e *Extractor, found *findings) {
		if asked := lazy.Get(&scope.Declared.terms, askedKey(strings.Join(scope.Mentioned, " ")), func() []wire.Asked { return wire.AskedOf(scope.Mentioned, symbols()) }); len(asked) > 0 {
			found.add(sweepFor(asked).over(e, mayAdd(scope.spellers(), found.Keys, asked)))
		}
	}}
}

type askedKey string

type fileKeys struct {
	File string
	Keys wire.Keys
}

// mayAdd leaves out the programs that the general sweep has read, and has seen no asked name in.
func mayAdd(files []string, read []fileKeys, asked []wire.Asked) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		at, isRead := slices.BinarySearchFunc(read, file, func(k fileKeys, file string) int { return strings.Compare(k.File, file) })
		return isRead && !read[at].Keys.MayHoldAny(asked)
	})
}

func (r *Repo) wireUses(files []string, finder *wire.Finder) (found findings) {
	var skims sync.Map
	wants := func(file string, text []byte) bool {
		if isData(file) && !isSpec(text) {
			return false
		}
		skimmed := finder.Skim(file, text, !isProgram(file))
		skims.Store(file, skimmed)
		return skimmed != nil
	}
	found.Problems = r.readWanted(files, wants, func(file string, s *summary) {
		stored, _ := skims.Load(file)
		switch skimmed := stored.(*wire.Skimmed); {
		case s.code != nil:
			found.Keys = append(found.Keys, fileKeys{file, finder.Code(eval.Unit{Path: file, File: s.code}, skimmed)})
		case s.document != nil:
			finder.Document(file, s.document, skimmed)
		case !skimmed.IsKnown && openapi.IsSpec(r.root(file)):
			finder.Description(openapi.Read(file, r.root, &contract.Surface{}))
		}
	})
	found.Wire = finder.Wire
	return found
}

// ownLoader follows no import out of the part of a repo that is being searched.
type ownLoader struct{ *loader }

func (l ownLoader) Resolve(from eval.Unit, spec string) (string, bool) {
	key, ok := l.loader.Resolve(from, spec)
	return key, ok && slices.ContainsFunc(l.filesOf(key), func(file string) bool { return l.repo.files.Has(file) && !onlyMentions(file) })
}
