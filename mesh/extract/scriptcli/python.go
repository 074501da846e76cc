package scriptcli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

const wrapsKind = "functools.wraps"

// callback is what decorators have put on a Python function.
type callback struct {
	wrapped *eval.Func // whose name it goes by
	params  []eval.Item
}

func (md *model) callbackOf(fn *eval.Func) *callback {
	if md.callbacks[fn] == nil {
		md.callbacks[fn] = &callback{wrapped: fn}
	}
	return md.callbacks[fn]
}

// ofCallback evaluates what the sketches ask about a decorated function.
func (md *model) ofCallback(question string, c *eval.Call) eval.Value {
	var answers []eval.Value
	for _, alt := range eval.Alternatives(c.Arg(0)) {
		var answer eval.Value = &eval.Unknown{}
		if fn, ok := alt.(*eval.Func); ok {
			switch known := md.callbackOf(fn); question {
			case "addParam":
				known.params = slices.Insert(known.params, 0, eval.Item{Value: c.Arg(1)})
			case "paramsOf":
				answer = md.machine.NewList(slices.Clone(known.params))
			case "signature":
				answer = md.signature(known.wrapped)
			case "docOf":
				if doc := md.machine.Doc(known.wrapped); doc != nil {
					answer = doc
				}
			case "fullName", "commandName":
				answer = eval.Literal(commandName(known.wrapped.Node().Text, question == "commandName"), known.wrapped.Place())
			}
		}
		answers = append(answers, answer)
	}
	return md.machine.Either(answers...)
}

// commandName is what click calls a function's command. Since version 8.2 it drops a last word that only says what it is.
func commandName(function string, shortened bool) string {
	name := strings.ReplaceAll(strings.ToLower(function), "_", "-")
	if at := strings.LastIndexByte(name, '-'); shortened && at > 0 && slices.Contains([]string{"command", "cmd", "group", "grp"}, name[at+1:]) {
		return name[:at]
	}
	return name
}

// pythonForeign evaluates the standard functions that commands are built with. It returns nil for any other.
func (md *model) pythonForeign(c *eval.Call) eval.Value {
	m, first := md.machine, c.Arg(0)
	switch c.Path {
	case wrapsKind:
		decorator := m.NewObject(wrapsKind)
		m.Set(decorator, "wrapped", first)
		return decorator
	case wrapsKind + ".__call__":
		return md.wrap(first, eval.AsObject(c.Receiver).Get("wrapped"))
	case "functools.update_wrapper":
		return md.wrap(first, c.Arg(1))
	case "gettext.gettext", "inspect.cleandoc":
		return first
	case "range":
		span := &eval.Unknown{}
		md.spans[span] = c.Args
		return span
	case "importlib.import_module", "__import__":
		return md.importModule(c)
	}
	return nil
}

func (md *model) importModule(c *eval.Call) eval.Value {
	var modules []eval.Value
	for _, variant := range eval.ToText(c.Arg(0)).Variants(md.machine.Path()) {
		name, known := eval.Const(variant)
		key, found := md.loader.Resolve(eval.Unit{Path: c.Place.File, File: &ir.File{Lang: ir.Python}}, name)
		if known && found && c.Path != "__import__" { // which returns the top package
			modules = append(modules, md.machine.Load(key))
			continue
		}
		modules = append(modules, &eval.Unknown{})
		md.loadsUnseen = md.loadsUnseen || ((!known || found || strings.HasPrefix(name, ".")) && !md.hasParsed())
	}
	return md.machine.Either(modules...)
}

func (md *model) wrap(wrapper, wrapped eval.Value) eval.Value {
	if fn, ok := wrapper.(*eval.Func); ok {
		known := md.callbackOf(fn)
		inner, isKnown := wrapped.(*eval.Func)
		if !isKnown {
			return wrapped
		}
		known.wrapped, known.params = md.callbackOf(inner).wrapped, slices.Concat(known.params, md.callbackOf(inner).params)
	}
	return wrapper
}

// doubtCallback notes that another library got a function, and may have put options on it.
func (md *model) doubtCallback(v eval.Value) {
	if fn, ok := v.(*eval.Func); ok {
		md.callbackOf(fn).params = append(md.callbackOf(fn).params, eval.Item{Value: &eval.Unknown{}, Spread: true})
	}
}

// get returns an attribute of an object or of its class, or Nil.
func (md *model) get(o *eval.Object, name string) eval.Value { return md.machine.Attribute(o, name) }

// overrides reports whether the repo's own class defines one of the methods.
func (md *model) overrides(o *eval.Object, methods ...string) bool {
	return slices.ContainsFunc(methods, func(name string) bool {
		fn, ok := md.get(o, name).(*eval.Func)
		return ok && !isSketch(fn.Place().File)
	})
}

// pythonFlag reads what the options of click and argparse have in common.
func pythonFlag(o *eval.Object) contract.Flag {
	flag := contract.Flag{
		Type: "string", Usage: clitree.Prose(o.Get("help")), Default: defaultOf(o.Get("default")),
		Required: clitree.IsTrue(o.Get("required")), Deprecated: deprecation(o.Get("deprecated")),
	}
	for _, number := range []string{"int", "float"} {
		if isBuiltIn(o.Get("type"), number) {
			flag.Type = number
		}
	}
	return flag
}

func isBuiltIn(v eval.Value, name string) bool {
	u, ok := v.(*eval.Unknown)
	return ok && u.Path == name
}

func deprecation(v eval.Value) string {
	if _, hasReason := v.(*eval.Text); hasReason {
		return clitree.Prose(v)
	} else if clitree.IsTrue(v) {
		return "it may be removed"
	}
	return ""
}

// declarations lists the names of a parameter, or nothing if one of them is computed.
func declarations(list eval.Value) (names []string, at fact.Place) {
	for _, it := range eval.Elements(list) {
		words, known := clitree.Spellings(it.Value)
		if !known || slices.ContainsFunc(words, func(w clitree.Word) bool { return isComputed(w.Text) }) {
			return nil, at
		}
		for _, word := range words {
			if names = append(names, word.Text); at.Line == 0 {
				at = word.Place
			}
		}
	}
	return names, at
}

// takesSeveral applies a literal nargs to a flag.
func takesSeveral(flag *contract.Flag, count int) {
	if count > 1 {
		flag.Type, flag.NoSplit, flag.Values = "list", true, count
	}
}

// addArgument gives a command a positional, once for each word that it takes.
func addArgument(d *clitree.Node, arg contract.Arg, count int) {
	d.Args = append(d.Args, slices.Repeat([]contract.Arg{arg}, min(max(count, 1), maxArity))...)
}

const maxArity = 64
