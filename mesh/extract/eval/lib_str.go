package eval

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// Python's strings.

// str is a value as an f-string shows it. None is no empty string, and an object has its own way.
func str(v Value) Value {
	switch v.(type) {
	case *Text, *Unknown, Number, Choice:
		return v
	}
	return &Unknown{Param: FromParam(v)}
}

var strTrims = map[string]func(string, string) string{
	"strip": strings.Trim, "lstrip": strings.TrimLeft, "rstrip": strings.TrimRight,
	"removeprefix": strings.TrimPrefix, "removesuffix": strings.TrimSuffix,
}

func (m *Machine) strMethod(text *Text, c *Call) Value {
	switch c.Name {
	case "encode", "decode", "resolve", "expanduser", "absolute", "as_posix":
		return text
	case "lower":
		return mapText(text, strings.ToLower)
	case "upper":
		return mapText(text, strings.ToUpper)
	case "join":
		return joinText(Elements(m.iterable(c.Arg(0))), text)
	case "format":
		return m.Format(text, c)
	case "format_map":
		return m.Format(text, &Call{Keywords: AsObject(c.Arg(0))})
	case "replace":
		return replace(text, c.Arg(0), c.Arg(1))
	case "split":
		if len(c.All()) == 0 {
			return m.NewList(words(text))
		} else if len(c.All()) == 1 {
			return m.split(text, c.Arg(0))
		}
	case "startswith", "endswith":
		return testText(strings.Replace(c.Name, "with", "With", 1), text, c.Arg(0))
	}
	if cutset, known := Const(c.Arg(0)); strTrims[c.Name] != nil && known {
		if len(c.Args) == 0 {
			cutset = " \t\n"
		}
		return trimText(text, func(s string) string { return strTrims[c.Name](s, cutset) })
	}
	return nil
}

var (
	formatField  = lazy.Regexp(`\{\{|\}\}|\{([^{}!:]*)[^{}]*\}`)
	percentField = lazy.Regexp(`%%|%(?:\((\w+)\))?[-+# 0-9.]*[a-zA-Z]`)
)

// Format evaluates str.format.
func (m *Machine) Format(template *Text, c *Call) Value { return m.fill(template, formatField(), c) }

// percent evaluates template % operand.
func (m *Machine) percent(template, operand Value) Value {
	c := &Call{Args: []Item{{Value: operand}}}
	if list, ok := operand.(*List); ok {
		c.Args = list.Items()
	} else if IsDict(operand) {
		c.Keywords = AsObject(operand)
	}
	return m.fill(ToText(template), percentField(), c)
}

// fill replaces each field with the argument that its group names or counts. A doubled mark stands for itself.
func (m *Machine) fill(template *Text, field *regexp.Regexp, c *Call) Value {
	out, next := &Text{}, 0
	for _, p := range template.Pieces {
		for match := field.FindStringSubmatchIndex(p.Text); match != nil; match = field.FindStringSubmatchIndex(p.Text) {
			head, name := p, p.Text[max(0, match[2]):max(0, match[3])]
			head.Text = p.Text[:match[0]]
			var v Value
			switch position, err := strconv.Atoi(name); {
			case p.Text[match[0]] == p.Text[match[0]+1]:
				head.Text, v = p.Text[:match[0]+1], &Text{}
			case name == "":
				v, next = c.Arg(next), next+1
			case err == nil:
				v = c.Arg(position)
			default:
				v = c.Keyword(name)
			}
			out.Pieces = appendGuarded(append(out.Pieces, head), ToText(str(v)).Pieces, p.Guard)
			p.Text, p.Place.Col = p.Text[match[1]:], p.Place.Col+match[1]
		}
		out.Pieces = append(out.Pieces, p)
	}
	return Concat(out)
}

// shellWords splits a command line as shlex does: quotes keep a word together.
func shellWords(v Value) []Item {
	const keptSpace, quoteMark = '\uE001', '\uE002'
	hidden, quote := &Text{Pieces: slices.Clone(ToText(v).Pieces)}, rune(0)
	for i, p := range hidden.Pieces {
		hidden.Pieces[i].Text = strings.Map(func(r rune) rune {
			switch {
			case !p.Quoted && (r == '"' || r == '\'') && (quote == 0 || quote == r):
				quote ^= r
				return quoteMark
			case (quote != 0 || p.Quoted) && (r == ' ' || r == '\n' || r == '\t'):
				return keptSpace
			}
			return r
		}, p.Text)
	}
	items := words(hidden)
	for i, it := range items {
		word := ToText(it.Value)
		items[i].Spread = it.Spread && word.String() == fact.Hole && (!word.Pieces[0].Quoted || word.Pieces[0].Spread)
		items[i].Value = mapText(word, strings.NewReplacer(string(keptSpace), " ", string(quoteMark), "").Replace)
	}
	return items
}
