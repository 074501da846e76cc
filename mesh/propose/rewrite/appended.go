package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

const unsettled doubt = "a positional may have another value by the time that the flags are added"

// addition is a list that a statement adds to an argv.
type addition struct {
	list  *code.Node
	units []unit
}

// repairList reorders a list in code, whose elements from an index on follow the command's name.
func (l *layout) repairList(list *code.Node, after int) ([]propose.Edit, error) {
	own := spansOf(list.Kids[after:])
	units, ok := l.units(own)
	switch {
	case !ok:
		return nil, scattered
	case l.holdsLost(units):
		return l.repairWords(own)
	case list.Kind == "list" && list.Parent.Kind == "binary_operator":
		return l.repairSum(addition{list, units})
	case list.Into() == "" || list.Kind == "tuple" || !list.IsUnconditional():
		return nil, scattered
	}
	additions, statements := l.additionsTo(addition{list, units})
	if additions == nil {
		return nil, scattered
	}
	return l.appendPositionals(additions, statements)
}

// repairSum makes the positionals of Python's `[command, id] + flags` a term of their own, after the flags.
func (l *layout) repairSum(first addition) (edits []propose.Edit, err error) {
	sum, all := first.list, first.units
	for !l.holdsLost(all) {
		if sum.Parent.Kind != "binary_operator" || sum.Parent.Kids[0] != sum {
			return nil, scattered
		}
		sum = sum.Parent
		term, ok := l.units([]span{spanOf(sum.Kids[1])})
		if !ok || len(term) == 0 || term[0].isOther() {
			return nil, scattered
		}
		all = append(slices.Clip(all), term...)
	}
	var elements []string
	positionals := slices.DeleteFunc(slices.Clone(first.units), unit.isFlag)
	for _, i := range l.arrange(positionals) {
		elements, edits = append(elements, l.at(positionals[i].span)), append(edits, l.replace(l.withSeparator(first, positionals[i]), "")...)
	}
	if len(elements) == 0 || l.dropsComment(edits, positionals) {
		return nil, scattered
	}
	return append(edits, l.replace(span{sum.End, sum.End}, " + ["+strings.Join(elements, ", ")+"]")...), nil
}

// additionsTo follows a variable through the statements after its list, up to the one with the last flag that has to move.
// It returns nil if one of them does anything else with it.
func (l *layout) additionsTo(first addition) (additions []addition, statements []*code.Node) {
	variable, start := first.list.Into(), first.list.Statement()
	additions, all := []addition{first}, first.units
	for _, statement := range start.Parent.Kids[slices.Index(start.Parent.Kids, start)+1:] {
		named, explained := len(occurrences(l.text, spanOf(statement), variable)), 0
		for n := range statement.All() {
			if (n.Role != code.Array && n.Role != code.Arguments) || n.Into() != variable {
				continue
			}
			units, ok := l.units(spansOf(n.Kids))
			lead := l.text[n.Parent.Start:n.Start]
			if !ok || (n.Parent.Role == code.Binding && !strings.Contains(lead, "+=")) {
				return nil, nil
			}
			additions, all = append(additions, addition{n, units}), append(slices.Clip(all), units...)
			if explained++; n.Lang == ir.Go {
				explained++
			}
		}
		if statements = append(statements, statement); named > explained && countNames(statement, variable) > explained {
			return nil, nil
		}
		if l.holdsLost(all) {
			return additions, statements
		}
	}
	return nil, nil
}

// countNames counts the references to a variable, which may be a member such as this.args.
func countNames(in *code.Node, variable string) (count int) {
	for n := range in.All() {
		if n.Source == variable && (n.Role == code.Name && n.Kind != "property_identifier" || strings.Contains(variable, ".")) {
			count++
		}
	}
	return count
}

