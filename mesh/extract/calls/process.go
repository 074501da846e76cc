package calls

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

// goCommand is the Kind of what exec.Command returns.
const goCommand = "os/exec.Cmd"

var (
	// The names that libraries give to starting a process.
	startsProcess = named(`^(?:\$|(?:exec|execFile|spawn|execa|execaCommand)(?:Sync)?|getExecOutput|cross-spawn|Command(?:Context)?)$`)
	// Names that may mean the same, or something else.
	mayStartProcess = named(`(?i)^(?:sh|x|system|sendText|run\w?|runSync|output)$|exec(?:$|[^u]|ute$|uteCo)|spawn|shell|^command(?:Sync)?$|run_?(?:command|cmd|cli|process)`)
	// The names of functions that add to a list which they are given.
	addsToList = named(`^_?(?:add|append|push|extend|apply|fill|populate)[A-Z_]`)
)

// process looks for an argv among the arguments of a call into a library.
func (f *Finder) process(c *eval.Call) eval.Value {
	for _, arg := range c.Args {
		if list, isList := arg.Value.(*eval.List); isList && c.Lang != ir.Go && addsToList(c.Name) {
			defer f.machine.Lengthen(list, c.Place)
		}
	}
	if c.Lang == ir.Python {
		return f.pythonProcess(c)
	}
	switch c.Path {
	case "os/exec.Command":
		return f.goCommand(c.Args, c)
	case "os/exec.CommandContext":
		return f.goCommand(c.Rest(1), c)
	case "syscall.Exec", "golang.org/x/sys/unix.Exec", "os.StartProcess":
		f.argv(eval.Elements(c.Arg(1)), c)
	case goCommand + ".Run", goCommand + ".Start", goCommand + ".Output", goCommand + ".CombinedOutput":
		if cmd := eval.AsObject(c.Receiver); cmd != nil {
			f.argv(eval.Elements(cmd.Get("Args")), c)
		}
	default:
		name := c.Name
		if c.Node.Text == ir.Tagged && name == "" {
			name = "$" // as in $({ cwd })`...`
		}
		if pattern := eval.AsObject(c.Receiver); len(c.Args) > 0 && (pattern == nil || pattern.Kind != "RegExp") && !reports(name) {
			sure := startsProcess(name)
			f.doubting(!sure, func() { f.arguments(c, sure || mayStartProcess(name)) })
		}
	}
	return nil
}

func (f *Finder) doubting(doubtful bool, read func()) {
	defer func(outer bool) { f.doubtful = outer }(f.doubtful)
	f.doubtful = doubtful
	read()
}

// goCommand reads an argv and keeps it, since more may be appended to Args before it runs.
func (f *Finder) goCommand(args []eval.Item, c *eval.Call) eval.Value {
	f.argv(args, c)
	cmd := f.libraryObject(goCommand)
	f.machine.Set(cmd, "Args", f.machine.NewList(args))
	return cmd
}

// arguments tells apart the shapes in which a command is handed over.
func (f *Finder) arguments(c *eval.Call, starts bool) {
	args := c.Args
	if c.Name == "CommandContext" && len(args) > 1 {
		args = args[1:]
	}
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
		if starts {
			f.options(options, c)
		}
	case isList(first):
		if starts {
			f.argv(eval.Elements(first), c)
		}
		f.guess(eval.Elements(first), c)
	case isList(second) && starts && f.isCommandLine(first):
		f.commandLines(eval.Concat(first, eval.Literal(" ", c.Place), eval.Quote(second)), c)
	case isList(second) && (starts || f.namesProgram(first)):
		f.argv(slices.Concat(args[:1], eval.Elements(second)), c)
	case !starts:
	case c.Lang == ir.Go && (len(args) > 1 || !f.isCommandLine(first)):
		f.argv(args, c)
	case secondUnknown && !f.isCommandLine(first):
		f.argv(slices.Concat(args[:1], eval.Elements(second)), c)
	default:
		f.commandLines(eval.ToText(first), c)
	}
}

func (f *Finder) commandLines(text *eval.Text, c *eval.Call) {
	if f.mentionsTarget(text) {
		f.grouped(func() {
			for _, line := range text.Variants(f.machine.Path()) {
				f.commandLine(line, c)
			}
		})
	}
}

// Record implements eval.RecordWatcher. An object such as {command, args} is run by whoever reads it.
func (f *Finder) Record(o *eval.Object, literal *ir.Node) {
	if (isList(o.Get("args")) || isList(o.Get("command")) || isList(o.Get("cmd"))) && len(f.target.Programs) > 0 {
		f.doubting(true, func() { f.options(o, &eval.Call{Place: o.Place, Lang: ir.Script, Node: literal}) })
	}
}

// options reads {command, args} and {cmd: [...]}.
func (f *Finder) options(o *eval.Object, c *eval.Call) {
	for _, key := range []string{"cmd", "command", "file"} {
		switch program, args := o.Get(key), o.Get("args"); {
		case isList(program):
			f.argv(eval.Elements(program), c)
		case isList(args) && member(o, key) != nil:
			f.argv(append([]eval.Item{{Value: program}}, eval.Elements(args)...), c)
		}
	}
}

func isList(v eval.Value) bool {
	return slices.ContainsFunc(eval.Alternatives(v), func(alt eval.Value) bool { _, ok := alt.(*eval.List); return ok })
}

// isCommandLine tells a line from a program, whose path may hold spaces too.
func (f *Finder) isCommandLine(v eval.Value) bool {
	return strings.Contains(eval.ToText(v).String(), " ") && !f.namesProgram(v)
}

func (f *Finder) namesProgram(v eval.Value) bool {
	return slices.ContainsFunc(eval.ToText(v).Variants(nil), func(t *eval.Text) bool { return f.program(t) != "" })
}

// guess notes a list that reads like the program's arguments, and goes where it cannot be followed.
func (f *Finder) guess(items []eval.Item, c *eval.Call) {
	if _, isList := c.Receiver.(*eval.List); !isList && c.Lang == ir.Script && len(items) > 1 {
		f.argv(append([]eval.Item{{Value: &eval.Unknown{Place: c.Place}}}, items...), c)
	}
}
