package usage

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// holder is a declared wire type or lifecycle.
type holder[P contract.Symbol] struct {
	// id lacks a name.
	id      contract.ID
	name    contract.TypeName
	members []P
	byFold  map[string]P
	// resources are the nouns of those that carry it.
	resources  []string
	isComplete bool
	// number is its place among all of its kind.
	number int
}

// isNamedBy reports whether some nouns hold its resource, or its whole name.
func (h *holder[P]) isNamedBy(nouns []string) bool {
	lacks := func(noun string) bool { return !slices.Contains(nouns, noun) }
	return !lacks(h.resources[0]) || len(h.name.Nouns) > 0 && !slices.ContainsFunc(h.name.Nouns, lacks)
}

func (h *holder[P]) names() (names []string) {
	for _, member := range h.members {
		if !member.Base().Hidden {
			names = append(names, member.Base().Name)
		}
	}
	return names
}

// shared counts those of some folded names that it has.
func (h *holder[P]) shared(folds []string) (count int) {
	for _, fold := range folds {
		if _, found := h.byFold[fold]; found {
			count++
		}
	}
	return count
}

// holders indexes the declarations of one kind.
type holders[P contract.Symbol] struct {
	all                     []*holder[P]
	byName, byKey, byMember map[string][]*holder[P]
	// counts is for likest, so each user of the index needs a copy of this struct.
	counts []int
}

func holdersOf[P contract.Symbol](c *contract.Contract) holders[P] {
	hs := holders[P]{byName: map[string][]*holder[P]{}, byKey: map[string][]*holder[P]{}, byMember: map[string][]*holder[P]{}}
	byID := map[contract.ID]*holder[P]{}
	for _, symbol := range contract.All[P](&c.Symbols) {
		id := contract.IDOf(symbol)
		id.Name = ""
		h := byID[id]
		if h == nil {
			h = &holder[P]{id: id, name: contract.ParseTypeName(id.Type), byFold: map[string]P{}, isComplete: !c.MayHaveMore(id), number: len(hs.all)}
			h.resources = []string{contract.NounOf(symbol.Base().Resource)}
			byID[id], hs.all, hs.byName[id.Type] = h, append(hs.all, h), append(hs.byName[id.Type], h)
			if !strings.Contains(id.Type, " ") {
				hs.byKey[h.name.Key()] = append(hs.byKey[h.name.Key()], h)
			}
		}
		key := contract.Fold(symbol.Base().Name)
		if _, isRepeat := h.byFold[key]; !isRepeat {
			h.byFold[key], hs.byMember[key] = symbol, append(hs.byMember[key], h)
		}
		h.members = append(h.members, symbol)
	}
	return hs
}

// likest returns the holders that have the most of some folded names, and how many that is.
func (hs *holders[P]) likest(folds []string, keep func(h *holder[P], shared int) bool) (best []*holder[P], most int) {
	if hs.counts == nil {
		hs.counts = make([]int, len(hs.all))
	}
	for _, fold := range folds {
		for _, h := range hs.byMember[fold] {
			hs.counts[h.number]++
		}
	}
	for _, fold := range folds {
		for _, h := range hs.byMember[fold] {
			count := hs.counts[h.number]
			if hs.counts[h.number] = 0; count == 0 || count < most || !keep(h, count) {
				continue
			}
			if count > most {
				best, most = nil, count
			}
			best = append(best, h)
		}
	}
	return best, most
}

type (
	wireType  = holder[*contract.Field]
	lifecycle = holder[*contract.State]
)

// wireIndex holds the declared types and lifecycles.
type wireIndex struct {
	types      holders[*contract.Field]
	lifecycles holders[*contract.State]
	byBody     map[string][]*wireType
}

func newWireIndex(c *contract.Contract) wireIndex {
	x := wireIndex{holdersOf[*contract.Field](c), holdersOf[*contract.State](c), map[string][]*wireType{}}
	for _, t := range x.types.all {
		first := t.members[0]
		t.isComplete = t.isComplete && first.In != ""
		for _, resource := range first.OtherResources {
			t.resources = append(t.resources, contract.NounOf(resource))
		}
		for _, endpoint := range first.BodyOf {
			method, path, _ := strings.Cut(endpoint, " ")
			key := contract.Endpoint{Method: method, Path: path}.Key()
			x.byBody[key] = append(x.byBody[key], t)
		}
		// A server may leave the resource out of a name, as in createReq.
		if key := contract.ParseTypeName(first.Resource + "_" + first.Type).Key(); len(t.name.Nouns) == 0 && key != t.name.Key() {
			x.types.byKey[key] = append(x.types.byKey[key], t)
		}
		if key := contract.ParseTypeName(first.Alias).Key(); first.Alias != "" && key != t.name.Key() {
			x.types.byKey[key] = append(x.types.byKey[key], t)
		}
	}
	return x
}

// wireJudge resolves what one repo does with wire types and states.
type wireJudge struct {
	wireIndex
	contract *contract.Contract
	role     string
	folds    map[string]string
	judged   map[[2]any]bool
	// isPaired holds the shapes and enums that repeat a declaration.
	isPaired map[any]bool
	layers   []layer
	refs     []Ref
}

func init() { resolvers = append(resolvers, resolveWire) }

func newWireJudge(uses fact.Uses, c *contract.Contract) *wireJudge {
	return &wireJudge{wireIndex: contract.Index(c, newWireIndex), contract: c, role: uses.Role, folds: map[string]string{}, judged: map[[2]any]bool{}, isPaired: map[any]bool{}}
}

func resolveWire(uses fact.Uses, c *contract.Contract) []Ref {
	if len(uses.Wire.Shapes)+len(uses.Wire.Enums)+len(uses.Wire.Spots) == 0 {
		return nil
	}
	j := newWireJudge(uses, c)
	j.shapes(uses.Wire.Shapes)
	j.excuseFacades()
	j.enums(uses.Wire.Enums)
	j.spots(uses.Wire.Spots)
	return reconciled(j.refs)
}

func (j *wireJudge) fold(name string) string {
	fold, isKnown := j.folds[name]
	if !isKnown {
		fold = contract.Fold(name)
		j.folds[name] = fold
	}
	return fold
}

// reconciled lets a token that agrees with one declaration stand, and counts it once.
func reconciled(refs []Ref) []Ref {
	best := map[Token]Verdict{}
	for _, ref := range refs {
		if known, seen := best[ref.Token()]; !seen || ref.Verdict == Valid || (known != Valid && ref.Verdict == Unverified) {
			best[ref.Token()] = ref.Verdict
		}
	}
	type use struct {
		Token
		contract.ID
	}
	var kept []Ref
	counted, seen := map[Token]bool{}, map[use]bool{}
	for _, ref := range refs {
		token := ref.Token()
		if ref.Verdict == best[token] && !seen[use{token, ref.ID}] && (ref.Verdict == Valid || !counted[token] || ref.Symbol != nil && ref.Written != ref.ID.Name) {
			ref.Passing = ref.Passing || counted[token] && ref.Verdict == Valid
			kept, counted[token], seen[use{token, ref.ID}] = append(kept, ref), true, true
		}
	}
	return kept
}

func refTo(symbol contract.Symbol, written string, at fact.Place, as fact.As) Ref {
	return Ref{ID: contract.IDOf(symbol), Symbol: symbol, Written: written, Place: at, As: as}
}
