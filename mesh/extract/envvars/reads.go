package envvars

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Markers are the words of which code that reads the environment holds one.
var Markers = []string{"etenv", "LookupEnv", "nviron", ".env", "env.", "Env.", "env[", "} = env", "EnvVar", "envvar", "BindEnv", "AutomaticEnv", "EnvPrefix", "ENVPrefix", "envconfig"}

// key is how a function makes a variable's name from one of its parameters.
type key struct {
	param          int
	before, ending string
}

// Findings are what a repo's code reads. A name may hold a fact.Hole.
type Findings struct {
	Reads []fact.Word
	// Prefixes are those from which a library makes names by itself; one may be "".
	Prefixes []string
	// Spelled are the names in literals that set nothing. They are read if Opaque is set.
	Spelled []fact.Word
	// Opaque says that some code reads a name which it is handed as data.
	Opaque bool
}

// Reader collects them.
type Reader struct {
	Findings
	constants eval.Constants
	wrappers  map[string][]key
	fresh     []string
}

// NewReader prepares to read the loader's files.
func NewReader(loader eval.Loader) *Reader {
	return &Reader{constants: eval.NewConstants(loader), wrappers: map[string][]key{}}
}

// NewWrappers names the functions that were found to read a variable of their caller's choice since it was last called.
func (r *Reader) NewWrappers() (names []string) {
	names, r.fresh = r.fresh, nil
	return names
}

// frame is a function whose body is being read.
type frame struct {
	name   string
	params []*ir.Node
	locals map[string]*ir.Node
	outer  *frame
}

type fileReader struct {
	*Reader
	file string
}

// Read goes through one file. It may be called again when there are new wrappers.
func (r *Reader) Read(file string, code *ir.File) {
	top := ir.Make(ir.Sequence, "", slices.Concat(code.Decls, code.Body, code.Inits)...)
	fileReader{r, file}.walk(top, &frame{})
}

func (r fileReader) walk(root *ir.Node, in *frame) {
	root.Walk(func(n *ir.Node) bool {
		first, second := n.Kid(0), n.Kid(1)
		switch {
		case n.Op == ir.Func:
			r.function(n.Text, n, in)
			return false
		case (n.Op == ir.Define || n.Op == ir.Assign || n.Op == ir.Param) && first != nil:
			return r.binding(n, in)
		case n.Op == ir.Unary && n.Text == "delete":
			return false
		case n.Op == ir.Member && isEnvironment(first):
			r.read(&ir.Node{Op: ir.Str, Text: n.Text, Place: n.Place}, in)
		case (n.Op == ir.Index || n.Op == ir.Has) && isEnvironment(first):
			r.read(second, in)
		case n.Op == ir.Builtin && n.Text == ir.Within && isEnvironment(second):
			r.read(first, in)
		case n.Op == ir.Pair && first != nil:
			r.option(first.Text, second, in)
			r.walk(second, in)
			return false
		case n.Op == ir.Call && first != nil:
			return r.call(n, in)
		case n.Op == ir.Str && IsName(n.Text):
			r.Spelled = append(r.Spelled, fact.Word{Text: n.Text, Place: n.Place.In(r.file)})
		}
		return true
	})
}

func (r fileReader) function(name string, fn *ir.Node, outer *frame) {
	in := &frame{name: name, locals: map[string]*ir.Node{}, outer: outer}
	if fn.Kid(0) != nil {
		in.params = fn.Kid(0).Kids
	}
	r.walk(ir.Make(ir.Sequence, "", fn.Kids...), in)
}

// binding handles an assignment, and reports whether its parts remain to be read.
func (r fileReader) binding(n *ir.Node, in *frame) bool {
	target, value := n.Kid(0), n.Kid(1)
	if n.Op == ir.Param {
		value = n.Kid(2)
	}
	switch {
	case value == nil:
	case target.Op == ir.Record && isEnvironment(value):
		for _, entry := range target.Kids {
			if entry.Op == ir.Pair {
				r.read(entry.Kid(0), in)
			}
		}
	case value.Op == ir.Func && value.Text == "":
		r.function(target.Text, value, in)
	case target.Op == ir.Name && in.locals != nil:
		r.walk(value, in)
		in.locals[target.Text] = value
	default:
		r.walk(value, in) // the target may be a variable that is set
	}
	return false
}