// appendPositionals takes the positionals out of their lists, and adds them after the last of the statements.
// That leaves each flag's condition as it is.
func (l *layout) appendPositionals(additions []addition, statements []*code.Node) (edits []propose.Edit, err error) {
	var positionals []unit
	for i, a := range additions {
		others := slices.DeleteFunc(slices.Clone(a.units), unit.isFlag)
		if len(others) == 0 {
			continue
		}
		statement := a.list.Statement()
		if !a.list.IsUnconditional() || statement.Parent != additions[0].list.Statement().Parent {
			return nil, doubt("a positional is added on a condition")
		}
		if positionals = append(positionals, others...); i > 0 && len(others) == len(a.units) {
			if !l.isAloneOnLine(spanOf(statement)) || strings.TrimSpace(l.text[statement.End:l.lineAround(statement.End-1).end]) != "" {
				return nil, scattered
			}
			edits = append(edits, l.replace(span{l.lineAround(statement.Start).start - 1, statement.End}, "")...)
			continue
		}
		for _, u := range others {
			edits = append(edits, l.replace(l.withSeparator(a, u), "")...)
		}
	}
	var elements []string
	for _, i := range l.arrange(positionals) {
		if elements = append(elements, l.at(positionals[i].span)); l.mayChange(positionals[i].span, statements) {
			return nil, unsettled
		}
	}
	if len(elements) == 0 || l.dropsComment(edits, positionals) {
		return nil, scattered
	}
	added, err := l.insertAfter(statements[len(statements)-1], additions[0].list.Append(elements))
	return append(edits, added...), err
}

// insertAfter adds a statement on a line of its own, below one that has its lines to itself.
func (f *file) insertAfter(last *code.Node, statement string) ([]propose.Edit, error) {
	end := f.lineAround(last.End-1).end - 1
	indent, rest := f.text[f.lineAround(last.Start).start:last.Start], strings.TrimSpace(f.text[min(last.End, end):end])
	if strings.TrimSpace(indent) != "" || (rest != "" && rest[0] != '#' && !strings.HasPrefix(rest, "//")) {
		return nil, scattered
	}
	return f.replace(span{end, end}, "\n"+indent+statement), nil
}

// withSeparator is an element with what parts it from the one before or, if no other stays before it, from the next.
func (l *layout) withSeparator(a addition, u unit) span {
	kids := a.list.Kids
	at := slices.IndexFunc(kids, func(kid *code.Node) bool { return kid.Start == u.start })
	isLeading := a.units[0].start == kids[0].Start && !slices.ContainsFunc(a.units, func(other unit) bool { return other.isFlag() && other.start < u.start })
	switch {
	case isLeading && at+1 < len(kids):
		return span{u.start, kids[at+1].Start}
	case isLeading:
		return u.span
	}
	return span{kids[at-1].End, u.end}
}

// dropsComment reports whether edits take away a comment along with the units.
func (l *layout) dropsComment(edits []propose.Edit, units []unit) bool {
	return slices.ContainsFunc(edits, func(edit propose.Edit) bool {
		text := l.text[edit.Start:edit.End]
		for _, u := range units {
			text = strings.Replace(text, l.at(u.span), "", 1)
		}
		return strings.ContainsAny(text, "#/")
	})
}

// pure are the functions whose call may be put off.
var pure = strings.Fields("String str int Number string strconv.Itoa strconv.FormatInt fmt.Sprint fmt.Sprintf os.fspath")

// mayChange reports whether an element may do something, or come to another value, if it is worked out after the statements.
func (l *layout) mayChange(element span, statements []*code.Node) bool {
	for n := range statements[0].Parent.All() {
		if element.holds(n.Start) && (n.Role == code.Arguments && !slices.Contains(pure, n.Callee()) || strings.HasPrefix(n.Kind, "await") || n.Kind == "update_expression") {
			return true
		}
	}
	for _, statement := range statements {
		for n := range statement.All() {
			if n.Start >= element.end && (n.IsSet() && mentions(l.at(element), n.Source) || slices.Contains([]string{"shift", "read", "set"}, n.Callee())) {
				return true
			}
		}
	}
	return false
}
