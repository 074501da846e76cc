package eval

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// A function that keeps costing this many steps for nothing is no longer entered.
const (
	barrenSteps  = 1500
	barrenCalls  = 2
	maxRecursion = 8
)

// Call is a call whose callee and arguments have been evaluated.
type Call struct {
	Name     string // the last name in the callee's expression
	Path     string // the callee, if a library declares it
	Receiver Value  // nil for a plain function
	Func     *Func  // the callee, if the repo declares it
	Args     []Item
	Keywords *Object // the arguments that are passed by name, or nil
	Place    fact.Place
	Lang     ir.Lang
	Node     *ir.Node
}

// Arg returns an argument, or Nil if the call has fewer.
func (c *Call) Arg(i int) Value { return itemAt(c.Args, i) }

// Rest returns the arguments from the i'th on.
func (c *Call) Rest(i int) []Item {
	i = min(i, len(c.Args))
	if certain(c.Args[:i]) {
		return c.Args[i:]
	}
	return Elements(c.Arg(i))
}

type funcStats struct {
	called bool
	barren int
}

func (m *Machine) callExpr(s *scope, n *ir.Node) Value {
	target := n.Kid(0)
	call := Call{Name: target.Text, Place: s.place(n), Lang: s.lang(), Node: n}
	if target.Op != ir.Member {
		callee := m.eval(s, target)
		call.Args, call.Keywords = m.arguments(s, n.Kids[1:])
		return m.each(callee, func(callee Value) Value { return m.dispatch(s, callee, call) })
	}
	receiver := m.eval(s, target.Kid(0))
	call.Args, call.Keywords = m.arguments(s, n.Kids[1:])
	call.Place = s.place(target)
	return m.each(receiver, func(receiver Value) Value {
		call := call
		call.Receiver = receiver
		if call.Lang == ir.Python && IsDict(receiver) {
			return m.dispatch(s, Nil{}, call) // its keys are not its attributes
		}
		if o := AsObject(receiver); o != nil {
			if owner := m.owner(o, target.Text); owner.Kind != "" && owner.fields[target.Text] == nil {
				return m.dispatch(s, Nil{owner, target.Text}, call)
			}
		}
		return m.each(m.member(s, receiver, target.Text, target), func(callee Value) Value {
			return m.dispatch(s, callee, call)
		})
	})
}

func (m *Machine) dispatch(s *scope, callee Value, call Call) Value {
	switch callee := callee.(type) {
	case *Func:
		call.Func = callee
	case *Unknown:
		call.Path = callee.Path
		if callee.Path != "" && callee.Name != "" && call.Receiver == nil {
			call.Name = callee.Name // undoes `import { spawn as start }`
		}
	case Nil:
		if callee.owner != nil {
			call.Receiver, call.Name, call.Path = callee.owner, callee.member, callee.owner.Kind+"."+callee.member
		}
	case *Object:
		if method := m.method(callee, "__call__"); method != nil {
			call.Func, _ = method.(*Func)
		} else if call.Lang == ir.Python && callee.Kind != "" {
			call.Receiver, call.Path = callee, callee.Kind+".__call__"
		}
	case *Type:
		if callee.statics != nil {
			return m.construct(callee, &call)
		}
		return m.retyped(call.Arg(0), callee)
	}
	if v := m.model.Call(m, &call); v != nil {
		return v
	}
	if call.Func != nil {
		return m.inline(call.Func, &call)
	}
	if v := m.library(s, &call); v != nil {
		return v
	}
	return m.unfollowed(&call)
}

func (m *Machine) library(s *scope, call *Call) Value {
	switch call.Lang {
	case ir.Go:
		return m.goLibrary(s, call)
	case ir.Python:
		return m.pythonLibrary(s, call)
	}
	return m.scriptLibrary(call)
}

// unfollowed is the result of a call whose code cannot be seen.
func (m *Machine) unfollowed(call *Call) *Unknown {
	result := &Unknown{Place: call.Place, Param: call.Receiver != nil && FromParam(call.Receiver)}
	if call.Func != nil && call.Lang == ir.Go {
		m.escapeWithin(call.Receiver, call, maxEscapeDepth-1)
	}
	for _, arg := range call.All() {
		result.Param = result.Param || FromParam(arg.Value)
		if !readsOnly(call) {
			m.escape(arg.Value, call)
		}
	}
	return result
}

// Identity is a map key for a value that may be called later, or have its methods called. It is nil for any other.
func Identity(v Value) any {
	switch v.(type) {
	case *Func, *Unknown:
		return v
	}
	if o := AsObject(v); o != nil {
		return o
	}
	return nil
}

// Steps is the work done so far.
func (m *Machine) Steps() int { return m.steps }

