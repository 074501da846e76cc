package sdk

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// remarks reads the comments and decorators above declarations, which summaries leave out.
type remarks struct {
	read  func(file string) ([]byte, error)
	lines map[string][]string
}

// marks reports what the lines above a declaration say of it.
func (r *remarks) marks(at fact.Place) (isDeprecated, isInternal bool) {
	if _, done := r.lines[at.File]; !done {
		text, _ := r.read(at.File)
		r.lines[at.File] = strings.Split(string(text), "\n")
	}
	lines, open := r.lines[at.File], 0
	for _, line := range slices.Backward(lines[:max(0, min(at.Line-1, len(lines)))]) {
		line = strings.TrimSpace(line)
		isComment := strings.HasPrefix(line, "/") || strings.HasPrefix(line, "*")
		if !isComment { // a decorator may take several lines
			if open += strings.Count(line, ")") - strings.Count(line, "("); line == "" || (open <= 0 && line[0] != '@') {
				break
			}
		}
		words := strings.TrimLeft(line, "/* ")
		name, _, _ := strings.Cut(line, "(")
		isDeprecated = isDeprecated || strings.HasPrefix(words, "Deprecated:") || strings.HasPrefix(words, "@deprecated") || (line[0] == '@' && strings.HasSuffix(name, ".deprecated"))
		isInternal = isInternal || slices.ContainsFunc([]string{"@internal", "@hidden", "@ignore", "@private"}, func(tag string) bool { return isComment && strings.HasPrefix(words, tag) })
	}
	return isDeprecated, isInternal
}

// mark sets what is said of all overloads of a method. The last of several is its code, which has no comment.
func (r *remarks) mark(m *contract.Method, f *function) {
	deprecated, internal := true, true
	for _, signature := range f.signatures[:max(1, len(f.signatures)-1)] {
		isDeprecated, isInternal := r.marks(f.in.at(signature.Place))
		deprecated, internal = deprecated && isDeprecated, internal && isInternal
	}
	m.Deprecated, m.Hidden = deprecated, m.Hidden || internal
}

// hideTwins spares the docs from following one class twice: as an interface and what implements it, or as its async copy.
func hideTwins(methods []*contract.Method) {
	byClass := map[[2]string]map[string]*contract.Method{}
	for _, m := range methods {
		if key := [2]string{m.Package, m.Type}; m.Type != "" && m.Form == contract.Callable {
			if byClass[key] == nil {
				byClass[key] = map[string]*contract.Method{}
			}
			byClass[key][m.Name] = m
		}
	}
	for key, members := range byClass {
		for _, affix := range []string{"Async", "I", "Impl", "Op", "Interface"} {
			for _, plain := range []string{strings.TrimPrefix(key[1], affix), strings.TrimSuffix(key[1], affix)} {
				for name, m := range members {
					m.Hidden = m.Hidden || (plain != key[1] && byClass[[2]string{key[0], plain}][name] != nil)
				}
			}
		}
	}
}
