package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// dispatch follows a program that picks its subcommands by comparing its own arguments with words.
type dispatch struct {
	root    described
	current *described
	sets    []*flagSet
	parsed  []parsedSet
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
	outer := d.current
	if outer == nil {
		d.current = &d.root
	}
	d.current = d.current.child(word{words[0].Text, words[0].Place})
	for _, alias := range words[1:] {
		if !slices.Contains(d.current.Aliases, alias.Text) {
			d.current.Aliases = append(d.current.Aliases, alias.Text)
		}
	}
	run()
	d.current = outer
}

func (d *described) child(name word) *described {
	for _, child := range d.children {
		if child.names[0].text == name.text {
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
	root := &described{children: d.root.children}
	parser := contract.GoFlag
	for _, pkg := range []string{flagPackage, pflagPackage} {
		if set := md.commandLine[pkg]; set != nil {
			root.lacks(contract.MoreFlags, !set.describe(root, false, nil))
		}
	}
	var loose []*flagSet
	for _, set := range d.sets {
		placed := false
		for _, parsed := range d.parsed {
			if parsed.set == set && parsed.by != nil {
				parsed.by.lacks(contract.MoreFlags, !set.describe(parsed.by, false, nil))
				placed = true
			}
		}
		if !placed {
			loose = append(loose, set)
		}
	}
	for _, set := range loose {
		owner := root
		// The only set outside any comparison is the program's own. Several are told apart by their names.
		if len(loose) > 1 {
			for _, name := range strings.Fields(set.name.text) {
				owner.lacks(contract.MoreCommands, true)
				owner = owner.child(word{name, set.name.place})
			}
		}
		owner.lacks(contract.MoreFlags, !set.describe(owner, false, nil))
	}
	if global := md.commandLine[pflagPackage]; global != nil {
		parser = contract.Cobra // the same rules for flags
	}
	if len(root.Flags) == 0 && len(d.sets) == 0 {
		return nil
	}
	return md.toSurface(root, parser)
}