// isEnvironment recognises process.env, os.environ and whatever else goes by such a name.
func isEnvironment(n *ir.Node) bool {
	return n != nil && (n.Op == ir.Name || n.Op == ir.Member) && (n.Text == "env" || n.Text == "environ" || (n.Text == "Env" && n.Op == ir.Name))
}

// option reads a member of a flag's or a library's settings.
func (r fileReader) option(name string, value *ir.Node, in *frame) {
	switch name {
	case "EnvVar", "EnvVars", "envvar":
		value.Walk(func(n *ir.Node) bool {
			if n.Op == ir.Str {
				r.read(n, in)
			}
			return true
		})
	case "ENVPrefix", "EnvPrefix", "env_prefix", "auto_envvar_prefix":
		r.prefix(value, in)
	}
}

// call handles a call, and reports whether its parts remain to be read.
func (r fileReader) call(n *ir.Node, in *frame) bool {
	callee, args := n.Kid(0), n.Kids[1:]
	holder := ""
	if callee.Kid(0) != nil {
		holder = callee.Kid(0).Text
	}
	switch name := callee.Text; {
	case slices.Contains([]string{"Setenv", "Unsetenv", "putenv", "unsetenv"}, name) || (isEnvironment(callee.Kid(0)) && (name == "set" || name == "delete" || name == "setdefault")):
		r.walk(n.Kid(2), in)
		return false
	case slices.Contains([]string{"Getenv", "LookupEnv", "getenv"}, name) || (isEnvironment(callee.Kid(0)) && (name == "get" || name == "has")):
		r.read(n.Kid(1), in)
	case name == "EnvVars" || name == "EnvVar" || (name == "BindEnv" && len(args) > 1):
		for _, arg := range args {
			r.read(arg, in)
		}
	case name == "AutomaticEnv" || name == "BindEnv":
		r.Prefixes = append(r.Prefixes, "")
	case name == "SetEnvPrefix" || (holder == "env" && name == "Provider") || (holder == "envconfig" && strings.HasSuffix(name, "Process")):
		r.prefix(n.Kid(1), in)
	case name == "Environ":
		r.Opaque = true
	default:
		for _, k := range r.wrappers[name] {
			if arg := n.Kid(1 + k.param); arg != nil {
				r.read(&ir.Node{Op: ir.Concat, Place: arg.Place, Kids: []*ir.Node{ir.Make(ir.Str, k.before), arg, ir.Make(ir.Str, k.ending)}}, in)
			}
		}
	}
	return true
}

func (r fileReader) prefix(n *ir.Node, in *frame) {
	known, _, _ := strings.Cut(r.spell(n, in, 0), fact.Hole)
	r.Prefixes = append(r.Prefixes, strings.ToUpper(strings.TrimSuffix(known, "_")))
}

// read notes the variable that an expression names, or that the enclosing function is a wrapper.
func (r fileReader) read(n *ir.Node, in *frame) {
	if n == nil {
		return
	}
	name := r.spell(n, in, 0)
	if before, rest, found := strings.Cut(name, paramMark); found {
		param, ending, _ := strings.Cut(rest, paramMark)
		if owner, index := in.declaring(param); owner.name != "" && !strings.Contains(ending, paramMark) {
			if k := (key{index, before, ending}); !slices.Contains(r.wrappers[owner.name], k) && len(r.wrappers[owner.name]) < maxKeys {
				r.wrappers[owner.name], r.fresh = append(r.wrappers[owner.name], k), append(r.fresh, owner.name)
			}
			r.Opaque = true // not every caller may be found
			return
		}
		name = before + fact.Hole
	}
	r.Opaque = r.Opaque || strings.HasPrefix(name, fact.Hole)
	r.Reads = append(r.Reads, fact.Word{Text: name, Place: n.Place.In(r.file)})
}
