package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

// placedFlag is a flag of any argv of the call.
type placedFlag struct {
	contract.FlagUse
	// offset is -1 in another file.
	offset   int
	node     *code.Node
	variable string
	// hasValues says that its values follow within its own string.
	hasValues, isLost bool
}

// unit is what moves as one: a flag with its values, a group of flags, or anything else.
type unit struct {
	span
	flags []*placedFlag
}

func (u unit) isFlag() bool  { return len(u.flags) > 0 }
func (u unit) isOther() bool { return !u.isFlag() }
func (u unit) isLost() bool {
	return slices.ContainsFunc(u.flags, func(flag *placedFlag) bool { return flag.isLost })
}

func (j *job) place(use contract.FlagUse, in *file) placedFlag {
	own := j.open(use.Word.Place.File)
	start := max(0, own.start(use.Word))
	flag := placedFlag{FlagUse: use, offset: in.start(use.Word), node: own.node(start)}
	flag.variable = variableOf(flag.node)
	flag.hasValues = strings.HasPrefix(own.text[start:], use.Word.Text+" ") && flag.node.In(code.Array) == nil
	flag.isLost = slices.ContainsFunc(j.Uses, func(other propose.Use) bool {
		return isMisplaced(&other) && other.Place == use.Word.Place && other.Flag != nil && other.Flag == use.Flag
	})
	return flag
}

// units groups elements. It fails if a flag's value, or a group's, is not where it should be.
func (l *layout) units(elements []span) (units []unit, ok bool) {
	for i := 0; i < len(elements); i++ {
		u, values := unit{span: elements[i]}, 0
		for k := range l.flags {
			flag := &l.flags[k]
			isInside := u.holds(flag.offset)
			isListed := slices.ContainsFunc(elements, func(element span) bool { return element.holds(flag.offset) })
			if !isInside && (isListed || flag.variable == "" || !mentions(l.at(u.span), flag.variable)) {
				continue
			}
			u.flags = append(u.flags, flag)
			if group := flag.node.In(code.Array, code.Arguments); group != nil && (!isInside || u.holds(group.Start) && group.End <= u.end) {
				if flag.offset >= 0 && !l.holdsOnlyFlags(group) {
					return nil, false
				}
			} else if !flag.hasValues || (isInside && u.end <= flag.offset+len(flag.Word.Text)) {
				values = max(values, flag.separateValues())
			}
		}
		if i += values; i >= len(elements) {
			return units, !u.isLost()
		}
		if u.end = elements[i].end; u.isLost() && !l.endsRight(u, elements[i]) {
			return nil, false
		}
		units = append(units, u)
	}
	return units, true
}

func (l *layout) holdsOnlyFlags(list *code.Node) bool {
	units, ok := l.units(spansOf(list.Kids))
	return ok && len(units) > 0 && !slices.ContainsFunc(units, unit.isOther)
}

func (flag *placedFlag) separateValues() int {
	if flag.Value == nil || flag.Value.Place == flag.Word.Place {
		return 0
	}
	return 1 + len(flag.More)
}

// endsRight holds the last word that was cut for a flag against the one that its parser read.
func (l *layout) endsRight(u unit, last span) bool {
	flag := u.flags[0]
	word := flag.Word
	if flag.separateValues() > 0 {
		word = append([]fact.Word{*flag.Value}, flag.More...)[len(flag.More)]
	}
	bare := strings.NewReplacer(`"`, "", `'`, "", `\`, "").Replace
	return l.node(last.start) != nil && l.node(last.start).In(code.Text) == nil || !word.Literal() || !last.holds(l.start(word)) || strings.Contains(bare(l.at(last)), bare(word.Text))
}

// arrange returns the units in their right order, as indexes.
func (l *layout) arrange(units []unit) []int {
	var early, lost, rest, others []int
	for i, u := range units {
		switch {
		case u.isFlag() && others == nil:
			early = append(early, i)
		case u.isLost():
			lost = append(lost, i)
		case u.isFlag():
			rest = append(rest, i)
		default:
			rest, others = append(rest, i), append(others, len(rest))
		}
	}
	// A wrapper's callers have a finding each, under names of their own.
	for _, swap := range l.swaps {
		var pair []int
		for _, slot := range swap.Slots {
			named := slices.DeleteFunc(slices.Clone(others), func(at int) bool { return !mentions(l.spelled(units[rest[at]].span), swap.Call.Positionals[slot].Name) })
			if slot < len(others) && slices.Contains(named, others[slot]) {
				named = others[slot : slot+1]
			}
			pair = append(pair, named...)
		}
		if len(pair) == 2 && pair[0] < pair[1] {
			rest[pair[0]], rest[pair[1]], l.isSwapped = rest[pair[1]], rest[pair[0]], true
			break
		}
	}
	return slices.Concat(early, lost, rest)
}

// holdsLost reports whether each flag that has to move is in one of the units.
func (l *layout) holdsLost(units []unit) bool {
	for i := range l.flags {
		if l.flags[i].isLost && !slices.ContainsFunc(units, func(u unit) bool { return slices.Contains(u.flags, &l.flags[i]) }) {
			return false
		}
	}
	return true
}
