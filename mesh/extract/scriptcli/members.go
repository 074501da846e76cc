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

// What the readers of every library share.

func isComputed(text string) bool { return strings.Contains(text, fact.Hole) }

// eachObject visits the objects of a list. sure says that one is there on every path, and complete that those are all.
func eachObject(list eval.Value, visit func(o *eval.Object, sure bool)) (complete bool) {
	complete = true
	for _, it := range eval.Elements(list) {
		found, known := clitree.Objects(it.Value)
		// Unset is what the evaluator makes of a member that only unseen code has set.
		complete = complete && known && len(found) > 0
		for _, o := range found {
			visit(o, len(it.Guard) == 0 && len(eval.Alternatives(it.Value)) == 1)
		}
	}
	return complete
}

// choices lists the values that a list allows, or nothing if one of them is not known.
func choices(list eval.Value) []string {
	if eval.IsDict(list) && !eval.AsObject(list).Open {
		return slices.Clone(eval.AsObject(list).Keys())
	}
	var values []string
	for _, it := range eval.Elements(list) {
		for _, alt := range eval.Alternatives(it.Value) {
			value, known := eval.Const(alt)
			if !known || it.Spread {
				return nil
			}
			if clitree.IsSet(alt) && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}

// defaultOf spells a default, unless it is computed or says no more than "off".
func defaultOf(v eval.Value) string {
	if _, isList := v.(*eval.List); isList {
		return strings.Join(choices(v), ",")
	}
	if text, _ := eval.Const(v); v != eval.Bool(false) {
		return text
	}
	return ""
}

// named gives a flag its spellings, of which the longest is its name.
func named(flag contract.Flag, names []string, at fact.Place) contract.Flag {
	main := max(0, slices.IndexFunc(names, func(name string) bool { return len(name) > len("-n") }))
	flag.Name, flag.Aliases, flag.Place = names[main], slices.Delete(slices.Clone(names), main, main+1), at
	return flag
}

// newNode starts the description of a command.
func newNode(o *eval.Object, name, aliases eval.Value) (d *clitree.Node, isNamed bool) {
	d = &clitree.Node{Source: o}
	names, knownNames := clitree.Spellings(name)
	others, knownAliases := clitree.Texts(aliases)
	d.Names, d.Aliases = names, others
	if known := commandOf(o); known == nil || known.escaped {
		d.Doubt(contract.MoreCommands, true)
		d.Doubt(contract.MoreFlags, true)
	}
	return d, knownNames && knownAliases && len(names) > 0
}

// adopt adds a command to its group, or else leaves a gap there.
func adopt(group, child *clitree.Node, isNamed bool) {
	// No one word picks a name with a space in it, so the group must have rules of its own.
	count := len(child.Names)
	child.Names = slices.DeleteFunc(child.Names, func(name clitree.Word) bool { return strings.Contains(name.Text, " ") })
	group.Doubt(contract.MoreCommands, !isNamed || len(child.Names) < count)
	group.Children = append(group.Children, child)
}

// loosen says that a command's positionals are not known for sure.
func loosen(d *clitree.Node) { d.ExactArgs, d.ArgsFromHelp = false, true }

// passOnAfter says that a command reads no flags once it has its i'th positional.
func passOnAfter(d *clitree.Node, i int) {
	if d.AfterDashes = "args"; i < len(d.Args) {
		d.AfterDashes = d.Args[i].Name
	}
}

// alwaysFails reports whether a block ends in an error or in help, whatever it is given.
func alwaysFails(block *ir.Node) bool {
	if block == nil {
		return false
	}
	for _, statement := range block.Kids {
		last := statement != nil && statement.Op == ir.Return
		if last {
			statement = statement.Kid(0)
		}
		if target := statement.Kid(0); statement != nil && (statement.Op == ir.Abort || (target != nil && target.Op == ir.Member && slices.Contains(failures, target.Text) && !isLog(target))) {
			return true
		}
		if last || statement.Any(func(n *ir.Node) bool { return n.Op == ir.Return }) {
			break
		}
	}
	return false
}

var failures = []string{"error", "exit", "exitCode", "help", "outputHelp", "unknownCommand"}

func isLog(member *ir.Node) bool {
	holder := strings.ToLower(member.Kid(0).Text)
	return holder == "console" || strings.Contains(holder, "log")
}
