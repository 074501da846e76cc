package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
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
	// swaps are its findings of swapped arguments. isSwapped says that one has been repaired in the call itself.
	swaps     []*propose.Use
	isSwapped bool
	// format is the string that holds it, if it is a command line in code.
	format *code.Node
}

// reorder repairs each call that a misplaced word stands in.
func (j *job) reorder(use *propose.Use) (edits []propose.Edit, err error) {
	var heads []fact.Place
	if use.Flag == nil && len(use.Call.Steps) > 0 {
		heads = append(heads, headOf(argv{nil, *use.Call}).Place)
	}
	for _, a := range j.argvsThrough(j.Contract, placedAt(use.Place)) {
		if head := headOf(a).Place; a.Command == use.Call.Command && !slices.Contains(heads, head) && (use.Flag != nil || heads == nil) {
			heads = append(heads, head)
		}
	}
	for _, head := range heads {
		l := j.layoutAt(head)
		own, err := l.repair()
		if use.Flag == nil && !l.isSwapped {
			return j.swapAtCaller(use)
		} else if err != nil {
			return nil, err
		}
		edits = append(edits, own...)
	}
	if len(edits) == 0 {
		return nil, scattered
	}
	return edits, nil
}

// swapAtCaller swaps two arguments of a function that passes them on in their order.
func (j *job) swapAtCaller(use *propose.Use) ([]propose.Edit, error) {
	f := j.open(use.Place.File)
	var pairs [][]span
	isFunction := func(n *code.Node) bool {
		return n.IsStatement && (n.Parent.Parent == nil || strings.HasSuffix(n.Kind, "_definition"))
	}
	if top := f.node(f.offset(use.Place)).Up(isFunction); top != nil {
		for n := range top.All() {
			var pair []span
			for _, slot := range use.Slots {
				pair = append(pair, spansOf(slices.DeleteFunc(slices.Clone(n.Kids), func(arg *code.Node) bool {
					return n.Role != code.Arguments || arg.Kind == "keyword_argument" || !mentions(arg.Source, use.Call.Positionals[slot].Name)
				}))...)
			}
			if len(pair) == 2 && pair[0] != pair[1] {
				pairs = append(pairs, pair)
			}
		}
	}
	if len(pairs) == 1 {
		return slices.Concat(f.replace(pairs[0][0], f.at(pairs[0][1])), f.replace(pairs[0][1], f.at(pairs[0][0]))), nil
	}
	return nil, doubt("the two arguments do not stand side by side under those names")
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
		if isMisplaced(use) && use.Fault.Rule == audit.SwappedArguments && slices.ContainsFunc(l.argvs, func(a argv) bool {
			return slices.Equal(a.Steps, use.Call.Steps) && slices.Equal(a.Positionals, use.Call.Positionals)
		}) {
			l.swaps = append(l.swaps, use)
		}
	}
	return l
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

// sorted groups the words of a call that stand together, and orders them.
func (l *layout) sorted(words []span) (units []unit, order []int, err error) {
	units, ok := l.units(words)
	if !ok || !l.holdsLost(units) {
		return nil, nil, scattered
	}
	return units, l.arrange(units), nil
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
