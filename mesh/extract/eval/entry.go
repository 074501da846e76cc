package eval

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// pendingCode was seen but not run: a callback, or an arm that a constant switched off.
type pendingCode struct {
	fn    *Func
	arm   *ir.Node
	rest  []*ir.Node // the statements after arm, if it was skipped by an early exit
	scope *scope
}

// RunMain runs a Go program as it starts: each package's variables and init
// functions, imports first, then main. It returns the files that took part.
func (m *Machine) RunMain(path string) []Unit {
	m.deadline = m.steps + m.limits.Steps
	var units []Unit
	started := map[*Module]bool{}
	var start func(*Module)
	start = func(mod *Module) {
		if started[mod] {
			return
		}
		started[mod] = true
		for _, file := range mod.files {
			units = append(units, file.unit)
			for _, imp := range file.unit.Imports {
				if imported, ok := m.load(file, imp.From).(*Module); ok {
					start(imported)
				}
			}
		}
		m.initialize(mod)
	}
	mod := m.module(m.loader.Key(path))
	start(mod)
	if cell := m.declared(mod, "main"); cell != nil {
		if main, ok := cell.value.(*Func); ok {
			m.invoke(main, nil, &frame{parent: m.frame})
		}
	}
	return units
}

func (m *Machine) initialize(mod *Module) {
	for _, file := range mod.files {
		for _, decl := range file.unit.Decls {
			if value := decl.Kid(1); decl.Op != ir.Define || value == nil || value.Op != ir.Call {
				continue
			}
			// Other variables wait for their first use; a call may register something.
			if name := declaredNames(decl)[0]; name == "_" {
				m.exec(file.top, decl)
			} else {
				m.declared(mod, name)
			}
		}
	}
	for _, file := range mod.files {
		for _, init := range file.unit.Inits {
			m.invoke(&Func{node: init, scope: file.top}, nil, &frame{parent: m.frame})
		}
	}
}

// RunFile runs a file's top level, then each function of it that wanted
// accepts, with unknown arguments.
func (m *Machine) RunFile(path string, wanted func(fn *ir.Node) bool) {
	m.deadline = m.steps + m.limits.Steps
	mod := m.module(m.loader.Key(path))
	for _, file := range mod.files {
		if file.unit.Path == path {
			m.runFunctions(file, wanted)
		}
	}
}

// RunUnit is RunFile for code that is no file of its own.
func (m *Machine) RunUnit(unit Unit) {
	m.deadline = m.steps + m.limits.Steps
	mod := newModule([]Unit{unit})
	m.runTopLevel(mod)
	m.runFunctions(mod.files[0], func(*ir.Node) bool { return true })
}

// RunInline runs code that the current call hands to an interpreter. Its
// variable of each name in holes has that value.
func (m *Machine) RunInline(unit Unit, holes map[string]Value) {
	if m.spent() {
		return
	}
	s := newModule([]Unit{unit}).files[0].top.child()
	for name, v := range holes {
		m.define(s, name, v)
	}
	m.isolated(func() { m.statements(s, unit.Body) })
}

// isolated runs code whose writes and exits do not reach its surroundings.
func (m *Machine) isolated(do func()) {
	results, exits := m.frame.results, m.frame.exits
	m.undoing(do)
	m.frame.results, m.frame.exits = results, exits
}

func (m *Machine) runFunctions(file *fileScope, wanted func(*ir.Node) bool) {
	for _, decl := range slices.Concat(file.unit.Decls, file.unit.Inits) {
		switch decl.Op {
		case ir.Func:
			m.pending = append(m.pending, pendingCode{fn: &Func{node: decl, scope: file.top}})
		case ir.Method:
			method := &Func{node: decl.Kid(0), scope: file.top}
			if wanted(method.node) {
				method.this = m.unknownOf(file.top, method.node.Kid(3).Kid(1), &Unknown{Param: true})
				m.pending = append(m.pending, pendingCode{fn: method})
			}
		case ir.Define:
			m.declared(file.module, declaredNames(decl)[0])
		}
	}
	m.pending = append(m.parked[file], m.pending...)
	delete(m.parked, file)
	for len(m.pending) > 0 {
		queue := m.pending
		m.pending = nil
		for _, code := range queue {
			if home := code.home().file; home == file {
				m.runPending(code, wanted)
			} else {
				m.parked[home] = append(m.parked[home], code)
			}
		}
	}
}

func (p pendingCode) home() *scope {
	if p.fn != nil {
		return p.fn.scope
	}
	return p.scope
}

