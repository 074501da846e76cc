package gocli

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
)

// plainSurface describes a program that uses flag or pflag with no command library.
func (md *model) plainSurface() *contract.Surface {
	d := &md.dispatch
	root := &d.root
	// A word that is tested in a roundabout way, and not by a plain branch, is a command too.
	for _, t := range d.tested {
		for _, p := range t.argument.ComparedWith() {
			if commandName.MatchString(p.Text) {
				t.group.child(word{p.Text, p.Place})
			}
		}
	}
	owners := map[*described]bool{}
	give := func(set *flagSet, owner *described) {
		owner.lacks(contract.MoreFlags, !d.seenBy(owner, set).describe(owner, false, nil))
		owners[owner] = true
	}
	// A set that commands add to, and that is parsed after them, is each one's.
	share := func(set *flagSet, owner *described) {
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
			if parsed.by.reading = unclear; !owners[parsed.by] {
				parsed.by.reading = md.actions.inspectSet(parsed.set)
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
func (d *dispatch) seenBy(owner *described, set *flagSet) *flagSet {
	seen := *set
	seen.flags = slices.DeleteFunc(slices.Clone(set.flags), func(flag *eval.Object) bool {
		by := d.addedBy[flag]
		return by != nil && !by.holds(owner)
	})
	return &seen
}

func (d *described) holds(other *described) bool {
	return d == other || slices.ContainsFunc(d.children, func(child *described) bool { return child.holds(other) })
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
// set may read its flags by hand, and a word that is alone, or is nested and has
// no flags, may be just one of the values that a positional takes.
func doubt(d *described, owners map[*described]bool) {
	d.lacks(contract.MoreCommands, len(d.children) == 1)
	for _, child := range d.children {
		child.lacks(contract.MoreFlags, !owners[child])
		parses := slices.ContainsFunc(child.children, func(inner *described) bool { return owners[inner] })
		child.lacks(contract.MoreCommands, len(child.children) > 0 && !parses)
		doubt(child, owners)
	}
}
