// Package calls finds where code runs a program or sends an HTTP request.
package calls

import (
	"reflect"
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
	// OnlyResources says that requests matter only if they are for the target's resources. A wrapper for
	// any other, or for any at all, then passes nothing on: whoever names a resource is evaluated anyway.
	OnlyResources bool

	target  Target
	machine *eval.Machine
	as      fact.As
	trust   fact.Trust

	calls    []found[fact.Call]
	requests []found[fact.Request]
	// seen lists the calls that have been kept, by the place of their last word.
	seen map[fact.Place][]fact.Call
	// open holds the calls of the argv being read, by the place of the program's name.
	open    map[fact.Place]int
	nesting int
	// doubtful is set while reading a call that may start no process. It counts only if it names a command.
	doubtful  bool
	tooLong   map[*ir.Node]bool // functions whose result alone is not worth their cost
	resources map[string]string // by path
	relays    int
	spans     map[*ir.Node][2]int
}

type found[T any] struct {
	fact T
	// wrapper is the entry whose parameters reach the call, if any do.
	wrapper *ir.Node
}

// New makes a finder for one repo.
func New(loader eval.Loader, target Target) *Finder {
	f := &Finder{target: target, seen: map[fact.Place][]fact.Call{}, resources: map[string]string{}, tooLong: map[*ir.Node]bool{}, spans: map[*ir.Node][2]int{}}
	f.machine = eval.New(loader, f, limits)
	return f
}

// File evaluates the given functions of a source file, or all if that is nil. passesOn says that one of
// them hands its parameters to a call, so its importers are worth a look.
func (f *Finder) File(path string, entries map[*ir.Node]bool) (passesOn bool, err error) {
	f.as, f.trust = fact.Used, fact.Exact
	before := f.relays
	err = f.machine.Safely(func() { f.machine.RunFile(path, func(fn *ir.Node) bool { return entries == nil || entries[fn] }) })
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
	kept := map[fact.Place][]fact.Request{}
	for _, r := range f.requests {
		r.fact.Relay = r.wrapper != nil && f.machine.Called(r.wrapper)
		if at := r.fact.Place; !slices.ContainsFunc(kept[at], func(other fact.Request) bool { return other.Path == r.fact.Path && reflect.DeepEqual(other, r.fact) }) {
			requests, kept[at] = append(requests, r.fact), append(kept[at], r.fact)
		}
	}
	return calls, requests
}

// AwaitsCallers reports whether a wrapper has been found that nothing has called so far.
func (f *Finder) AwaitsCallers() bool {
	awaits := func(wrapper *ir.Node) bool { return wrapper != nil && !f.machine.Called(wrapper) }
	return slices.ContainsFunc(f.calls, func(c found[fact.Call]) bool { return awaits(c.wrapper) }) ||
		slices.ContainsFunc(f.requests, func(r found[fact.Request]) bool { return awaits(r.wrapper) })
}

// isRepeat notes a call, and reports whether it had been noted before.
func (f *Finder) isRepeat(call found[fact.Call]) bool {
	c := call.fact
	at := c.Variants[0][len(c.Variants[0])-1].Place
	if slices.ContainsFunc(f.seen[at], func(other fact.Call) bool {
		return other.Place == c.Place && other.Program == c.Program && other.As == c.As && other.Trust == c.Trust &&
			slices.EqualFunc(other.Variants, c.Variants, slices.Equal)
	}) {
		return true
	}
	f.seen[at] = append(f.seen[at], c)
	return false
}

// Call implements eval.Model.
func (f *Finder) Call(m *eval.Machine, c *eval.Call) eval.Value {
	if c.Lang == ir.Shell {
		f.argv(c.Args, c)
		return nil
	}
	if m.Skipping() {
		return nil
	}
	m.RunCallbacks(c)
	if len(f.target.Resources) > 0 {
		if v := f.libraryClient(c); v != nil {
			return v
		}
		if v := f.goURL(c); v != nil {
			return v
		}
		sent := c
		if c.Lang == ir.Python {
			sent = f.asSent(c)
		}
		if sent != nil && f.request(sent, c) {
			return &eval.Unknown{Place: c.Place}
		}
	}
	if c.Func == nil && len(f.target.Programs) > 0 {
		return f.process(c)
	}
	if c.Func != nil {
		return f.follow(c)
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
