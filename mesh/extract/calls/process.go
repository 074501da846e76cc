package calls

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// The names that libraries give to starting a process.
var startsProcess = regexp.MustCompile(`(?i)^(?:\$|sh|x|system|sendText|run|runSync)$|exec(?:$|[^u]|ute$|uteCo)|spawn|shell|^command(?:Context|Sync)?$|run_?(?:command|cmd|cli|process)`)

// process looks for an argv among the arguments of a call into a library.
func (f *Finder) process(m *eval.Machine, c *eval.Call) {
	args := c.Args
	if c.Path == "os/exec.CommandContext" {
		args = c.Rest(1)
	}
	if len(args) == 0 {
		return
	}
	name := c.Name
	if c.Node.Text == ir.Tagged && name == "" {
		name = "$" // as in $({ cwd })`...`
	}
	starts := startsProcess.MatchString(name)
	first, second := args[0].Value, eval.Value(eval.Nil{})
	if len(args) > 1 {
		second = args[1].Value
	}
	if options := eval.AsObject(second); options != nil && isList(options.Get("args")) {
		second = options.Get("args")
	}
	_, secondUnknown := second.(*eval.Unknown)
	switch options := eval.AsObject(first); {
	case options != nil:
		f.options(options, starts, c)
	case isList(first) && starts:
		f.argv(eval.Elements(first), c)
		f.guess(eval.Elements(first), c)
	case isList(first):
		f.guess(eval.Elements(first), c)
	case isList(second) && (starts || f.namesProgram(first)):
		f.argv(slices.Concat(args[:1], eval.Elements(second)), c)
	case !starts:
	case c.Lang == ir.Go && (len(args) > 1 || !isCommandLine(first)):
		f.argv(args, c)
	case secondUnknown && !isCommandLine(first):
		f.argv(slices.Concat(args[:1], eval.Elements(second)), c)
	case f.mentionsTarget(eval.ToText(first)):
		f.grouped(func() {
			for _, line := range eval.ToText(first).Variants(m.Path()) {
				f.commandLine(line, c)
			}
		})
	}
}

// options reads {command, args} and {cmd: [...]}.
func (f *Finder) options(o *eval.Object, starts bool, c *eval.Call) {
	for _, key := range []string{"cmd", "command", "file"} {
		switch program, args := o.Get(key), o.Get("args"); {
		case isList(program):
			f.argv(eval.Elements(program), c)
		case isList(args) && (starts || f.namesProgram(program)):
			f.argv(append([]eval.Item{{Value: program}}, eval.Elements(args)...), c)
		}
	}
}

func isList(v eval.Value) bool {
	return slices.ContainsFunc(eval.Alternatives(v), func(alt eval.Value) bool { _, ok := alt.(*eval.List); return ok })
}

func isCommandLine(v eval.Value) bool { return strings.Contains(eval.ToText(v).String(), " ") }

func (f *Finder) namesProgram(v eval.Value) bool {
	return slices.ContainsFunc(eval.ToText(v).Variants(nil), func(t *eval.Text) bool { return f.program(t) != "" })
}

// guess notes a list that reads like the program's arguments, and goes where it cannot be followed.
func (f *Finder) guess(items []eval.Item, c *eval.Call) {
	if _, isList := c.Receiver.(*eval.List); !isList && c.Lang == ir.Script && len(items) > 1 {
		f.argv(append([]eval.Item{{Value: &eval.Unknown{Place: c.Place}}}, items...), c)
	}
}
