package wire

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var curlData = []string{"-d", "--data", "--data-raw", "--data-binary", "--json"}

// curl notes the JSON that a curl command sends.
func (r *routine) curl(command *ir.Node) {
	if r.textOf(command.Kid(0)).String() != "curl" {
		return
	}
	method, url, option := "", "", ""
	var body *ir.Source
	for _, word := range command.Kids[1:] {
		text := r.textOf(word)
		switch given := text.String(); {
		case slices.Contains(curlData, option):
			body = text
		case option == "-X" || option == "--request":
			method = given
		case strings.HasPrefix(given, "-"):
			if _, joined, found := strings.Cut(given, "X"); found && contract.IsMethod(joined) {
				method = joined
			}
		case strings.Contains(given, "/") && !strings.Contains(given, " ") && option != "-H" && option != "--header" && option != "-o":
			url = cmp.Or(url, given)
		}
		if option = text.String(); len(option) > 2 && option[0] == '-' && option[1] != '-' {
			option = "-" + option[len(option)-1:] // the last of -sSd
		}
	}
	if url == "" {
		return
	}
	if body == nil {
		r.lastRoute = routeOf(cmp.Or(strings.ToUpper(method), "GET"), url)
		return
	}
	r.lastRoute = routeOf(cmp.Or(strings.ToUpper(method), "POST"), url)
	if shape := r.sample(body); shape != nil {
		shape.Route, shape.Direction, shape.IsBody = r.lastRoute, fact.InRequests, true
		r.keep(fact.Value{Object: shape})
	}
}

// sample reads a JSON object, or the first in a list. YAML takes the dots and bare words of one that is only sketched.
func (f *Finder) sample(source *ir.Source) *fact.Shape {
	text := source.String()
	if trimmed := strings.TrimSpace(text); trimmed == "" || (trimmed[0] != '{' && trimmed[0] != '[') {
		return nil
	}
	file := data.ParseJSON([]byte(text))
	if file.Problem != nil {
		file = data.ParseYAML([]byte(text))
	}
	if len(file.Documents) == 0 {
		return nil
	}
	s := sampler{Finder: f, source: source, starts: []int{0}}
	for line := range strings.Lines(text) {
		s.starts = append(s.starts, s.starts[len(s.starts)-1]+len(line))
	}
	return s.value(file.Documents[0]).Object
}

type sampler struct {
	*Finder
	source *ir.Source
	starts []int // of its lines
}

func (s sampler) offset(at fact.Place) int {
	return min(s.starts[max(1, min(at.Line, len(s.starts)))-1]+max(0, at.Col-1), len(s.source.String()))
}

func (s sampler) place(at fact.Place) fact.Place { return s.at(s.source.At(s.offset(at))) }

func (s sampler) value(n *data.Node) fact.Value {
	switch n.Kind {
	case data.List:
		list := fact.Value{Holds: fact.Lists}
		if len(n.Kids) > 0 {
			list.Object = s.value(n.Kids[0]).Object
		}
		return list
	case data.Map:
		shape := &fact.Shape{Form: fact.Sample, Place: s.place(n.Place)}
		for _, kid := range n.Kids {
			if isPair := kid.Kind != data.Scalar || kid.Text != ""; isIdentifier(kid.Key) && (isPair || s.isQuoted(kid)) {
				shape.Members = append(shape.Members, fact.Member{Name: kid.Key, Value: s.value(kid), Place: s.place(kid.KeyPlace)})
			} else {
				shape.Open = true
			}
		}
		if len(shape.Members) == 0 && shape.Open {
			return fact.Value{} // a {placeholder}
		}
		return fact.Value{Holds: fact.Objects, Object: shape}
	}
	return s.scalar(n)
}

func (s sampler) isQuoted(n *data.Node) bool {
	return strings.Contains(s.source.String()[max(0, s.offset(n.Place)-1):s.offset(n.Place)], `"`)
}

// scalar leaves unknown the type of a string that may stand for any value, such as "<count>" or "integer".
func (s sampler) scalar(n *data.Node) (v fact.Value) {
	_, err := strconv.ParseFloat(n.Text, 64)
	isNumber, isBoolean := err == nil, n.Text == "true" || n.Text == "false"
	switch {
	case !s.isQuoted(n) && isNumber:
		v.Holds = fact.Numbers
	case !s.isQuoted(n) && isBoolean:
		v.Holds = fact.Booleans
	case !s.isQuoted(n) || n.Text == "" || valuesCalled(n.Text) != 0 || strings.ContainsAny(n.Text, "<{[$|…"+fact.Hole) || strings.Contains(n.Text, ".."):
	case isNumber || isBoolean || strings.ToUpper(n.Text) != n.Text:
		v.Holds = fact.Strings
		fallthrough
	default:
		if isIdentifier(n.Text) {
			v.Enum = &fact.Enum{Values: []fact.Word{{Text: n.Text, Place: s.place(n.Place)}}}
		}
	}
	return v
}

// valuesCalled reads a type as documents write it. It knows only the plain ones.
func valuesCalled(text string) fact.Values {
	text = strings.ToLower(strings.Trim(text, "`*_? "))
	if strings.HasSuffix(text, "[]") && isIdentifier(text[:len(text)-2]) || strings.HasPrefix(text, "[]") && text != "[]byte" {
		return fact.Lists
	}
	return fact.ValuesNamed(cmp.Or(map[string]string{"int": "integer", "int64": "integer", "float": "number", "bool": "boolean", "str": "string", "list": "array"}[text], text))
}
