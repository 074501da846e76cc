package extract

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/errcodes"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.ErrorKind}, declare: declareErrors, seek: seekErrors})
}

func declareErrors(e *Extractor, owner Owner) (*contract.Surface, []fact.Problem) {
	internal := internalPlaces(owner.Known)
	return declaredBy(e, func(r *Repo, into *contract.Surface) []fact.Problem { return r.errorCodes(owner.Role, internal, into) }, "errors", owner.Role, internal)
}

func (r *Repo) errorCodes(role string, internal []fact.Place, into *contract.Surface) []fact.Problem {
	files, unread := r.candidates(r.ownFiles(func(file string) bool { return isGo(file) && isShipped(role, file) }), func(file string, text []byte) bool {
		return containsAny(text, []string{"Code", "code", "Status", "Err"}) && r.summarize(file, text) != nil
	})
	var units []eval.Unit
	for _, file := range files {
		units = append(units, eval.Unit{Path: file, File: r.summaries[file].code})
	}
	codes, spelled := errcodes.Served(units)
	served := len(codes)
	for _, document := range r.descriptions(internal) {
		described := document.Errors()
		// Where the code spells most of what is described, the rest is what the description failed to drop.
		kept := slices.DeleteFunc(slices.Clone(described), func(e contract.Error) bool { return !spelled[e.Name] })
		if served == 0 || 2*len(kept) < len(described) {
			kept = described
		}
		for _, e := range kept {
			// The handlers know the status best.
			if !slices.ContainsFunc(codes[:served], func(known contract.Error) bool { return known.Name == e.Name && known.Statuses != nil }) {
				for _, status := range e.Statuses {
					codes.Add(e, status)
				}
			}
			codes.Add(e, 0)
		}
	}
	for i := range codes {
		codes[i].Spelled = spelled
	}
	into.Errors = codes
	return append(unread, r.problems(files)...)
}

// errorNames are the sorted codes that are sought.
type errorNames []string

func (names errorNames) has(name string) bool {
	_, found := slices.BinarySearch(names, name)
	return found
}

func seekErrors(scope *Scope) *search {
	declared, digest := termsOf(scope.Declared, func(d *Declared) (names errorNames) {
		for _, symbol := range d.Symbols[contract.ErrorKind] {
			names = append(names, symbol.Base().Name)
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
	planned := &search{isSpelled: true, then: func(e *Extractor, found *findings) {
		if asked := slices.DeleteFunc(slices.Clone(scope.Names), declared.has); len(asked) > 0 {
			all := errorNames(slices.Compact(slices.Sorted(slices.Values(slices.Concat(declared, asked)))))
			found.Errors.Lists = slices.DeleteFunc(found.Errors.Lists, func(list []fact.ErrorCode) bool {
				return len(list) == 0 || slices.Contains(scope.spellers(), list[0].Place.File)
			})
			found.add(all.sweep(scope.Role, digest, asked).over(e, scope.spellers()))
		}
		declared.doubtOwn(e, found.Errors.Lists)
	}}
	if len(declared) > 0 {
		planned.sweep = declared.sweep(scope.Role, digest)
	}
	return planned
}

func (names errorNames) sweep(role string, key ...any) *sweep {
	reads := func(file string) bool {
		return isData(file) || isProse(file) || (isProgram(file) && (!isGo(file) || role != "control-plane"))
	}
	return &sweep{key: []any{"errors", key}, reads: reads, in: func(r *Repo, files []string) findings {
		s := &errorSeeker{Repo: r, declared: names}
		s.Problems = r.readWanted(files, s.wants, s.read)
		return s.findings
	}}
}

type errorSeeker struct {
	*Repo
	findings
	declared errorNames
}

// wants looks for a declared code right after a quote, or in a document anywhere. A client may also compare with one that is misspelt.
func (s *errorSeeker) wants(file string, text []byte) bool {
	switch {
	case isData(file):
		return isSpec(text)
	case isProse(file):
		return containsAny(text, s.declared)
	case containsAny(text, []string{".code ==", ".Code ==", ".code !=", ".Code !="}):
		return true
	}
	for rest := text; ; {
		start := bytes.IndexAny(rest, `"'`) + 1
		if rest = rest[start:]; start == 0 {
			return false
		}
		if end := bytes.IndexAny(rest, "\"' \n"); end > 0 && s.declared.has(string(rest[:end])) {
			return true
		}
	}
}

func (s *errorSeeker) read(file string, summary *summary) {
	switch {
	case summary.code != nil:
		s.Errors.Lists = append(s.Errors.Lists, errcodes.InCode(file, summary.code)...)
	case summary.document != nil:
		s.Errors.Lists = append(s.Errors.Lists, errcodes.InDocument(file, summary.document, s.declared.has)...)
	case openapi.IsSpec(s.root(file)):
		for _, e := range (openapi.Document{File: file, Load: s.root}).Errors() {
			code := fact.ErrorCode{Name: e.Name, Place: e.Place, As: fact.Documented, Trust: fact.Loose}
			if len(e.Statuses) == 1 {
				code.Status = e.Statuses[0]
			}
			s.Errors.Lists = append(s.Errors.Lists, []fact.ErrorCode{code})
		}
	}
}

// doubtOwn doubts each unknown code that the repo's code spells anywhere else, since a client makes errors of its own.
func (names errorNames) doubtOwn(e *Extractor, lists [][]fact.ErrorCode) {
	expected := map[string]int{}
	for _, code := range slices.Concat(lists...) {
		if code.Trust == fact.Exact && !names.has(code.Name) {
			expected[code.Name] += map[fact.As]int{fact.Used: 1}[code.As]
		}
	}
	if len(expected) == 0 {
		return
	}
	unknown := slices.Sorted(maps.Keys(expected))
	quoted := recall(e, func(r *Repo) map[string]int { return r.countQuoted(unknown) }, "quoted", unknown)
	for _, list := range lists {
		for i, code := range list {
			if quoted[code.Name] > expected[code.Name] {
				list[i].Trust = max(code.Trust, fact.Loose)
			}
		}
	}
}

func (r *Repo) countQuoted(names []string) map[string]int {
	var mutex sync.Mutex
	counts := map[string]int{}
	r.files.Scan(r.ownHolders(names, isProgram), func(_ string, text []byte, _ error) {
		mutex.Lock()
		defer mutex.Unlock()
		for _, name := range names {
			counts[name] += bytes.Count(text, []byte(`"`+name+`"`)) + bytes.Count(text, []byte("'"+name+"'"))
		}
	})
	return counts
}
