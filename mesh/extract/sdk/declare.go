package sdk

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Entry is a module that users import. Several may make up one package.
type Entry struct {
	// Package is as in contract.Method.
	Package, File, Version string
	// Modules are those below it that Python reaches as its members.
	Modules []string
	Unnamed bool
}

type declarer struct {
	*Tracer
	remarks
	methods []*contract.Method
	partial []contract.Partial
	// classes holds the declaration of each object that has one, and queue those whose members are yet to be listed.
	classes  map[*object]*contract.Method
	queue    []*object
	taken    map[[2]string]bool
	serves   map[*object]bool
	packages map[string]*contract.Method
}

// Declare adds what the entries lead to to a surface, and returns the files that it went through. Earlier entries own what several export.
func Declare(loader eval.Loader, read func(file string) ([]byte, error), entries []Entry, into *contract.Surface) (files []string) {
	d := &declarer{
		Tracer: NewTracer(loader, func(eval.Unit, string) *fact.Reach { return nil }), remarks: remarks{read: read, lines: map[string][]string{}},
		classes: map[*object]*contract.Method{}, taken: map[[2]string]bool{}, serves: map[*object]bool{}, packages: map[string]*contract.Method{},
	}
	d.isThorough = true
	offers := make([]exports, len(entries))
	for i, entry := range entries {
		module := d.module(loader.Key(entry.File))
		offers[i] = exportsOf(module)
		for _, name := range offers[i].public {
			d.taken[[2]string{entry.Package, name}] = true
		}
		d.claim(entry, module, offers[i].public)
	}
	for i, entry := range entries {
		d.declarePackage(entry, offers[i])
	}
	for i := 0; i < len(d.queue); i++ {
		d.declareClass(d.queue[i])
	}
	hideTwins(d.methods)
	for _, m := range d.methods {
		into.Methods = append(into.Methods, *m)
	}
	into.Partial = append(into.Partial, d.partial...)
	for _, f := range d.files {
		files = append(files, f.Path)
	}
	return files
}

// claim names the classes that an entry exports, by their own names where it has them under several.
func (d *declarer) claim(entry Entry, module *scope, names []string) {
	for _, isOwnName := range []bool{true, false} {
		for _, name := range names {
			found, ok := module.export(name).get().(class)
			if ok && d.classes[found.object] == nil && name != ir.DefaultExport && (name == found.name) == isOwnName && (found.isClass || d.isService(found.object, entry.Package)) {
				d.addClass(found.object, entry.Package, name)
			}
		}
	}
}

func (d *declarer) add(m *contract.Method) *contract.Method {
	m.Hidden = m.Hidden || m.Form != contract.Callable
	d.methods = append(d.methods, m)
	return m
}

func (d *declarer) addClass(o *object, pkg, name string) {
	d.classes[o] = d.add(&contract.Method{Named: contract.Named{Package: pkg, Name: name, Place: o.place}, Form: contract.Class})
	d.classes[o].Deprecated, _ = d.marks(o.place)
	d.queue, d.taken[[2]string{pkg, name}] = append(d.queue, o), true
}

func (d *declarer) declarePackage(entry Entry, offered exports) {
	named := contract.Named{Package: entry.Package, Name: entry.Package, Place: fact.Place{File: entry.File, Line: 1}}
	pkg := cmp.Or(d.packages[entry.Package], &contract.Method{Named: named, Form: contract.Package, Version: entry.Version, Unnamed: entry.Unnamed})
	pkg.Others = slices.Concat(pkg.Others, offered.others, entry.Modules)
	module := d.module(d.loader.Key(entry.File))
	for _, name := range offered.public {
		v := cmp.Or(module.export(name), known(nil))
		if found, ok := v.get().(class); !ok || d.classes[found.object] == nil || contract.IDOf(d.classes[found.object]) != pkg.Within(name) {
			d.declareMember(pkg, name, v)
		}
	}
	pkg.Others = slices.Compact(slices.Sorted(slices.Values(pkg.Others)))
	if d.packages[entry.Package] == nil && slices.ContainsFunc(d.methods, func(m *contract.Method) bool { return m.Package == pkg.Package }) {
		d.packages[entry.Package] = d.add(pkg)
	}
	d.markPartial(pkg, offered.isOpen && d.packages[entry.Package] != nil)
}

func (d *declarer) markPartial(holder *contract.Method, isOpen bool) {
	if isOpen {
		d.partial = append(d.partial, contract.Partial{Kind: contract.MethodKind, Package: holder.Package, Type: holder.Name})
	}
}

