package eval

import (
	"errors"
	"fmt"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Unit is a summary and the path of its file.
type Unit struct {
	Path string
	*ir.File
}

// Loader finds the files that make up a module: a Go package, or one script.
type Loader interface {
	// Resolve returns the key of the module that from imports as spec, if it is in the repo.
	Resolve(from Unit, spec string) (key string, ok bool)
	// Key returns the key of the module that a file belongs to.
	Key(path string) string
	Units(key string) []Unit
}

// Model gives meaning to the calls that matter to one kind of extraction.
type Model interface {
	// Call sees each call first. A non-nil result is the call's value.
	Call(m *Machine, c *Call) Value
	// Escape says that code which cannot be followed got hold of an object with Data or a Kind.
	Escape(o *Object, to *Call)
}

// Assumer is a Model that wants to know when a branch compares an unknown
// with literal words. It must call run.
type Assumer interface {
	Assume(condition *Unknown, run func())
}

// RecordWatcher is a Model that wants to see each object literal of a script.
type RecordWatcher interface {
	Record(o *Object, literal *ir.Node)
}

// Triager is a Model that can tell when an entry which ran out of steps had nothing for it anyway.
type Triager interface {
	Matters(entry *ir.Node) bool
}

// Limits bound the work for one entry point.
type Limits struct {
	Steps, Depth int
}

// Machine runs summaries for one Model. It is not safe for concurrent use.
type Machine struct {
	loader  Loader
	model   Model
	limits  Limits
	modules map[string]*Module

	frame     *frame
	steps     int
	deadline  int
	exhausted bool // a limit has cut the evaluation short
	skim      *skim
	progress  int
	branches  int32
	path      Guard

	epoch, mark int
	trail       []write
	loading     *[]*Cell // collects the cells made while a module loads
	entryEpoch  int      // zero while a whole program runs from its main

	stats   map[*ir.Node]*funcStats
	visited map[*ir.Node]bool
	pending []pendingCode
	// parked is what is pending in files whose turn has not come.
	parked   map[*fileScope][]pendingCode
	captured map[*fileScope]map[string]bool
}

type frame struct {
	parent   *frame
	fn       *Func
	args     []Item
	keywords *Object
	site     fact.Place
	depth    int
	results  []Value
	exits    [][]write // what paths that returned early had written
}

// New makes a machine.
func New(loader Loader, model Model, limits Limits) *Machine {
	return &Machine{
		loader: loader, model: model, limits: limits, deadline: limits.Steps, epoch: 1,
		modules: map[string]*Module{}, frame: &frame{},
		stats: map[*ir.Node]*funcStats{}, parked: map[*fileScope][]pendingCode{}, visited: map[*ir.Node]bool{}, captured: map[*fileScope]map[string]bool{},
	}
}

// Safely runs an entry point. Code that the machine fails on is an error, and leaves the machine usable.
func (m *Machine) Safely(run func()) (err error) {
	m.exhausted = false
	defer func() {
		if failure := recover(); failure != nil {
			m.frame, m.path, m.mark, m.trail, m.loading, m.entryEpoch, m.pending, m.skim = &frame{}, nil, 0, nil, nil, 0, nil, nil
			clear(m.parked)
			err = fmt.Errorf("meshcheck failed on this code, which is worth a bug report: %v", failure)
		}
	}()
	if run(); m.exhausted {
		return errors.New("the code does too much to be followed to its end")
	}
	return nil
}

// Progress tells the machine that the running code matters to the model.
func (m *Machine) Progress() { m.progress++ }

// Path is the guard under which the current code runs.
func (m *Machine) Path() Guard { return m.path }

// Entry is the function that the evaluation started from, or nil for a file's top level.
func (m *Machine) Entry() *ir.Node {
	f := m.frame
	for f.depth > 0 {
		f = f.parent
	}
	if f.fn == nil {
		return nil
	}
	return f.fn.node
}

// Chain lists the calls that lead from the entry to here, here last.
func (m *Machine) Chain(here fact.Place) []fact.Place {
	chain := make([]fact.Place, m.frame.depth+1)
	chain[m.frame.depth] = here
	for f := m.frame; f.depth > 0; f = f.parent {
		chain[f.depth-1] = f.site
	}
	return chain
}

// Follow evaluates a call of one of the repo's functions, for a model that wants to see inside it.
func (m *Machine) Follow(c *Call) Value { return m.inline(c.Func, c) }

// Receiver names the type of the method that is running, if any.
func (m *Machine) Receiver() string {
	if m.frame.fn != nil {
		if o := AsObject(m.frame.fn.this); o != nil {
			return o.TypeName()
		}
	}
	return ""
}

// Called reports whether other code has called the function.
func (m *Machine) Called(fn *ir.Node) bool {
	return m.stats[fn] != nil && m.stats[fn].called
}

func (m *Machine) spent() bool {
	if m.steps > m.deadline {
		m.exhausted = true
	}
	return m.steps > m.deadline || m.Skipping()
}