// runPending runs code as an entry of its own, and the callbacks that it leaves behind.
func (m *Machine) runPending(code pendingCode, wanted func(*ir.Node) bool) {
	node := code.arm
	if code.fn != nil {
		node = code.fn.node
	}
	// A shell function takes its meaning from globals, so its real callers say the most.
	if m.visited[node] || !wanted(node) || (code.home().lang() == ir.Shell && m.Called(node)) {
		return
	}
	m.visited[node] = true
	outer, entry, before := m.frame, m.entryEpoch, m.pending
	m.deadline, m.pending = m.steps+m.limits.Steps, nil
	exhausted, progress := m.exhausted, m.progress
	m.undoing(func() {
		if code.fn != nil {
			this := m.entryReceiver(code.fn)
			m.epoch++
			m.entryEpoch = m.epoch
			m.invoke(this, m.entryArguments(this), &frame{parent: outer, keywords: m.entryKeywords(this)})
		} else {
			m.frame = &frame{parent: outer}
			m.statements(code.scope, append([]*ir.Node{code.arm}, code.rest...))
		}
		if triager, ok := m.model.(Triager); ok && m.exhausted && m.progress == progress && code.fn != nil && !triager.Matters(node) {
			m.exhausted = exhausted
		}
		for i := 0; i < len(m.pending); i++ { // it grows when a callback loads a module
			inner := m.pending[i]
			if home := inner.home(); home.parent == nil || (home.file != code.home().file && home.lang() != ir.Shell) {
				before = append(before, inner) // a module was loaded on the way
			} else if inner.home().file == code.home().file {
				m.runPending(inner, wanted)
			}
		}
	})
	m.frame, m.entryEpoch, m.pending = outer, entry, before
}

// entryReceiver gives a class's method an instance made from unknown arguments.
func (m *Machine) entryReceiver(fn *Func) *Func {
	if class, ok := fn.this.(*Type); ok && (fn.node.Kid(3) != nil && class.methods[fn.node.Text] != nil || class.order != nil && !fn.takesClass()) {
		return fn.boundTo(m.anyInstance(class))
	}
	return fn
}

func (m *Machine) entryArguments(fn *Func) []Item {
	if fn.scope.lang() == ir.Python {
		return m.entryPositionals(fn)
	}
	params := fn.node.Kid(0).Kids
	args := make([]Item, len(params))
	for i, param := range params {
		u := &Unknown{Place: fn.scope.place(param), Param: true}
		if pattern := param.Kid(0); pattern != nil && pattern.Op == ir.Name {
			u.Name = pattern.Text
		}
		if param.Text == "..." {
			args[i] = Item{Value: u, Spread: true}
		} else {
			args[i].Value = m.unknownOf(fn.scope, param.Kid(1), u)
		}
	}
	return args
}

// postpone remembers code for runPending. What a callee leaves behind is
// skipped: that callee has its own turn as an entry.
func (m *Machine) postpone(code pendingCode) {
	if m.keepsSkipped(code.home()) {
		m.pending = append(m.pending, code)
	}
}

func (m *Machine) keepsSkipped(s *scope) bool { return m.frame.depth == 0 || s.lang() == ir.Shell }

// RunCallbacks runs the closures that a callee hands to a library, as in
// `new Promise(() => spawn(args))`. Only here do they know the caller's arguments.
func (m *Machine) RunCallbacks(c *Call) {
	if m.frame.depth == 0 || c.Func != nil || slices.Contains(iterators, c.Name) || onlyHolds(c) {
		return
	}
	for _, arg := range c.Args {
		if fn, ok := arg.Value.(*Func); ok && fn.scope.parent != nil {
			m.isolated(func() { m.inline(fn, &Call{Args: Elements(&Unknown{}), Place: c.Place}) })
		}
	}
}

// RunConstructors calls each function of a Go file that nothing has called, and shows what it returns.
func (m *Machine) RunConstructors(path string, returned func(Value)) {
	mod := m.module(m.loader.Key(path))
	for _, file := range mod.files {
		for _, decl := range file.unit.Decls {
			if file.unit.Path != path || decl.Op != ir.Define {
				continue
			}
			v := m.declared(mod, declaredNames(decl)[0]).value
			if fn, ok := v.(*Func); ok && !m.Called(fn.node) {
				v = m.nth(m.invoke(fn, m.entryArguments(fn), &frame{parent: m.frame}), 0)
			}
			for _, alt := range Alternatives(v) {
				returned(alt)
			}
		}
	}
}
