package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var lineInError = lazy.Regexp(`^(?:\w+: )?line (\d+)(?:, column \d+)?: `)

func failed(err error) *File {
	problem := &fact.Problem{Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	if match := lineInError().FindStringSubmatch(err.Error()); match != nil {
		problem.Place.Line, _ = strconv.Atoi(match[1])
		problem.Message = err.Error()[len(match[0]):]
	}
	return &File{Problem: problem}
}

func positions(text []byte) *ir.Source {
	source := &ir.Source{}
	source.AddLines(string(text), fact.Place{Line: 1, Col: 1})
	return source
}

// ParseJSON reads JSON, with or without comments and trailing commas.
func ParseJSON(text []byte) *File {
	if at := tooDeepAt(text); at >= 0 {
		return &File{Problem: ir.TooDeep(positions(text).At(at))}
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return failed(err)
	}
	return &File{Documents: []*Node{fromJSON(&root, positions(text))}}
}

// ParseStrictJSON reads JSON as the standard has it.
func ParseStrictJSON(text []byte) *File {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return &File{Problem: &fact.Problem{Place: positions(text).At(max(0, int(syntax.Offset)-1)), Message: syntax.Error()}}
	}
	return ParseJSON(text)
}

func fromJSON(v *hujson.Value, source *ir.Source) *Node {
	n := &Node{Place: source.At(v.StartOffset)}
	switch value := v.Value.(type) {
	case hujson.Literal:
		n.Text, n.Bare = value.String(), value.Kind() != '"'
		if n.Place.Col++; bytes.IndexByte(value, '\\') >= 0 {
			n.Raw = string(value[1:])
		}
	case *hujson.Array:
		n.Kind = List
		for i := range value.Elements {
			n.Kids = append(n.Kids, fromJSON(&value.Elements[i], source))
		}
	case *hujson.Object:
		n.Kind = Map
		for i := range value.Members {
			member := &value.Members[i]
			n.add(fromJSON(&member.Name, source), fromJSON(&member.Value, source))
		}
	}
	return n
}

func (n *Node) add(key, value *Node) {
	member := *value
	member.Key, member.KeyPlace = key.Text, key.Place
	n.Kids = append(n.Kids, &member)
}

var (
	templateLine = lazy.Regexp(`(?m)^[ \t]*(?:\{\{[^\n]*\}\}|\{%[^\n]*%\})[ \t]*$`)
	// Where a value starts with a brace, YAML expects a map.
	templateValue = lazy.Regexp(`([:-] )\{\{`)
)

// ParseYAML reads every document of a YAML file, or of a template for one such as a Helm chart has.
func ParseYAML(text []byte) *File {
	file := parseYAML(text)
	if file.Problem != nil && (bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("{%"))) {
		if plain := parseYAML(templateValue().ReplaceAll(templateLine().ReplaceAll(text, nil), []byte("$1$${{"))); plain.Problem == nil {
			return plain
		}
	}
	return file
}

func parseYAML(text []byte) *File {
	file := &File{}
	reader := &yamlReader{lines: strings.SplitAfter(string(text), "\n"), anchors: map[*yaml.Node]*Node{}}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return file
		} else if err != nil {
			return failed(err)
		}
		for _, root := range document.Content {
			file.Documents = append(file.Documents, reader.node(root))
		}
	}
}

type yamlReader struct {
	lines   []string
	anchors map[*yaml.Node]*Node
	// last is the latest place that was looked up, and its column in characters, so that a long line is walked once.
	last       fact.Place
	lastColumn int
}

// place counts bytes where the parser counts characters.
func (r *yamlReader) place(of *yaml.Node) fact.Place {
	if of.Line < 1 || of.Line > len(r.lines) {
		return fact.Place{Line: of.Line, Col: of.Column}
	}
	if of.Line != r.last.Line || of.Column < r.lastColumn {
		r.last, r.lastColumn = fact.Place{Line: of.Line, Col: 1}, 1
	}
	for line := r.lines[of.Line-1]; r.lastColumn < of.Column; r.lastColumn++ {
		_, size := utf8.DecodeRuneInString(line[min(r.last.Col-1, len(line)):])
		r.last.Col += max(size, 1)
	}
	return r.last
}

