// Package calls finds where code runs a program or sends an HTTP request.
package calls

import (
	"fmt"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var limits = eval.Limits{Steps: 400_000, Depth: 12}

// Target is what to look for.
type Target struct {
	Programs []string
	// Commands maps each top-level command to the program that has it.
	Commands map[string]string
	// Resources are the first segments of the API's paths. With none, requests are not looked for.
	Resources map[string]bool
}

// Finder evaluates code and collects its calls and requests.
type Finder struct {
	target  Target
	machine *eval.Machine
	as      fact.As
	trust   fact.Trust

	calls    []found[fact.Call]
	requests []found[fact.Request]
	seen     map[string]bool
	// open holds the calls of the argv being read, by the place of the program's name.
	open    map[fact.Place]int
	nesting int
	relays  int
	spans   map[*ir.Node][2]int
}

type found[T any] struct {
	fact T
	// wrapper is the entry whose parameters reach the call, if any do.
	wrapper *ir.Node
}

// New makes a finder for one repo.
func New(loader eval.Loader, target Target) *Finder {
	f := &Finder{target: target, seen: map[string]bool{}, spans: map[*ir.Node][2]int{}}
	f.machine = eval.New(loader, f, limits)
	return f
}

// File evaluates every function of a source file. passesOn says that one of
// them hands its parameters to a call, so its importers are worth a look.
func (f *Finder) File(path string) (passesOn bool, err error) {
	f.as, f.trust = fact.Used, fact.Exact
	before := f.relays
	err = f.machine.Safely(func() { f.machine.RunFile(path, func(*ir.Node) bool { return true }) })
	return f.relays > before, err
}

// Snippet evaluates code that was lifted out of a file.
func (f *Finder) Snippet(unit eval.Unit, as fact.As, trust fact.Trust) error {
	f.as, f.trust = as, trust
	return f.machine.Safely(func() { f.machine.RunUnit(unit) })
}

// Results returns what was found, without repeats.
func (f *Finder) Results() (calls []fact.Call, requests []fact.Request) {
	for _, c := range f.calls {
		c.fact.Relay = c.wrapper != nil && f.machine.Called(c.wrapper)
		calls = append(calls, c.fact)
	}
	for _, r := range f.requests {
		r.fact.Relay = r.wrapper != nil && f.machine.Called(r.wrapper)
		if f.isNew(r.fact) {
			requests = append(requests, r.fact)
		}
	}
	return calls, requests
}

func (f *Finder) isNew(found any) bool {
	key := fmt.Sprintf("%#v", found)
	isNew := !f.seen[key]
	f.seen[key] = true
	return isNew
}

// Call implements eval.Model.
func (f *Finder) Call(m *eval.Machine, c *eval.Call) eval.Value {
	if c.Lang == ir.Shell {
		f.argv(c.Args, c)
		return nil
	}
	if len(f.target.Resources) > 0 && f.request(c) {
		return &eval.Unknown{Place: c.Place}
	}
	if c.Func == nil && len(f.target.Programs) > 0 {
		f.process(m, c)
	}
	return nil
}

// Escape implements eval.Model.
func (*Finder) Escape(*eval.Object, *eval.Call) {}

// wrapperOf returns the entry if any of the texts holds one of its parameters.
func (f *Finder) wrapperOf(texts ...*eval.Text) *ir.Node {
	f.machine.Progress()
	if !slices.ContainsFunc(texts, func(t *eval.Text) bool { return eval.FromParam(t) }) {
		return nil
	}
	f.relays++
	return f.machine.Entry()
}
