package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// A problem is a fault in a file that the user wrote.
type problem struct {
	file    string
	line    int
	message string
}

func (p problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.file, p.line, p.message) }

// A reader takes typed values out of YAML nodes and collects every problem, so
// that one run shows them all. Its messages about types never quote a value.
type reader struct {
	file     string
	secret   bool // not even keys may be quoted
	problems []problem
}

func (r *reader) fail(line int, format string, args ...any) {
	r.problems = append(r.problems, problem{r.file, line, fmt.Sprintf(format, args...)})
}

func (r *reader) err() error {
	slices.SortStableFunc(r.problems, func(a, b problem) int { return a.line - b.line })
	var all []error
	for _, p := range slices.Compact(r.problems) {
		all = append(all, p)
	}
	return errors.Join(all...)
}

var syntaxError = lazy.Regexp(`(?s)^yaml: (?:line (\d+): )?(.*)`)

// parse returns the file's top node, which is null for an empty file, or nil after a problem.
func (r *reader) parse(text []byte) *yaml.Node {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	top := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Line: 1}
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return top
		case err != nil:
			r.failSyntax(text, err)
			return nil
		case valuesIn(&document, map[*yaml.Node]int{}) > maxValues:
			r.fail(document.Line, "with its aliases written out, the file holds more than %d values; use fewer aliases", maxValues)
			return nil
		case isNull(top):
			top = document.Content[0]
		case !isNull(document.Content[0]):
			r.fail(document.Line, "a second YAML document starts here; remove the --- line")
			return nil
		}
	}
}

const maxValues = 1_000_000

// valuesIn counts as if each alias were written out, and stops just past maxValues.
func valuesIn(n *yaml.Node, anchored map[*yaml.Node]int) int {
	if n.Alias != nil {
		return max(1, anchored[n.Alias])
	}
	count := 1
	for _, inner := range n.Content {
		count = min(count+valuesIn(inner, anchored), maxValues+1)
	}
	if n.Anchor != "" {
		anchored[n] = count
	}
	return count
}

func (r *reader) failSyntax(text []byte, err error) {
	line, cause := 1, err.Error()
	if match := syntaxError().FindStringSubmatch(cause); match != nil {
		line, _ = strconv.Atoi(cmp.Or(match[1], "1"))
		cause = match[2]
	}
	// The parser quotes an unknown alias, which may be a private glob, and gives no line for it.
	if _, rest, found := strings.Cut(cause, "unknown anchor '"); found {
		name, _, _ := strings.Cut(rest, "'")
		before, _, _ := bytes.Cut(text, []byte("*"+name))
		line, cause = lineAt(text, len(before)), "unknown alias"
	}
	if at := bytes.IndexRune(text, '\u00a0'); at >= 0 && lineAt(text, at) <= line {
		cause += fmt.Sprintf("; line %d has a no-break space", lineAt(text, at))
	}
	r.fail(line, "not valid YAML (%s); indent with spaces, close each bracket, and quote values that start with * or hold \": \"", cause)
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func unalias(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

func isNull(n *yaml.Node) bool { return n == nil || unalias(n).ShortTag() == "!!null" }

const repeatedKey = "key%s is already set on line %d; keep one"

// An entry is a key and its value.
type entry struct{ key, value *yaml.Node }

// entries returns a mapping by key, with << merges applied.
func (r *reader) entries(n *yaml.Node, what string) map[string]entry {
	all := map[string]entry{}
	if isNull(n) {
		return all
	}
	if n = unalias(n); n.Kind != yaml.MappingNode {
		r.fail(n.Line, "%s must be a mapping; write it as key: value pairs", what)
		return nil
	}
	merges := false
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0]
		if first, repeated := all[key.Value]; repeated {
			r.fail(key.Line, repeatedKey, r.quote(key.Value), first.key.Line)
			return nil
		}
		if key.ShortTag() == "!!merge" {
			merges = true
		} else {
			all[key.Value] = entry{key, pair[1]}
		}
	}
	var merged map[string]yaml.Node
	if merges && n.Decode(&merged) != nil {
		r.fail(n.Line, "<< must refer to another mapping, as in <<: *defaults")
	}
	for name, value := range merged {
		if _, own := all[name]; !own {
			all[name] = entry{&value, &value}
		}
	}
	return all
}