// node converts a value. An alias shares its anchor's children, so a file cannot blow up here.
func (r *yamlReader) node(from *yaml.Node) *Node {
	n := &Node{Place: r.place(from)}
	switch from.Kind {
	case yaml.AliasNode:
		if anchor := r.anchors[from.Alias]; anchor != nil {
			return anchor
		}
	case yaml.SequenceNode:
		n.Kind = List
		for _, element := range from.Content {
			n.Kids = append(n.Kids, r.node(element))
		}
	case yaml.MappingNode:
		n.Kind = Map
		for i := 0; i+1 < len(from.Content); i += 2 {
			n.add(r.node(from.Content[i]), r.node(from.Content[i+1]))
		}
	default:
		r.scalar(n, from)
	}
	if from.Anchor != "" {
		r.anchors[from] = n
	}
	return n
}

func (r *yamlReader) scalar(n *Node, from *yaml.Node) {
	n.Text = from.Value
	first := from.Line - 1
	if from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		first, n.Place = first+1, fact.Place{Line: from.Line + 1, Col: 1}
	} else if from.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		n.Place.Col++
	}
	if first >= len(r.lines) || strings.HasPrefix(r.lines[first][min(n.Place.Col-1, len(r.lines[first])):], n.Text) || strings.Contains(r.lines[first], n.Text) {
		return
	}
	// Take lines until they hold at least as many visible characters as the value.
	last, wanted := first, visible(n.Text)+min(n.Place.Col-1, len(r.lines[first]))
	for ; last < len(r.lines) && wanted > 0; last++ {
		wanted -= visible(r.lines[last])
	}
	n.Raw = strings.Join(r.lines[first:last], "")
	n.Raw = n.Raw[min(n.Place.Col-1, len(n.Raw)):]
}

func visible(s string) int { return len(s) - strings.Count(s, " ") - strings.Count(s, "\n") }

// ParseTOML reads TOML. A dotted key or a table's header counts by its last part.
func ParseTOML(text []byte) *File {
	parser, source := &unstable.Parser{}, positions(text)
	parser.Reset(text)
	root := &Node{Kind: Map}
	table := root
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			table.add(tomlKey(expression, source), fromTOML(expression.Value(), source))
		case unstable.Table, unstable.ArrayTable:
			root.add(tomlKey(expression, source), &Node{Kind: Map})
			table = root.Kids[len(root.Kids)-1]
		}
	}
	if err := parser.Error(); err != nil {
		file := failed(err)
		if located, ok := errors.AsType[*unstable.ParserError](err); ok && located.Highlight != nil {
			file.Problem.Place = source.At(int(parser.Range(located.Highlight).Offset))
		}
		return file
	}
	return &File{Documents: []*Node{root}}
}

func tomlKey(n *unstable.Node, source *ir.Source) *Node {
	key := &Node{}
	for parts := n.Key(); parts.Next(); {
		key.Text, key.Place = string(parts.Node().Data), source.At(int(parts.Node().Raw.Offset))
	}
	return key
}

func fromTOML(from *unstable.Node, source *ir.Source) *Node {
	n := &Node{Place: source.At(int(from.Raw.Offset))}
	switch from.Kind {
	case unstable.Array:
		n.Kind = List
		for elements := from.Children(); elements.Next(); {
			n.Kids = append(n.Kids, fromTOML(elements.Node(), source))
		}
	case unstable.InlineTable:
		n.Kind = Map
		for members := from.Children(); members.Next(); {
			n.add(tomlKey(members.Node(), source), fromTOML(members.Node().Value(), source))
		}
	default:
		n.Text, n.Raw = string(from.Data), source.String()[from.Raw.Offset:from.Raw.Offset+from.Raw.Length]
		n.Bare = from.Kind != unstable.String
	}
	return n
}
