// Package wire finds the types that cross an API, and the lifecycle states in
// them: where a server declares them, and where a client or a document repeats them.
package wire

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxHops bounds a chain of aliases or base types.
const maxHops = 8

// typed is a type, and the file in which its names are to be looked up.
type typed struct {
	*ir.Type
	unit eval.Unit
}

func (t typed) with(inner *ir.Type) typed { return typed{inner, t.unit} }

func (t typed) place(at fact.Place) fact.Place {
	at.File = t.unit.Path
	return at
}

// named is a declaration of a module. code is set for a Go function.
type named struct {
	typed
	decl *ir.Declaration
	code *ir.Node
}

// module indexes a Go package, or one file of another language. A method is listed as Type.name.
type module struct {
	names map[string]*named
	all   []*named
}

// Types resolves the names in types across the files of a repo.
type Types struct {
	loader  eval.Loader
	modules map[string]*module
	values  map[*ir.Type]*fact.Value
}

// NewTypes prepares to read one repo.
func NewTypes(loader eval.Loader) *Types {
	return &Types{loader: loader, modules: map[string]*module{}, values: map[*ir.Type]*fact.Value{}}
}

func (ts *Types) module(key string) *module {
	if ts.modules[key] == nil {
		ts.modules[key] = newModule(ts.loader.Units(key)...)
	}
	return ts.modules[key]
}

func (ts *Types) moduleOf(unit eval.Unit) *module { return ts.module(ts.loader.Key(unit.Path)) }

func newModule(units ...eval.Unit) *module {
	m := &module{names: map[string]*named{}}
	for _, unit := range units {
		for i := range unit.Types {
			decl := &unit.Types[i]
			entry, name := &named{typed: typed{decl.Type, unit}, decl: decl}, decl.Name
			if decl.Kind == ir.DeclaresMethods {
				entry.Type, name = decl.Type.Members[0].Type, name+"."+decl.Type.Members[0].Name
			}
			// TypeScript lets a value share its name with a type.
			if m.all = append(m.all, entry); m.names[name] == nil || decl.Kind != ir.DeclaresValue {
				m.names[name] = entry
			}
		}
		for _, decl := range unit.Decls {
			name, code := functionIn(decl)
			if entry := m.names[name]; entry != nil && code != nil && entry.unit.File == unit.File {
				entry.code = code
			}
		}
	}
	return m
}

func functionIn(decl *ir.Node) (name string, code *ir.Node) {
	switch {
	case decl.Op == ir.Method:
		return decl.Text + "." + decl.Kid(0).Text, decl.Kid(0)
	case decl.Op == ir.Define && decl.Kid(1) != nil && decl.Kid(1).Op == ir.Func:
		return decl.Kid(0).Text, decl.Kid(1)
	}
	return "", nil
}

// lookup finds what a file means by a name, or by qualifier.name.
func (ts *Types) lookup(unit eval.Unit, qualifier, name string) *named {
	return ts.search(unit, qualifier, name, map[[2]string]bool{})
}

// search asks each module for a name once, since modules may pass on all of each other's.
func (ts *Types) search(unit eval.Unit, qualifier, name string, asked map[[2]string]bool) *named {
	if found := ts.moduleOf(unit).names[name]; qualifier == "" && found != nil {
		return found
	}
	for _, imp := range unit.Imports {
		wanted := name
		if qualifier == "" && imp.Local == name && imp.Name != ir.Whole {
			wanted = imp.Name
		} else if imp.Local != qualifier && (qualifier != "" || imp.Local != ir.Whole) {
			continue
		}
		key, ok := ts.loader.Resolve(unit, imp.From)
		if !ok || asked[[2]string{key, wanted}] {
			continue
		}
		asked[[2]string{key, wanted}] = true
		if found := ts.module(key).names[wanted]; found != nil {
			return found
		}
		if unit.Lang == ir.Go {
			continue
		}
		for _, other := range ts.loader.Units(key) {
			if found := ts.search(other, "", wanted, asked); found != nil {
				return found
			}
		}
	}
	return nil
}

// declarationOf returns the declaration of a named type, or nil.
func (ts *Types) declarationOf(t typed) *named {
	if t.Type == nil || t.Form != ir.NamedType {
		return nil
	}
	if found := ts.lookup(t.unit, t.Qualifier, t.Name); found != nil && found.decl.Kind != ir.DeclaresValue {
		return found
	}
	return nil
}

// importOf returns the path of the package that a file calls local.
func importOf(unit eval.Unit, local string) string {
	if at := slices.IndexFunc(unit.Imports, func(imp ir.Import) bool { return imp.Local == local }); at >= 0 {
		return unit.Imports[at].From
	}
	return ""
}
