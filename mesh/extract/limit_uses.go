package extract

import (
	"bytes"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/figures"
	"github.com/meshcheck/meshcheck/mesh/extract/openapi"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// limitSeeker finds the figures of documents, of copies of the API's description, and of constants.
type limitSeeker struct {
	*Repo
	findings
	constants eval.Constants
	subjects  limitSubjects
}

// limitSubjects holds the words of the API's limits, by their first letters.
type limitSubjects map[string]bool

func seekLimits(scope *Scope) *search {
	if len(scope.Declared.Symbols[contract.LimitKind]) == 0 {
		return nil
	}
	subjects, digest := termsOf(scope.Declared, func(d *Declared) limitSubjects {
		subjects := limitSubjects{}
		for _, symbol := range d.Symbols[contract.LimitKind] {
			if limit := symbol.(*contract.Limit); !limit.IsOfFlag() {
				if _, subject := contract.BoundsIn(limit.Name); len(subject) > 0 {
					subjects[contract.Stem(subject[0])] = true
				}
			}
		}
		return subjects
	})
	reads := func(file string) bool {
		// A control plane's constants are declarations.
		return isProse(file) || (len(subjects) > 0 && (isData(file) || (scope.Role != "control-plane" && isShipped(scope.Role, file))))
	}
	return &search{sweep: &sweep{key: []any{"limits", digest}, reads: reads, in: func(r *Repo, files []string) findings {
		s := &limitSeeker{Repo: r, constants: eval.NewConstants(r.loader), subjects: subjects}
		s.Problems = r.readWanted(files, s.wants, s.read)
		return s.findings
	}}}
}

func (s *limitSeeker) isSought(name string) bool {
	return slices.ContainsFunc(contract.Words(name), func(word string) bool { return s.subjects[contract.Stem(word)] })
}

func (s *limitSeeker) wants(file string, text []byte) bool {
	switch {
	case isProse(file):
		return true
	case isData(file):
		return isSpec(text)
	}
	return !bytes.HasPrefix(text, []byte("#!/")) && (assignsLimit(text, s.isSought) || s.describesLimit(text))
}

func (s *limitSeeker) describesLimit(text []byte) bool {
	if !containsAny(text, []string{"escri", "Usage", "help="}) {
		return false
	}
	for line := range strings.Lines(string(text)) {
		if figures.MayDescribe(line) && s.isSought(line) {
			return true
		}
	}
	return false
}

func (s *limitSeeker) read(file string, summary *summary) {
	switch {
	case summary.document != nil:
		s.Limits.Figures = append(s.Limits.Figures, figures.In(file, summary.document)...)
	case summary.code != nil:
		s.Limits.Figures = append(s.Limits.Figures, figures.InDescriptions(file, summary.code)...)
		for _, limit := range limitConstants(s.constants, file, summary.code, s.isSought) {
			bounds, _ := contract.BoundsIn(limit.Name)
			if bounds == fact.Maximum|fact.Default && !slices.Contains(contract.Words(limit.Name), "default") {
				continue // any client has a REQUEST_TIMEOUT of its own
			}
			s.add(&limit, limit.Max+limit.Min+limit.Default, fact.Figure{Place: limit.Place, As: fact.Used, Bounds: bounds, IsConstant: true})
		}
	case openapi.IsSpec(s.root(file)):
		for _, limit := range (openapi.Document{File: file, Load: s.root}).Limits() {
			for _, bound := range fact.AllBounds {
				if place, found := limit.Places[bound]; found {
					s.add(&limit.Limit, limit.Value(bound), fact.Figure{Place: place, As: fact.Documented, Bounds: bound, Holder: &limit.Type})
				}
			}
		}
	}
}

func (s *limitSeeker) add(limit *contract.Limit, value string, figure fact.Figure) {
	figure.Text, figure.Names, figure.Words = value, []string{limit.Name}, contract.Words(limit.Name)
	figure.Context = contract.Words(limit.Type + " " + limit.Resource + " " + strings.TrimSuffix(limit.Place.File, ".go"))
	if a, ok := amount.Parse(value); ok {
		a = a.In(amount.UnitNamed(limit.Unit))
		figure.Amount = &a
	}
	s.Limits.Figures = append(s.Limits.Figures, figure)
}