// declareClass lists a class's members, with those of the bases that its users never see.
func (d *declarer) declareClass(o *object) {
	holder, isOpen, done := d.classes[o], false, map[string]bool{}
	for own, i := []*object{o}, 0; i < len(own); i++ {
		// To await an object may yield another.
		isOpen = isOpen || own[i].isOpen || d.augmented[own[i].name] || own[i].members["then"] != nil || own[i].members["__await__"] != nil
		for _, name := range slices.Sorted(maps.Keys(own[i].members)) {
			if !done[name] {
				done[name] = true
				d.declareMember(holder, name, own[i].members[name])
			}
		}
		for _, v := range own[i].bases {
			switch base, isOwn := v.get().(*object); {
			case !isOwn:
				isOpen = true
			case d.classes[base] != nil:
				holder.Bases = append(holder.Bases, d.resultOf(base, holder, ""))
			case !slices.Contains(own, base):
				own = append(own, base)
			}
		}
	}
	if enter := enterOf(o); enter != nil {
		holder.Results = []string{d.resultOf(result(enter, 0), holder, holder.Name+".__enter__()")}
	}
	d.markPartial(holder, isOpen)
}

func (d *declarer) declareMember(holder *contract.Method, name string, v *variable) {
	m := &contract.Method{Named: contract.Named{Package: holder.Package, Type: holder.Holds(), Name: name, Place: cmp.Or(v.place, holder.Place)}, Static: v.isStatic}
	f, isFunction := v.get().(*function)
	switch {
	case isFunction && (name == "constructor" || name == "__init__"):
		holder.Params = f.parameters()
		return
	case contract.IsStock(m.Language(), name):
		return
	case v.isPrivate: // a subclass may call it, and so may JavaScript
		if m.Language() == contract.ScriptSDK && name[0] != '#' {
			holder.Others = append(holder.Others, name)
		}
		return
	case isFunction:
		m.Params, m.Hidden = f.parameters(), v.isOptional
		for i := range max(1, len(f.signatures[0].Args)) {
			m.Results = append(m.Results, d.resultOf(f.result(i), m, m.Title()+"()"))
		}
		d.mark(m, f)
	default:
		m.Form, m.Results = contract.Property, []string{d.resultOf(v.get(), m, m.Title())}
		m.Deprecated, _ = d.marks(m.Place)
	}
	for len(m.Results) > 0 && m.Results[len(m.Results)-1] == "" {
		m.Results = m.Results[:len(m.Results)-1]
	}
	if m.Form == contract.Property && len(m.Results) == 0 {
		holder.Others = append(holder.Others, name)
	} else {
		d.add(m)
	}
}

// parameters are those of the last overload, which covers the others.
func (f *function) parameters() (names []string) {
	for _, p := range f.signatures[len(f.signatures)-1].Members {
		name := cmp.Or(strings.Join(strings.Fields(p.Name), " "), "_")
		if p.Optional {
			name += "?"
		}
		names = append(names, name)
	}
	return names
}

// resultOf writes a value down as a result of a member, and declares its class. One with no name is given path.
func (d *declarer) resultOf(v value, of *contract.Method, path string) string {
	prefixed := func(prefix string, inner value) string {
		if text := d.resultOf(inner, of, path); text != "" {
			return prefix + text
		}
		return ""
	}
	switch v := v.(type) {
	case receiver:
		return contract.Receiver
	case *list:
		return prefixed(contract.ListOf, v.element)
	case class:
		return prefixed(contract.ClassOf, v.object)
	case *object:
		if d.classes[v] == nil && ((v.name == "" && strings.Count(path, ".") > maxDepth) || !d.isService(v, of.Package)) {
			return ""
		} else if d.classes[v] == nil {
			d.addClass(v, of.Package, d.freeName(of.Package, v.name, path))
		}
		if found := d.classes[v]; found.Package != of.Package {
			return found.Package + contract.InPackage + found.Name
		}
		return d.classes[v].Name
	}
	return ""
}

// maxDepth bounds the nesting of types that have no name, which may hold themselves.
const maxDepth = 4

// freeName names a class after the path to it if it has no name, or shares one.
func (d *declarer) freeName(pkg, name, path string) string {
	for name == "" || d.taken[[2]string{pkg, name}] {
		name, path = path, path+"'"
	}
	return name
}

// isService reports whether an object has methods, or leads to one that has. Any other is data.
func (d *declarer) isService(o *object, pkg string) bool {
	if serves, done := d.serves[o]; done {
		return serves
	}
	d.serves[o] = false
	language, _, _ := strings.Cut(pkg, ":")
	own, _ := o.lineage()
	var held []*object
	for _, each := range own {
		for _, name := range slices.Sorted(maps.Keys(each.members)) {
			if v := each.members[name]; !v.isPrivate && !contract.IsStock(language, name) {
				switch found := v.get().(type) {
				case *function:
					d.serves[o] = d.serves[o] || !v.isOptional
				case *object:
					held = append(held, found)
				}
			}
		}
	}
	d.serves[o] = d.serves[o] || slices.ContainsFunc(held, func(next *object) bool { return d.isService(next, pkg) })
	return d.serves[o]
}