func (r *reader) quote(key string) string {
	if r.secret {
		return ""
	}
	return " " + strconv.Quote(key)
}

// A record is a mapping with fixed keys, which may be written in any letter case.
type record struct {
	*reader
	what    string
	line    int
	entries map[string]entry
	// faulty records are not told what they lack: the misspelt key is the one cause.
	faulty bool
}

func (r *reader) record(n *yaml.Node, what string, keys ...string) record {
	rec := record{reader: r, what: what, entries: r.entries(n, what)}
	if rec.faulty = rec.entries == nil; n != nil {
		rec.line = n.Line
	}
	for _, name := range slices.Sorted(maps.Keys(rec.entries)) {
		e, key := rec.entries[name], strings.ToLower(name)
		if !slices.Contains(keys, key) {
			r.fail(e.key.Line, "unknown key%s in %s; %s", r.quote(name), what, suggest(name, keys))
			rec.faulty = true
		} else if other, repeated := rec.entries[key]; repeated && key != name {
			r.fail(max(e.key.Line, other.key.Line), repeatedKey, r.quote(key), min(e.key.Line, other.key.Line))
		}
		rec.entries[key] = e
	}
	return rec
}

func (rec record) node(key string) *yaml.Node { return rec.entries[key].value }

// lineOf returns the line of a key, or of the record if it lacks the key.
func (rec record) lineOf(key string) int {
	if e, found := rec.entries[key]; found {
		return e.key.Line
	}
	return rec.line
}

func (rec record) text(key string) string { return rec.scalar(rec.node(key), key) }

func (rec record) required(key, advice string) string {
	if n := rec.node(key); isNull(n) || unalias(n).Kind == yaml.ScalarNode && rec.text(key) == "" {
		rec.lacks(key, advice)
		return ""
	}
	return rec.text(key)
}

func (rec record) lacks(key, advice string) {
	if !rec.faulty {
		rec.fail(rec.lineOf(key), "%s has no %s; %s", rec.what, key, advice)
	}
}

func (rec record) flag(key string) (value bool) {
	if n := rec.node(key); !isNull(n) && n.Decode(&value) != nil {
		rec.fail(n.Line, "%s must be true or false", key)
	}
	return value
}

func (rec record) texts(key string) []string { return rec.scalars(rec.node(key), key) }

func (r *reader) scalar(n *yaml.Node, what string) string {
	if isNull(n) {
		return ""
	}
	if unalias(n).Kind != yaml.ScalarNode {
		r.fail(n.Line, "%s must be plain text, not a list or mapping; put it in quotes if it holds [, { or \": \"", what)
	}
	return strings.TrimSpace(unalias(n).Value)
}

func (r *reader) scalars(n *yaml.Node, what string) (values []string) {
	for _, item := range items(n) {
		if value := r.scalar(item, "each entry of "+what); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// items returns the items of a list. A lone value is a list of one.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case isNull(n):
		return nil
	case unalias(n).Kind == yaml.SequenceNode:
		return unalias(n).Content
	default:
		return []*yaml.Node{n}
	}
}

func oneOf[T ~string](rec record, key string, accepted ...T) T {
	names := make([]string, len(accepted))
	for i, value := range accepted {
		names[i] = string(value)
	}
	value := rec.required(key, "add one of: "+strings.Join(names, ", "))
	if value != "" && !slices.Contains(names, strings.ToLower(value)) {
		rec.fail(rec.lineOf(key), "unknown %s %q; %s", key, value, suggest(value, names))
	}
	return T(strings.ToLower(value))
}

// suggest names the accepted word that is closest to a wrong one, if any is close, and lists them all.
func suggest(wrong string, accepted []string) string {
	advice := "use one of: " + strings.Join(accepted, ", ")
	best, limit := "", min(3, 1+len(wrong)/3)
	for _, word := range accepted {
		if distance := levenshtein.ComputeDistance(strings.ToLower(wrong), word); distance <= limit {
			best, limit = word, distance-1
		}
	}
	if best == "" {
		return advice
	}
	return fmt.Sprintf("did you mean %q? Otherwise %s", best, advice)
}
