package manifests

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// shape is a set of the types that a value may have.
type shape uint8

const (
	aString shape = 1 << iota
	aList
	anObject
	aNumber
	aBoolean
	aNull
)

func (s shape) String() string {
	var names []string
	for bit, name := range []string{"a string", "a list", "an object", "a number", "a boolean", "null"} {
		if s&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

func shapeOf(n *data.Node) shape {
	switch {
	case n.Kind == data.List:
		return aList
	case n.Kind == data.Map:
		return anObject
	case !n.Bare:
		return aString
	case n.Text == "true" || n.Text == "false":
		return aBoolean
	case n.Text == "null" || n.Text == "":
		return aNull
	}
	return aNumber
}

// The checks below pass over a nil node, and return nil for one that they refuse, so that a fault is reported once.

func (m *manifest) as(n *data.Node, name string, want shape) *data.Node {
	if n != nil && shapeOf(n)&want == 0 {
		m.refuse(n, name, fmt.Sprintf("`%s` is %s", name, shapeOf(n)), "it must be "+want.String())
		return nil
	}
	return n
}

func (m *manifest) optional(n *data.Node, key string, want shape) *data.Node {
	return m.as(n.Get(key), key, want)
}

func (m *manifest) required(n *data.Node, key string, want shape) *data.Node {
	switch member := n.Get(key); {
	case n == nil:
	case member == nil:
		m.refuse(n, key, "`"+key+"` is missing", "it must be "+want.String())
	case shapeOf(member) == aString && strings.TrimSpace(member.Text) == "":
		m.refuse(member, key, "`"+key+"` is empty", "give it a value")
	default:
		return m.as(member, key, want)
	}
	return nil
}

// each lists the elements of a list, or a value that stands in the place of one.
func (m *manifest) each(n *data.Node, want shape) (elements []*data.Node) {
	if n != nil && n.Kind != data.List {
		return []*data.Node{n}
	}
	for _, element := range n.All() {
		if m.as(element, n.Key+"[]", want) != nil {
			elements = append(elements, element)
		}
	}
	return elements
}

// spelling is a rule for a string, and its wording.
type spelling struct {
	pattern func() *regexp.Regexp
	rule    string
}

func spelled(pattern, rule string) spelling {
	return spelling{lazy.Regexp(`^(?:` + pattern + `)$`), rule}
}

func (m *manifest) matches(n *data.Node, s spelling) *data.Node {
	if n != nil && !s.pattern().MatchString(n.Text) {
		m.refuse(n, n.Text, fmt.Sprintf("`%s` is `%s`", n.Key, n.Text), "it must be "+s.rule)
		return nil
	}
	return n
}

// oneOf checks a word that a node holds, as its value or as its key.
func (m *manifest) oneOf(n *data.Node, word, what string, accepted []string) {
	if n == nil || slices.Contains(accepted, word) {
		return
	}
	advice := "it knows " + strings.Join(accepted, ", ")
	if closest := nearMiss(word, accepted); closest != "" {
		advice = "did you mean `" + closest + "`?"
	}
	m.refuse(n, word, fmt.Sprintf("`%s` is an unknown %s", word, what), advice)
}

// likelyOneOf is oneOf for a list that grows with the host, where only a near miss is certain to be wrong.
func (m *manifest) likelyOneOf(n *data.Node, word, what string, known []string) {
	if n == nil || slices.Contains(known, word) || nearMiss(word, known) != "" {
		m.oneOf(n, word, what, known)
	} else {
		m.warn(n, word, fmt.Sprintf("`%s` is no %s that %s is known to have", word, what, m.host), "it has "+strings.Join(known, ", "))
	}
}

func nearMiss(word string, known []string) string {
	if at := slices.IndexFunc(known, func(each string) bool { return contract.Fold(each) == contract.Fold(word) }); at >= 0 {
		return known[at]
	}
	// A longer name that starts the same may be a new one.
	if closest := contract.Closest(word, known); len(word) <= len(closest)+2 {
		return closest
	}
	return ""
}

// unique refuses a value that is among those seen, and adds it to them.
func (m *manifest) unique(n *data.Node, seen map[string]*data.Node) {
	if n == nil {
		return
	}
	if first := seen[n.Text]; first != nil {
		m.refuse(n, n.Text, fmt.Sprintf("`%s` repeats the `%s` of line %d", n.Text, n.Key, first.Place.Line), "give each its own")
	}
	seen[n.Text] = n
}
