package eval

import (
	"path"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// Module is a Go package or one script.
type Module struct {
	files    []*fileScope
	vars     map[string]*Cell
	lazy     map[string][]lazyDecl // several where build tags choose one
	methods  map[string][]*Func    // by the name of the receiver's type
	assigned map[string]bool
	// forgotten says that some of its code was skipped.
	forgotten bool
}

type fileScope struct {
	unit    Unit
	module  *Module
	top     *scope
	imports map[string]*Cell
}

type lazyDecl struct {
	node *ir.Node
	file *fileScope
}

// declare returns the cell of a top-level name, making it if need be.
func (mod *Module) declare(m *Machine, name string) *Cell {
	if mod.vars[name] == nil {
		mod.vars[name] = m.newCell(&Unknown{Name: name})
		mod.vars[name].birth = 0
	}
	return mod.vars[name]
}

// assigns reports whether a function of the module changes a variable or member of that name.
func (mod *Module) assigns(name string) bool {
	if mod.assigned == nil {
		mod.assigned = map[string]bool{}
		for _, file := range mod.files {
			file.unit.Walk(func(n *ir.Node) bool {
				if n.Op == ir.Func && n.Text != "constructor" && n.Text != initializer {
					noteAssigned(n, mod.assigned)
					return false
				}
				return true
			})
		}
	}
	return mod.assigned[name]
}

func noteAssigned(code *ir.Node, names map[string]bool) {
	code.Walk(func(n *ir.Node) bool {
		switch target := n.Kid(0); {
		case target == nil || n.Text == ir.Local:
		case n.Op == ir.Assign && target.Op == ir.List:
			for _, element := range target.Kids {
				if element != nil {
					names[element.Text] = true
				}
			}
		case n.Op == ir.Assign, n.Op == ir.Unary && n.Text == "&":
			names[target.Text] = true
		case n.Op == ir.Call && target.Op == ir.Member && (target.Text == "push" || target.Text == "append" || target.Text == "extend"):
			names[target.Kid(0).Text] = true
		}
		return true
	})
}

// module loads a module, and runs its top level, the first time it is asked for.
func (m *Machine) module(key string) *Module {
	if m.modules[key] == nil {
		m.modules[key] = newModule(m.loader.Units(key))
		m.runTopLevel(m.modules[key])
	}
	return m.modules[key]
}

func newModule(units []Unit) *Module {
	mod := &Module{vars: map[string]*Cell{}, lazy: map[string][]lazyDecl{}, methods: map[string][]*Func{}}
	for _, unit := range units {
		mod.add(unit)
	}
	return mod
}

func (mod *Module) add(unit Unit) *fileScope {
	file := &fileScope{unit: unit, module: mod, imports: map[string]*Cell{}}
	file.top = &scope{file: file}
	mod.files = append(mod.files, file)
	for _, decl := range unit.Decls {
		if decl.Op == ir.Method {
			mod.methods[decl.Text] = append(mod.methods[decl.Text], &Func{node: decl.Kid(0), scope: file.top})
			continue
		}
		for _, name := range declaredNames(decl) {
			mod.lazy[name] = append(mod.lazy[name], lazyDecl{decl, file})
		}
	}
	return file
}

func declaredNames(decl *ir.Node) []string {
	if decl.Op != ir.Define {
		return []string{decl.Text}
	}
	var names []string
	decl.Kid(0).Walk(func(n *ir.Node) bool {
		if n.Op == ir.Name {
			names = append(names, n.Text)
		}
		return true
	})
	return names
}

func (m *Machine) runTopLevel(mod *Module) {
	for _, file := range mod.files {
		if len(file.unit.Body) > 0 {
			m.atStartUp(func() { m.statements(file.top, file.unit.Body) })
		}
	}
}

// atStartUp runs do as if it had run before everything that is under way.
func (m *Machine) atStartUp(do func()) {
	var made []*Cell
	outer, path, mark, loading, entry := m.frame, m.path, m.mark, m.loading, m.entryEpoch
	m.frame, m.path, m.mark, m.loading, m.entryEpoch = &frame{parent: outer}, nil, 0, &made, 0
	do()
	for _, cell := range made {
		cell.birth, cell.written = 0, 0
	}
	m.frame, m.path, m.mark, m.loading, m.entryEpoch = outer, path, mark, loading, entry
}

// declared returns a name that the module itself declares, evaluating it on first use.
func (m *Machine) declared(mod *Module, name string) *Cell {
	if decls := mod.lazy[name]; mod.vars[name] == nil && len(decls) > 0 {
		m.atStartUp(func() {
			var values []Value
			for i, decl := range decls {
				if i > 0 && decl.node.Op != ir.Define {
					break
				}
				for _, each := range declaredNames(decl.node) {
					mod.declare(m, each)
				}
				m.exec(decl.file.top, decl.node)
				values = append(values, mod.vars[name].value)
			}
			mod.vars[name].value = m.Either(values...)
		})
	}
	return mod.vars[name]
}

// global resolves a name that no enclosing function declares.
func (m *Machine) global(file *fileScope, name string) *Cell {
	if cell := m.declared(file.module, name); cell != nil {
		return cell
	}
	cell, resolved := file.imports[name]
	if !resolved {
		cell = m.imported(file, name, askedFor{})
		file.imports[name] = cell
	}
	return cell
}

func (m *Machine) imported(file *fileScope, name string, asked askedFor) *Cell {
	for _, imp := range file.unit.Imports {
		if imp.Local != name {
			continue
		}
		from := m.load(file, imp.From)
		if mod, ok := from.(*Module); ok && imp.Name != ir.Whole {
			if cell := m.export(mod, imp.Name, asked); cell != nil {
				return cell
			}
			if imp.Name != ir.DefaultExport {
				return nil
			}
		} else if u, ok := from.(*Unknown); ok && imp.Name != ir.Whole && (imp.Name != ir.DefaultExport || file.unit.Lang == ir.Python) {
			from = &Unknown{Name: imp.Name, Path: u.Path + "." + imp.Name}
		}
		return &Cell{value: from}
	}
	if (file.unit.Lang == ir.Go && goPredeclared[name]) || (file.unit.Lang == ir.Python && pythonPredeclared[name]) {
		return nil
	}
	for _, imp := range file.unit.Imports {
		if imp.Local != ir.Whole && file.unit.Lang != ir.Go {
			continue
		}
		mod, ok := m.load(file, imp.From).(*Module)
		switch {
		case !ok:
		case imp.Local == ir.Whole:
			if cell := m.export(mod, name, asked); cell != nil {
				return cell
			}
		case len(mod.files) > 0 && mod.files[0].unit.Package == name:
			return &Cell{value: mod} // a Go package need not be named after its folder
		}
	}
	return nil
}

type exported struct {
	by   *Module
	name string
}

// askedFor keeps a look-up from asking a module twice, since modules may pass on all of each other's names.
type askedFor map[exported]bool

// export returns a member of a module, or nil.
func (m *Machine) export(mod *Module, name string, asked askedFor) *Cell {
	if cell := m.declared(mod, name); cell != nil || asked[exported{mod, name}] {
		return cell
	}
	asked[exported{mod, name}] = true
	for _, file := range mod.files {
		switch file.unit.Lang {
		case ir.Script:
			return m.imported(file, name, asked)
		case ir.Python:
			return m.packageMember(file, name, asked)
		}
	}
	return nil
}

// packageMember is what a Python module imports under a name, or else its submodule.
func (m *Machine) packageMember(file *fileScope, name string, asked askedFor) *Cell {
	if cell := file.imports[name]; cell != nil {
		return cell
	}
	if cell := m.imported(file, name, asked); cell != nil || path.Base(file.unit.Path) != "__init__.py" {
		return cell
	}
	if submodule, ok := m.load(file, "."+name).(*Module); ok {
		return &Cell{value: submodule}
	}
	return nil
}

// load returns the module that a file imports, or an Unknown that carries its path.
func (m *Machine) load(from *fileScope, spec string) Value {
	if key, ok := m.loader.Resolve(from.unit, spec); ok {
		return m.module(key)
	}
	return &Unknown{Name: spec, Path: spec}
}
