package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

const scattered doubt = "the command line is put together in a way that allows more than one repair"

// layout is one call as its file writes it.
type layout struct {
	*file
	argvs []argv
	flags []placedFlag
	// swapped are the positionals that must change places, if any, and slots their indexes.
	swapped []fact.Word
	slots   []int
}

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

// reorder repairs each call that a misplaced word stands in.
func (j *job) reorder(use *propose.Use) (edits []propose.Edit, err error) {
	starts := []fact.Place{headOf(argv{&fact.Call{Place: use.Place}, *use.Call}).Place}
	wanted := placedAt(use.Place)
	if use.Flag == nil {
		wanted = placedAt(starts[0])
	} else {
		starts = nil
	}
	for _, a := range j.argvsThrough(j.Contract, wanted) {
		if start := headOf(a).Place; a.Command == use.Call.Command && !slices.Contains(starts, start) {
			starts = append(starts, start)
		}
	}
	for _, start := range starts {
		own, err := j.layoutAt(start).repair()
		if err != nil {
			return nil, err
		}
		edits = append(edits, own...)
	}
	if len(edits) == 0 {
		return nil, scattered
	}
	return edits, nil
}

// headOf is the word after which a command's own begin.
func headOf(a argv) fact.Word {
	if len(a.Steps) == 0 {
		return fact.Word{Text: a.Program, Place: a.Place}
	}
	return a.Steps[len(a.Steps)-1].Word
}

func (j *job) layoutAt(head fact.Place) *layout {
	l := &layout{file: j.open(head.File)}
	l.argvs = slices.DeleteFunc(j.argvsThrough(j.Contract, func(word fact.Word) bool { return word.Place.File == head.File }), func(a argv) bool { return headOf(a).Place != head })
	for _, a := range l.argvs {
		for _, use := range a.Flags {
			if !slices.ContainsFunc(l.flags, func(flag placedFlag) bool { return flag.Word.Place == use.Word.Place && flag.Name == use.Name }) {
				l.flags = append(l.flags, j.place(use, l.file))
			}
		}
	}
	for i := range j.Uses {
		use := &j.Uses[i]
		if isMisplaced(use) && use.Fault.Rule == audit.SwappedArguments && len(use.Call.Steps) > 0 && headOf(argv{nil, *use.Call}).Place == head {
			l.slots, l.swapped = use.Slots, []fact.Word{use.Call.Positionals[use.Slots[0]], use.Call.Positionals[use.Slots[1]]}
		}
	}
	return l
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

func (l *layout) repair() ([]propose.Edit, error) {
	if len(l.argvs) == 0 {
		return nil, scattered
	}
	word := headOf(l.argvs[0])
	head, ok := l.find(word.Place, word.Text)
	if !ok {
		return nil, scattered
	}
	if list, after := l.listOf(head); list != nil {
		return l.repairList(list, after)
	}
	last := head.start
	for _, flag := range l.flags {
		if flag.isLost {
			last = max(last, flag.offset)
		}
	}
	if l.node(head.start) == nil && l.isItem(head) {
		return l.repairWords(l.items(head)[1:])
	}
	return l.repairLine(head, last)
}

// listOf finds the list in code that a command's words go on in, and the index of the first.
func (l *layout) listOf(head span) (list *code.Node, after int) {
	indexOf := func(list *code.Node, offset int) int {
		return slices.IndexFunc(list.Kids, func(kid *code.Node) bool { return kid.Holds(offset) })
	}
	if list = l.listAround(head); list == nil {
		return nil, 0
	}
	// As in spawn("acme", [file, "--yes"]).
	if after = indexOf(list, head.start) + 1; after < len(list.Kids) && list.Kids[after].Role == code.Array {
		return list.Kids[after], 0
	}
	return list, after
}

func spansOf(nodes []*code.Node) (spans []span) {
	for _, n := range nodes {
		spans = append(spans, spanOf(n))
	}
	return spans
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
			if group := flag.node.In(code.Array, code.Arguments); group != nil && (!isInside || group.Start >= u.start && group.End <= u.end && spanOf(group) != u.span || group.Role == code.Array && spanOf(group) == u.span) {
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
func (l *layout) arrange(units []unit) ([]int, error) {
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
	if l.swapped != nil {
		var pair []int
		for k, word := range l.swapped {
			named := slices.DeleteFunc(slices.Clone(others), func(at int) bool { return !strings.Contains(l.at(units[rest[at]].span), word.Name) })
			if slot := l.slots[k]; slot < len(others) && slices.Contains(named, others[slot]) {
				named = others[slot : slot+1]
			}
			if len(named) != 1 || slices.Contains(pair, named[0]) {
				return nil, doubt("the two arguments do not stand by those names beside the command")
			}
			pair = append(pair, named[0])
		}
		rest[pair[0]], rest[pair[1]] = rest[pair[1]], rest[pair[0]]
	}
	return slices.Concat(early, lost, rest), nil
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

// sorted groups the words of a call that stand together, and orders them.
func (l *layout) sorted(words []span) (units []unit, order []int, err error) {
	units, ok := l.units(words)
	if !ok || !l.holdsLost(units) {
		return nil, nil, scattered
	}
	order, err = l.arrange(units)
	return units, order, err
}

func (l *layout) repairWords(words []span) ([]propose.Edit, error) {
	units, order, err := l.sorted(words)
	if err != nil {
		return nil, err
	}
	var spans []span
	for _, u := range units {
		spans = append(spans, u.span)
	}
	return l.permute(spans, order)
}