// Apply calls a function value.
func (m *Machine) Apply(callee Value, args ...Value) Value {
	call := Call{Args: m.ListOf(args...).Items()}
	return m.each(callee, func(callee Value) Value {
		fn, ok := callee.(*Func)
		if !ok {
			return m.unfollowed(&call)
		}
		call.Place = fn.Place()
		return m.inline(fn, &call)
	})
}

func (m *Machine) inline(fn *Func, call *Call) Value {
	stats := m.stats[fn.node]
	if stats == nil {
		stats = &funcStats{}
		m.stats[fn.node] = stats
	}
	tracked := slices.ContainsFunc(call.All(), func(it Item) bool { return isTracked(it.Value) })
	if m.spent() || m.frame.depth >= m.limits.Depth || m.recursesInVain(fn, call.Args) || (stats.barren >= barrenCalls && !tracked) {
		return m.unfollowed(call)
	}
	stats.called = stats.called || m.Entry() != fn.node
	steps, progress := m.steps, m.progress
	result := m.invoke(fn, call.Args, &frame{parent: m.frame, keywords: call.Keywords, site: call.Place, depth: m.frame.depth + 1})
	if m.steps-steps > barrenSteps && m.progress == progress && !slices.ContainsFunc(Alternatives(m.nth(result, 0)), isInformative) {
		stats.barren++
	}
	return result
}

func isTracked(v Value) bool {
	o := AsObject(v)
	return o != nil && o.Data != nil
}

func isInformative(v Value) bool {
	switch v := v.(type) {
	case *Unknown, Nil, Bool, Number:
		return false
	case *Object:
		return !v.Open
	}
	return true
}

// recursesInVain allows a recursion only while it walks into known data.
func (m *Machine) recursesInVain(fn *Func, args []Item) bool {
	active := 0
	for f := m.frame; f != nil; f = f.parent {
		if f.fn == nil || f.fn.node != fn.node {
			continue
		}
		active++
		advances := f.fn.scope != fn.scope || (fn.this != nil && isInformative(fn.this) && !same(fn.this, f.fn.this))
		for i, arg := range args {
			advances = advances || (isInformative(arg.Value) && (i >= len(f.args) || !same(arg.Value, f.args[i].Value)))
		}
		if !advances || active >= maxRecursion {
			return true
		}
	}
	return false
}

// invoke runs a function's body in the given new frame.
func (m *Machine) invoke(fn *Func, args []Item, f *frame) Value {
	f.fn, f.args = fn, args
	m.frame = f
	depth := len(m.path)
	s := fn.scope.child()
	if s.lang() == ir.Python {
		m.bindByName(s, fn, args, f.keywords)
	} else {
		m.bindParameters(s, fn, &Call{Args: args})
	}
	ending := m.exec(s, fn.node.Kid(2))
	m.path = m.path[:depth]
	for _, exit := range f.exits {
		m.merge([][]write{exit, nil}, m.newArms(2))
	}
	m.frame = f.parent
	if ending < returns {
		f.results = append(f.results, Nil{})
	}
	if len(f.results) == 0 {
		return &Unknown{Place: f.site}
	}
	return m.Either(f.results...)
}

func (m *Machine) bindParameters(s *scope, fn *Func, call *Call) {
	if receiver := fn.node.Kid(3); receiver != nil {
		m.bind(s, receiver.Kid(0), m.asReceiver(s, fn.this, receiver.Kid(1)), true)
	}
	for i, param := range fn.node.Kid(0).Kids {
		if param.Text == "..." {
			m.bind(s, param.Kid(0), m.NewList(call.Rest(i)), true)
			continue
		}
		v := call.Arg(i)
		if s.lang() == ir.Go && param.Kid(1) != nil {
			v = m.typed(s, param.Kid(1), v)
		}
		m.bind(s, param, v, true)
	}
	if results := fn.node.Kid(1); results != nil {
		for _, result := range results.Kids {
			m.bind(s, result.Kid(0), m.zeroOf(s, result.Kid(1)), true)
		}
	}
}

// asReceiver takes the address of, or copies, a Go method's receiver as its declaration asks.
func (m *Machine) asReceiver(s *scope, this Value, typ *ir.Node) Value {
	if this == nil {
		return &Unknown{Name: "this", Param: true}
	}
	o := AsObject(this)
	pointer, isPointer := this.(Pointer)
	switch wantsPointer := typ != nil && typ.Op == ir.PointerTo; {
	case s.lang() != ir.Go || (o != nil && o.isMap):
		return this
	case o != nil && wantsPointer:
		return o
	case o != nil:
		return Struct{o}
	case isPointer && !wantsPointer:
		return pointer.cell.value
	case !isPointer && wantsPointer:
		if list, ok := this.(*List); ok {
			return list // assignThrough writes into the list itself
		}
		return Pointer{m.newCell(this)}
	}
	return this
}
