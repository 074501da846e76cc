package gocli

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var commandName = lazy.Regexp(`^\w[\w:.-]*$`)

// dispatch follows a program that picks its subcommands by comparing its own arguments with words.
type dispatch struct {
	root    clitree.Node
	current *clitree.Node
	sets    []*flagSet
	parsed  []parsedSet
	tested  []testedArgument
	// picked holds the command of each function or struct in a map of commands, and named that of each name in a table.
	picked  map[any]*clitree.Node
	named   map[fact.Place]*clitree.Node
	addedBy map[*eval.Object]*clitree.Node // the command under which each flag was defined, or nil
	readers map[*ir.Node]bool              // whether each function names the arguments or a set of flags
}

type parsedSet struct {
	set *flagSet
	by  *clitree.Node // nil outside any comparison
}

// testedArgument is the argument that picks among a group's commands.
type testedArgument struct {
	argument *eval.Unknown
	group    *clitree.Node
}

// Assume treats a branch on an argument as a subcommand.
func (md *model) Assume(condition *eval.Unknown, run func()) {
	d := &md.dispatch
	words := slices.DeleteFunc(slices.Clone(condition.Equals), func(p eval.Piece) bool { return !commandName().MatchString(p.Text) })
	if condition.Subject.Path != eval.ArgvPath || len(words) == 0 {
		run()
		return
	}
	command := d.subcommand(clitree.Word{Text: words[0].Text, Place: words[0].Place})
	for _, alias := range words[1:] {
		if !goesBy(command, alias.Text) {
			command.Aliases = append(command.Aliases, alias.Text)
		}
	}
	d.named[words[0].Place] = command
	if command != d.current && !slices.ContainsFunc(d.tested, func(t testedArgument) bool { return t.argument == condition.Subject }) {
		d.tested = append(d.tested, testedArgument{condition.Subject, d.here()})
	}
	d.within(command, run)
}

// Select treats a map that is indexed by an argument as a list of subcommands.
func (md *model) Select(key *eval.Unknown, names []eval.Value, entries []eval.Item) {
	if key.Path != eval.ArgvPath {
		return
	}
	d := &md.dispatch
	for i, entry := range entries {
		words, known := clitree.Spellings(names[i])
		if !known {
			d.here().Doubt(contract.MoreCommands, true)
		}
		if len(words) != 1 || !commandName().MatchString(words[0].Text) {
			continue
		}
		for _, alt := range eval.Alternatives(entry.Value) {
			handle := eval.Identity(alt)
			if first := d.picked[handle]; first != nil && slices.Contains(d.here().Children, first) {
				if !goesBy(first, words[0].Text) {
					first.Aliases = append(first.Aliases, words[0].Text)
				}
			} else if command := d.subcommand(words[0]); handle != nil {
				d.picked[handle] = command
			}
		}
	}
}

// enter follows a call of one of the repo's functions, which may be a command that an earlier look-up picked.
func (md *model) enter(m *eval.Machine, c *eval.Call) (result eval.Value) {
	d := &md.dispatch
	command := cmp.Or(d.picked[c.Func], d.picked[eval.Identity(c.Receiver)])
	if o := eval.AsObject(c.Receiver); command == nil && o != nil && len(d.named) > 0 {
		for _, member := range []string{"name", "Name"} {
			if name, ok := o.Get(member).(*eval.Text); ok {
				command = cmp.Or(command, d.named[name.Place()])
			}
		}
	}
	if command != nil && slices.Contains(d.here().Children, command) {
		d.within(command, func() { result = md.Follow(m, c, true) })
		return result
	}
	// Once a command has parsed its flags, what it goes on to do is its work, and declares nothing.
	isWorking := d.current != nil && slices.ContainsFunc(d.parsed, func(p parsedSet) bool { return p.by != nil && holds(p.by, d.current) })
	return md.Follow(m, c, !isWorking || d.mayReadArguments(c))
}

func (d *dispatch) mayReadArguments(c *eval.Call) bool {
	fn := c.Func.Node()
	reads, known := d.readers[fn]
	if !known {
		reads = refersTo(fn, []string{"Arg", "Args", "FlagSet", "NewFlagSet"})
		d.readers[fn] = reads
	}
	return reads || slices.ContainsFunc(c.Args, func(it eval.Item) bool { return eval.IsArgument(it.Value) })
}

func (d *dispatch) here() *clitree.Node { return cmp.Or(d.current, &d.root) }

func (d *dispatch) within(command *clitree.Node, run func()) {
	outer := d.current
	d.current = command
	run()
	d.current = outer
}

// subcommand returns the command that a word picks here. A command that tests its own name again stays itself.
func (d *dispatch) subcommand(name clitree.Word) *clitree.Node {
	if d.current != nil && goesBy(d.current, name.Text) {
		return d.current
	}
	return childOf(d.here(), name)
}

func goesBy(d *clitree.Node, name string) bool {
	return d.Names[0].Text == name || slices.Contains(d.Aliases, name)
}

func childOf(d *clitree.Node, name clitree.Word) *clitree.Node {
	for _, child := range d.Children {
		if goesBy(child, name.Text) {
			return child
		}
	}
	d.Children = append(d.Children, &clitree.Node{Names: []clitree.Word{name}})
	return d.Children[len(d.Children)-1]
}

func (d *dispatch) parse(set *flagSet) {
	if parsed := (parsedSet{set, d.current}); !slices.Contains(d.parsed, parsed) {
		d.parsed = append(d.parsed, parsed)
	}
}
