package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	// Keys whose strings a machine runs.
	commandKeys = strings.Fields(`run command commands cmd cmds script scripts exec entrypoint entry args argv shell sh bash
		hook hooks task tasks steps create destroy suspend resume start stop build test setup install`)
	// Keys whose strings are for people.
	proseKeys = strings.Fields(`name description title summary label labels text message msg keywords tags topics help
		comment note notes about desc prompt placeholder body hint details alt categories error errors reason changelog`)
	variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)
	token        = lazy.Regexp(`[^\s"'\\]+\s*|["'\\]\s*|\s+`)
)

type keyKind int

const (
	otherKey keyKind = iota
	commandKey
	proseKey
)

func kindOf(key string) keyKind {
	words := contract.Words(key)
	switch {
	case len(words) == 0:
	case slices.Contains(proseKeys, words[len(words)-1]):
		return proseKey
	case slices.Contains(commandKeys, words[len(words)-1]):
		return commandKey
	}
	return otherKey
}

// Commands lists the strings and arrays of a file that may be commands.
func (f *File) Commands() []ir.Snippet {
	finder := &commandFinder{seen: map[*Node]bool{}}
	for _, document := range f.Documents {
		finder.visit(document, otherKey)
	}
	return finder.snippets
}

type commandFinder struct {
	snippets []ir.Snippet
	seen     map[*Node]bool // an aliased value is read once
	env      []*Node        // the variables that the enclosing maps set, outermost first
}

func (c *commandFinder) add(source *ir.Source, kind keyKind) {
	trust := fact.Loose
	if kind == commandKey {
		trust = fact.Exact
	}
	c.snippets = append(c.snippets, ir.Snippet{Syntax: ir.Commands, Source: source, Trust: trust})
}

func (c *commandFinder) visit(n *Node, kind keyKind) {
	// A job may be called "notes", so only strings are prose.
	if c.seen[n] || (kind == proseKey && n.Kind == Scalar) {
		return
	}
	c.seen[n] = true
	switch {
	case n.Kind == Scalar && strings.Contains(n.Text, " "):
		c.add(c.withEnv(n.source()), kind)
	case n.Kind == List && kind != proseKey && isArgv(n.Kids, kind):
		c.add(quoted(n.Kids), kind)
	case n.Kind == List:
		for _, element := range n.Kids {
			c.visit(element, kind)
		}
	case n.Kind == Map:
		c.members(n)
	}
}

// withEnv puts before a script the assignments of the variables that it reads.
func (c *commandFinder) withEnv(script *ir.Source) *ir.Source {
	text, whole := script.String(), &ir.Source{}
	for _, variable := range c.env {
		if variable.Kind == Scalar && variableName().MatchString(variable.Key) && (strings.Contains(text, "$"+variable.Key) || strings.Contains(text, "${"+variable.Key)) {
			value := quoted([]*Node{variable})
			whole.Add(variable.Key+"=", variable.KeyPlace)
			whole.Copy(value, 0, len(value.String()))
			whole.Add("\n", variable.KeyPlace)
		}
	}
	whole.Copy(script, 0, len(text))
	return whole
}

func (c *commandFinder) members(n *Node) {
	defer func(outer []*Node) { c.env = outer }(c.env)
	c.env = slices.Concat(c.env, n.Get("env").All())
	// A hook's args follow its whole entry.
	if entry, args := n.Get("entry"), n.Get("args"); entry != nil && args != nil && entry.Kind == Scalar && args.Kind == List {
		line, rest := entry.source(), quoted(args.Kids)
		line.Add(" ", args.Place)
		line.Copy(rest, 0, len(rest.String()))
		c.add(line, commandKey)
		c.seen[entry], c.seen[args] = true, true
	}
	program, args := n.Get("command"), n.Get("args")
	if program == nil {
		program = n.Get("cmd")
	}
	if entrypoint := n.Get("entrypoint"); entrypoint != nil {
		program, args = entrypoint, cmp.Or(args, program)
	}
	if program != nil && args != nil && args.Kind == List && !strings.Contains(program.Text, " ") {
		words := program.Kids
		if program.Kind == Scalar {
			words = []*Node{program}
		}
		c.add(quoted(slices.Concat(words, args.Kids)), commandKey)
		c.seen[program], c.seen[args] = true, true
	}
	for _, member := range n.Kids {
		kind := kindOf(member.Key)
		if (n.Key == "scripts" || n.Key == "tasks") && member.Kind == Scalar {
			kind = commandKey // any word may name a script
		}
		c.visit(member, kind)
	}
}

// isArgv tells ["acme", "ls"] from a list of command lines, and from a list of words.
func isArgv(elements []*Node, kind keyKind) bool {
	if len(elements) < 2 || strings.Contains(elements[0].Text, " ") || slices.ContainsFunc(elements, func(n *Node) bool { return n.Kind != Scalar }) {
		return false
	}
	hasFlag := slices.ContainsFunc(elements, func(n *Node) bool { return strings.HasPrefix(n.Text, "-") })
	return hasFlag || (kind == commandKey && !strings.Contains(elements[1].Text, " "))
}

func quoted(words []*Node) *ir.Source {
	source := &ir.Source{}
	for _, word := range words {
		quote := word.Place
		quote.Col--
		source.Add("'", quote)
		for _, part := range strings.SplitAfter(word.Text, "'") {
			source.Add(strings.Replace(part, "'", `'\''`, 1), word.Place)
		}
		source.Add("' ", quote)
	}
	return source
}

// source returns a string with each word at the place where the file spells it.
func (n *Node) source() *ir.Source {
	source := &ir.Source{}
	if n.Raw == "" {
		source.Add(n.Text, n.Place)
		return source
	}
	raw := &ir.Source{}
	raw.AddLines(n.Raw, n.Place)
	offset := 0
	for _, word := range token().FindAllString(n.Text, -1) {
		start := offset
		if found := strings.Index(n.Raw[offset:], strings.TrimSpace(word)); found >= 0 {
			start, offset = offset+found, offset+found+len(strings.TrimSpace(word))
		}
		source.Add(word, raw.At(start))
	}
	return source
}
