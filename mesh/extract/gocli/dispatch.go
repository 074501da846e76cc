package gocli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// dispatch follows a program that picks its subcommands by comparing its own arguments with words.
type dispatch struct {
	root    described
	current *described
	sets    []*flagSet
	parsed  []parsedSet
	// picked holds the command of each function or struct in a map of commands, and named that of each name in a table.
	picked map[any]*described
	named  map[fact.Place]*described
}

type parsedSet struct {
	set *flagSet
	by  *described // nil outside any comparison
}

// Assume treats a branch on an argument as a subcommand.
func (md *model) Assume(condition *eval.Unknown, run func()) {
	d := &md.dispatch
	words := slices.DeleteFunc(slices.Clone(condition.Equals), func(p eval.Piece) bool { return p.Text == "" || p.Text[0] == '-' })
	if condition.Subject.Path != eval.ArgvPath || len(words) == 0 {
		run()
		return
	}
	command := d.subcommand(word{words[0].Text, words[0].Place})
	for _, alias := range words[1:] {
		if !command.goesBy(alias.Text) {
			command.Aliases = append(command.Aliases, alias.Text)
		}
	}
	d.named[words[0].Place] = command
	d.within(command, run)
}

// Select treats a map that is indexed by an argument as a list of subcommands.
func (md *model) Select(key *eval.Unknown, names []eval.Value, entries []eval.Item) {
	if key.Path != eval.ArgvPath {
		return
	}
	d := &md.dispatch
	for i, entry := range entries {
		words, known := spellings(names[i])
		if !known {
			d.here().lacks(contract.MoreCommands, true)
		}
		if len(words) != 1 || words[0].text[0] == '-' {
			continue
		}
		for _, alt := range eval.Alternatives(entry.Value) {
			handle := eval.Identity(alt)
			if first := d.picked[handle]; first != nil && slices.Contains(d.here().children, first) {
				if !first.goesBy(words[0].text) {
					first.Aliases = append(first.Aliases, words[0].text)
				}
			} else if command := d.subcommand(words[0]); handle != nil {
				d.picked[handle] = command
			}
		}
	}
}

// enter follows a call into a command that an earlier look-up picked, and returns nil for any other.
func (d *dispatch) enter(m *eval.Machine, c *eval.Call) (result eval.Value) {
	command := cmp.Or(d.picked[c.Func], d.picked[eval.Identity(c.Receiver)])
	if o := eval.AsObject(c.Receiver); command == nil && o != nil && len(d.named) > 0 {
		for _, member := range []string{"name", "Name"} {
			if name, ok := o.Get(member).(*eval.Text); ok {
				command = cmp.Or(command, d.named[name.Place()])
			}
		}
	}
	if command != nil && slices.Contains(d.here().children, command) {
		d.within(command, func() { result = m.Follow(c) })
	}
	return result
}

func (d *dispatch) here() *described { return cmp.Or(d.current, &d.root) }

func (d *dispatch) within(command *described, run func()) {
	outer := d.current
	d.current = command
	run()
	d.current = outer
}

// subcommand returns the command that a word picks here. A command that tests its own name again stays itself.
func (d *dispatch) subcommand(name word) *described {
	if d.current != nil && d.current.goesBy(name.text) {
		return d.current
	}
	return d.here().child(name)
}

func (d *described) goesBy(name string) bool {
	return d.names[0].text == name || slices.Contains(d.Aliases, name)
}

func (d *described) child(name word) *described {
	for _, child := range d.children {
		if child.goesBy(name.text) {
			return child
		}
	}
	d.children = append(d.children, &described{names: []word{name}})
	return d.children[len(d.children)-1]
}

func (d *dispatch) parse(set *flagSet) { d.parsed = append(d.parsed, parsedSet{set, d.current}) }

// plainSurface describes a program that uses flag or pflag with no command library.
func (md *model) plainSurface() *contract.Surface {
	d := &md.dispatch
	root := &d.root
	owners := map[*described]bool{}
	give := func(set *flagSet, owner *described) {
		owner.lacks(contract.MoreFlags, !set.describe(owner, false, nil))
		owners[owner] = true
	}
	for _, pkg := range []string{flagPackage, pflagPackage} {
		if set := md.commandLine[pkg]; set != nil {
			give(set, root)
		}
	}
	loose := slices.Clone(d.sets)
	for _, parsed := range d.parsed {
		if parsed.by != nil {
			give(parsed.set, parsed.by)
			loose = slices.DeleteFunc(loose, func(set *flagSet) bool { return set == parsed.set })
		}
	}
	for _, set := range loose {
		give(set, d.ownerByName(set, len(loose) == 1))
	}
	if len(root.Flags) == 0 && len(d.sets) == 0 && len(owners) < 2 {
		return nil
	}
	doubt(root, owners)
	if md.commandLine[pflagPackage] != nil {
		return md.toSurface(root, contract.Cobra) // the same rules for flags
	}
	return md.toSurface(root, contract.GoFlag)
}

// ownerByName places a set that is parsed outside any comparison. If it is the
// only one, and not named after a command, it is the program's own.
func (d *dispatch) ownerByName(set *flagSet, alone bool) *described {
	owner := &d.root
	for i, name := range strings.Fields(set.name.text) {
		known := slices.ContainsFunc(owner.children, func(child *described) bool { return child.goesBy(name) })
		// The name may start with the program's.
		if !known && (alone || (i == 0 && len(owner.children) > 0 && owner.Incomplete == nil)) {
			continue
		}
		owner.lacks(contract.MoreCommands, !known)
		owner = owner.child(word{name, set.name.place})
	}
	return owner
}

// doubt marks what hand-written dispatch leaves open: a command that parses no
// set may read its flags by hand, and a lone word among positionals is a special case, not a list.
func doubt(d *described, owners map[*described]bool) {
	d.lacks(contract.MoreCommands, len(d.children) == 1)
	for _, child := range d.children {
		child.lacks(contract.MoreFlags, !owners[child])
		doubt(child, owners)
	}
}
