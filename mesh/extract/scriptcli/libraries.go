package scriptcli

import (
	"embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/python"
	"github.com/meshcheck/meshcheck/mesh/extract/typescript"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

//go:embed sketches
var sketches embed.FS

// sketchFolder starts the path of a sketch. No file of a repo has such a path.
const sketchFolder = "/sketches/"

// library is a CLI library: a sketch of it in its own language, and a reader of the objects that the sketch makes.
type library struct {
	sketch   string
	modules  []string // what it is imported as
	parser   contract.Parser
	describe func(md *model, o *eval.Object, parent *clitree.Node, depth int) *clitree.Node
	summary  func() *ir.File
}

var libraries []*library

func register(l *library) {
	l.summary = sync.OnceValue(func() *ir.File {
		text, _ := sketches.ReadFile(path.Join("sketches", l.sketch))
		if path.Ext(l.sketch) == ".py" {
			return python.Summarize(text)
		}
		return typescript.Summarize(text)
	})
	libraries = append(libraries, l)
}

func libraryWhere(test func(*library) bool) *library {
	if at := slices.IndexFunc(libraries, test); at >= 0 {
		return libraries[at]
	}
	return nil
}

func isSketch(file string) bool { return strings.HasPrefix(file, sketchFolder) }

// sketchLoader puts the sketches in the place of their libraries, and notes which of the repo's files take part.
type sketchLoader struct {
	eval.Loader
	loaded []eval.Unit
}

func (l *sketchLoader) Resolve(from eval.Unit, spec string) (string, bool) {
	if found := libraryWhere(func(lib *library) bool { return slices.Contains(lib.modules, spec) }); found != nil {
		return sketchFolder + found.sketch, true
	}
	if isSketch(from.Path) {
		return "", false
	}
	return l.Loader.Resolve(from, spec)
}

func (l *sketchLoader) Units(key string) []eval.Unit {
	if found := libraryWhere(func(lib *library) bool { return key == sketchFolder+lib.sketch }); found != nil {
		return []eval.Unit{{Path: key, File: found.summary()}}
	}
	units := l.Loader.Units(key)
	l.loaded = append(l.loaded, units...)
	return units
}

// tests are what the sketches ask about the type of a value.
var tests = map[string]func(eval.Value) bool{
	"isCommand":  func(v eval.Value) bool { return commandOf(v) != nil },
	"isKnown":    func(v eval.Value) bool { _, known := eval.Const(v); return known },
	"isRecord":   eval.IsDict,
	"isFunction": func(v eval.Value) bool { _, ok := v.(*eval.Func); return ok },
	// Whether it is an instance that no other library's class has a part in.
	"isSketched": func(v eval.Value) bool { o := eval.AsObject(v); return o != nil && !o.Open && len(o.Keys()) > 0 },
	"isText": func(v eval.Value) bool {
		switch v.(type) {
		case *eval.Text, *eval.Unknown:
			return true
		}
		return false
	},
}

// native evaluates what the sketches ask of the model. It returns nil for any other call.
func (md *model) native(c *eval.Call) eval.Value {
	name, isNative := strings.CutPrefix(c.Path, "_meshcheck.")
	if !isNative {
		return nil
	}
	first := c.Arg(0)
	switch o := eval.AsObject(first); {
	case name == "track" && o != nil:
		sketch := path.Base(c.Place.File)
		o.Data = &command{library: libraryWhere(func(lib *library) bool { return lib.sketch == sketch })}
		md.made = append(md.made, o)
	case name == "run" && commandOf(o) != nil:
		md.runs = append(md.runs, run{o, md.describe(o), clitree.IsTrue(c.Arg(1)) && !refusesRest(md.running)})
	case name == "standsFor" && o != nil && commandOf(c.Arg(1)) != nil:
		o.Data = commandOf(c.Arg(1)) // what gets hold of the one can add to the other
	case name == "doubt" && commandOf(o) != nil:
		commandOf(o).escaped = true
	case name == "inherit" && commandOf(o) != nil:
		commandOf(o).escaped = commandOf(o).escaped || commandOf(c.Arg(1)) == nil || commandOf(c.Arg(1)).escaped
	case tests[name] != nil:
		return eval.Bool(!slices.ContainsFunc(eval.Alternatives(first), func(alt eval.Value) bool { return !tests[name](alt) }))
	case name == "isBuiltIn":
		return eval.Bool(isBuiltIn(first, clitree.Prose(c.Arg(1))))
	case slices.Contains([]string{"addParam", "paramsOf", "docOf", "signature", "commandName", "fullName"}, name):
		return md.ofCallback(name, c)
	case name == "here":
		return eval.Literal(clitree.Prose(first), md.callSite(c))
	case name == "dashed":
		return md.rewrite(first, func(text string) string { return "--" + commandName(text, false) })
	case name == "negated":
		return md.rewrite(first, func(text string) string { return strings.Replace(text, "--", "--no-", 1) })
	case name == "firstWord" || name == "otherWords":
		return md.rewrite(first, func(text string) string {
			head, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
			if name == "firstWord" {
				return head
			}
			return rest
		})
	}
	return &eval.Unknown{}
}

// callSite is where the repo's own code made the call that led into a sketch.
func (md *model) callSite(c *eval.Call) fact.Place {
	for _, site := range slices.Backward(md.machine.Chain(c.Place)) {
		if site.Line > 0 && !isSketch(site.File) {
			return site
		}
	}
	return fact.Place{File: md.entry.File, Line: 1}
}

// rewrite changes each spelling of a text. A computed part stands in it as a fact.Hole.
func (md *model) rewrite(v eval.Value, change func(string) string) eval.Value {
	var results []eval.Value
	for _, variant := range eval.ToText(v).Variants(md.machine.Path()) {
		if text := change(variant.String()); isComputed(text) {
			results = append(results, &eval.Unknown{})
		} else {
			results = append(results, eval.Literal(text, variant.Place()))
		}
	}
	return md.machine.Either(results...)
}
