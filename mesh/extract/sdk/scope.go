package sdk

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Tracer follows values through the modules of one repo.
type Tracer struct {
	loader eval.Loader
	// imported returns the SDK that a file imports by a specifier, or nil.
	imported func(from eval.Unit, spec string) *fact.Reach
	modules  map[string]*scope
	// augmented names the classes that are given members from outside their declarations.
	augmented map[string]bool
	files     []*file
	// isThorough runs every function of each module, as any of them may add members to a class.
	isThorough bool
}

// NewTracer prepares to follow a repo's code. imported tells which of its imports are of SDKs.
func NewTracer(loader eval.Loader, imported func(from eval.Unit, spec string) *fact.Reach) *Tracer {
	return &Tracer{loader: loader, imported: imported, modules: map[string]*scope{}, augmented: map[string]bool{}}
}

// file is a source file, or an example.
type file struct {
	eval.Unit
	*Tracer
	// pending are the bodies of its functions, which run last unless their results are needed.
	pending []*variable
	uses    []fact.MethodUse
	// probed names the members that it sets, or asks for before it calls them.
	probed map[string]bool
	// loaded holds what each of its specifiers stands for.
	loaded map[string]value
	// page is set for an example.
	page *page
}

type scope struct {
	*file
	parent *scope
	names  map[string]*variable
	// returned gathers the results of the function that the scope is in.
	returned *variable
	// tops are the top scopes of a module's files.
	tops []*scope
}

func (s *scope) inner() *scope {
	return &scope{file: s.file, parent: s, names: map[string]*variable{}, returned: s.returned}
}

func (s *scope) at(place fact.Place) fact.Place {
	place.File = s.Path
	return place
}

// module loads a module, and runs its top level, the first time it is asked for.
func (t *Tracer) module(key string) *scope {
	if t.modules[key] == nil {
		module := &scope{names: map[string]*variable{}}
		t.modules[key] = module
		for _, unit := range t.loader.Units(key) {
			module.tops = append(module.tops, t.open(unit, nil, module.names))
		}
		for _, top := range module.tops {
			if top.run(); t.isThorough && top.Lang != ir.Go {
				top.finish()
			}
		}
	}
	return t.modules[key]
}

// open binds what a file imports and declares. The files of a Go package share their names.
func (t *Tracer) open(unit eval.Unit, outer *scope, names map[string]*variable) *scope {
	f := &file{Unit: unit, Tracer: t, probed: map[string]bool{}, loaded: map[string]value{}}
	t.files = append(t.files, f)
	imports := &scope{file: f, parent: outer, names: map[string]*variable{}}
	for _, imp := range unit.Imports {
		imports.names[imp.Local] = later(func() value {
			if imp.Name == ir.Whole {
				return imports.load(imp.From)
			}
			return imports.importOf(imp)
		})
	}
	top := &scope{file: f, parent: imports, names: names, returned: known(nil)}
	top.outline()
	return top
}

func (s *scope) run() {
	for _, n := range slices.Concat(s.Decls, s.Body, s.Inits) {
		switch name := n.Kid(0); {
		case n.Op == ir.TypeDecl || n.Op == ir.Alias:
		case n.Op == ir.Define && s.Lang == ir.Go && name.Op == ir.Name:
			// Go's declarations hold in any order.
			work := later(func() value {
				v := s.eval(n.Kid(1))
				s.implementing(v, s.valueOf(typeIn(n.Kid(2))), 0)
				return v
			})
			if s.pending = append(s.pending, work); s.names[name.Text] == nil || !s.names[name.Text].isTyped {
				s.names[name.Text] = work
			}
		default:
			s.eval(n)
		}
	}
}

// finish runs the functions of a file.
func (f *file) finish() {
	for i := 0; i < len(f.pending); i++ {
		f.pending[i].get()
	}
}

func (f *file) load(spec string) value {
	if _, done := f.loaded[spec]; done {
		return f.loaded[spec]
	}
	var found value
	if reach := f.imported(f.Unit, spec); reach != nil {
		found = reach
	} else if f.page == nil {
		if key, ok := f.loader.Resolve(f.Unit, spec); ok {
			found = f.module(key)
		}
	}
	f.loaded[spec] = found
	return found
}

func (s *scope) importOf(imp ir.Import) value {
	found := member(s.load(imp.From), imp.Name)
	if found == nil && s.Lang == ir.Python {
		return s.load(submodule(imp.From, imp.Name))
	}
	return found
}

func submodule(parent, name string) string {
	if parent[len(parent)-1] == '.' {
		return parent + name
	}
	return parent + "." + name
}

// find returns a variable and the scope that it is in, or nils.
func (s *scope) find(name string) (*variable, *scope) {
	for in := s; in != nil; in = in.parent {
		if v := in.names[name]; v != nil {
			return v, in
		}
	}
	return s.starred(name, map[*scope]bool{}), s
}

// starred looks for a name in the modules whose every member a file imports.
func (s *scope) starred(name string, seen map[*scope]bool) *variable {
	for _, imp := range s.Imports {
		if imp.Local != ir.Whole || name == ir.DefaultExport {
			continue
		}
		if module, ok := s.load(imp.From).(*scope); ok && !seen[module] {
			seen[module] = true
			if v := module.exportAmong(name, seen); v != nil {
				return v
			}
		}
	}
	return nil
}

// export returns a member of a module, or nil.
func (s *scope) export(name string) *variable { return s.exportAmong(name, map[*scope]bool{s: true}) }

func (s *scope) exportAmong(name string, seen map[*scope]bool) *variable {
	if v := s.names[name]; v != nil || len(s.tops) == 0 || s.tops[0].Lang == ir.Go {
		return v
	}
	if v := s.tops[0].parent.names[name]; v != nil {
		return v
	}
	return s.tops[0].starred(name, seen)
}

func (s *scope) lookUp(name string) value {
	v, in := s.find(name)
	if s.page != nil {
		return s.page.variable(s, name, v, in.file != s.file)
	}
	return v.get()
}

// Code finds the members that a source file names.
func (t *Tracer) Code(file string) (uses []fact.MethodUse) {
	for _, top := range t.module(t.loader.Key(file)).tops {
		if top.Path == file {
			top.finish()
			uses = top.found()
		}
	}
	return uses
}

// found lists the file's uses. A member that it sets, tests for or adds to a class need not be the SDK's.
func (f *file) found() []fact.MethodUse {
	isAugmenting := slices.ContainsFunc(f.Types, func(d ir.Declaration) bool { return d.Kind == ir.Augments })
	for i, use := range f.uses {
		if isAugmenting || f.probed[use.Reach.Name] {
			f.uses[i].Trust = fact.Inferred
		}
	}
	return f.uses
}
