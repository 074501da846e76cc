package extract

import (
	"bytes"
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

func declareErrors(r *Repo, owner Owner, into *contract.Surface) []fact.Problem {
	files, unread := r.candidates(r.ownFiles(func(file string) bool { return isGo(file) && isShipped(owner.Role, file) }), func(file string, text []byte) bool {
		return containsAny(text, []string{"Code", "code", "Status", "Err"}) && r.summarize(file, text) != nil
	})
	var units []eval.Unit
	for _, file := range files {
		units = append(units, eval.Unit{Path: file, File: r.summaries[file].code})
	}
	codes, spelled := errcodes.Served(units)
	served := len(codes)
	for _, document := range r.descriptions(owner.Known) {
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

type errorSeeker struct {
	*usesRun
	declared []string
}

func seekErrors(run *usesRun) seeker {
	s := &errorSeeker{run, slices.Clone(run.Names)}
	for _, e := range contract.All[*contract.Error](&run.Declared) {
		s.declared = append(s.declared, e.Name)
	}
	if s.declared == nil {
		return nil
	}
	slices.Sort(s.declared)
	s.declared = slices.Compact(s.declared)
	return s
}

func (s *errorSeeker) isDeclared(name string) bool {
	_, found := slices.BinarySearch(s.declared, name)
	return found
}

// wants looks for a declared code right after a quote, or in a document anywhere. A client may also compare with one that is misspelt.
func (s *errorSeeker) wants(file string, text []byte) bool {
	switch {
	case isData(file):
		return isSpec(text)
	case isProse(file):
		return containsAny(text, s.declared)
	case isGo(file) && s.Scope.Role == "control-plane":
		return false
	case containsAny(text, []string{".code ==", ".Code ==", ".code !=", ".Code !="}):
		return isProgram(file)
	}
	for rest := text; isProgram(file); {
		start := bytes.IndexAny(rest, `"'`) + 1
		if rest = rest[start:]; start == 0 {
			break
		}
		if end := bytes.IndexAny(rest, "\"' \n"); end > 0 && s.isDeclared(string(rest[:end])) {
			return true
		}
	}
	return false
}

func (s *errorSeeker) read(file string, summary *summary) {
	switch {
	case summary.code != nil:
		s.Errors.Lists = append(s.Errors.Lists, errcodes.InCode(file, summary.code)...)
	case summary.document != nil:
		s.Errors.Lists = append(s.Errors.Lists, errcodes.InDocument(file, summary.document, s.isDeclared)...)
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

// finish doubts each unknown code that the repo's code spells anywhere else, since a client makes errors of its own.
func (s *errorSeeker) finish() {
	expected := map[string]int{}
	for _, code := range slices.Concat(s.Errors.Lists...) {
		if code.Trust == fact.Exact && !s.isDeclared(code.Name) {
			expected[code.Name] += map[fact.As]int{fact.Used: 1}[code.As]
		}
	}
	if len(expected) == 0 {
		return
	}
	var mutex sync.Mutex
	s.files.Scan(s.ownFiles(isProgram), func(_ string, text []byte, _ error) {
		mutex.Lock()
		defer mutex.Unlock()
		for name := range expected {
			expected[name] -= bytes.Count(text, []byte(`"`+name+`"`)) + bytes.Count(text, []byte("'"+name+"'"))
		}
	})
	for _, list := range s.Errors.Lists {
		for i := range list {
			if expected[list[i].Name] < 0 {
				list[i].Trust = max(list[i].Trust, fact.Loose)
			}
		}
	}
}
