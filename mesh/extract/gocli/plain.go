package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/clitree"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// plainSurface describes a program that uses flag or pflag with no command library.
func (md *model) plainSurface() *contract.Surface {
	d := &md.dispatch
	root := &d.root
	// A word that is tested in a roundabout way, and not by a plain branch, is a command too.
	for _, t := range d.tested {
		for _, p := range t.argument.ComparedWith() {
			if commandName().MatchString(p.Text) {
				childOf(t.group, clitree.Word{Text: p.Text, Place: p.Place})
			}
		}
	}
	owners := map[*clitree.Node]bool{}
	give := func(set *flagSet, owner *clitree.Node) {
		owner.Doubt(contract.MoreFlags, !d.seenBy(owner, set).describe(owner, false, nil))
		owners[owner] = true
	}
	// A set that commands add to, and that is parsed after them, is each one's.
	share := func(set *flagSet, owner *clitree.Node) {
		give(set, owner)
		for _, flag := range set.flags {
			if by := d.addedBy[flag]; by != nil && !owners[by] {
				give(set, by)
			}
		}
	}
	for _, pkg := range []string{flagPackage, pflagPackage} {
		if set := md.commandLine[pkg]; set != nil {
			share(set, root)
		}
	}
	loose := slices.Clone(d.sets)
	for _, parsed := range d.parsed {
		if parsed.by != nil {
			if md.actions.readings[parsed.by] = unclear; !owners[parsed.by] {
				md.actions.readings[parsed.by] = md.actions.inspectSet(parsed.set)
			}
			give(parsed.set, parsed.by)
			loose = slices.DeleteFunc(loose, func(set *flagSet) bool { return set == parsed.set })
		}
	}
	for _, set := range loose {
		share(set, d.ownerByName(set, len(loose) == 1))
	}
	if len(root.Flags) == 0 && len(d.sets) == 0 && len(owners) < 2 {
		return nil
	}
	doubt(root, owners)
	if md.commandLine[pflagPackage] != nil {
		surface := md.toSurface(root, contract.Cobra) // the same rules for flags
		surface.Traverses = true
		return surface
	}
	return md.toSurface(root, contract.GoFlag)
}

// seenBy leaves out of a set the flags that were added under another command.
func (d *dispatch) seenBy(owner *clitree.Node, set *flagSet) *flagSet {
	seen := *set
	seen.flags = slices.DeleteFunc(slices.Clone(set.flags), func(flag *eval.Object) bool {
		by := d.addedBy[flag]
		return by != nil && !holds(by, owner)
	})
	return &seen
}

func holds(d *clitree.Node, other *clitree.Node) bool {
	return d == other || slices.ContainsFunc(d.Children, func(child *clitree.Node) bool { return holds(child, other) })
}

// ownerByName places a set that is parsed outside any comparison. If it is the
// only one, and not named after a command, it is the program's own.
func (d *dispatch) ownerByName(set *flagSet, alone bool) *clitree.Node {
	owner := &d.root
	for i, name := range strings.Fields(set.name.Text) {
		known := slices.ContainsFunc(owner.Children, func(child *clitree.Node) bool { return goesBy(child, name) })
		// The name may start with the program's.
		if !known && (alone || (i == 0 && len(owner.Children) > 0 && owner.Incomplete == nil)) {
			continue
		}
		owner.Doubt(contract.MoreCommands, !known)
		owner = childOf(owner, clitree.Word{Text: name, Place: set.name.Place})
	}
	return owner
}

// doubt marks what hand-written dispatch leaves open: a command that parses no
// set may read its flags by hand, and a word that is alone, or is nested and has
// no flags, may be just one of the values that a positional takes.
func doubt(d *clitree.Node, owners map[*clitree.Node]bool) {
	d.Doubt(contract.MoreCommands, len(d.Children) == 1)
	for _, child := range d.Children {
		child.Doubt(contract.MoreFlags, !owners[child])
		parses := slices.ContainsFunc(child.Children, func(inner *clitree.Node) bool { return owners[inner] })
		child.Doubt(contract.MoreCommands, len(child.Children) > 0 && !parses)
		doubt(child, owners)
	}
}
