package extract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	formatVerb = regexp.MustCompile(`%(?:\[\d+\])?[-+#]?[\d.]*[sqvdw]`)
	// What stands before a command that has the rest of its line: an indent, a prompt or a label.
	leadIn = regexp.MustCompile(`^\s*\$ $|^\s+$|\pL:\s+$`)
	// Where such a command gives way to a remark, or its sentence ends.
	leadOut = regexp.MustCompile(`\S((?:  |\t)\s*[^\s\\|&-]| [-–—→] | \(\pL|[.,:;!?](?:\s|$))`)
	// A message about what is gone shows it on purpose.
	saysGone = regexp.MustCompile(`(?i)deprecat|removed|no longer|renamed|replaced|instead of|not supported`)
)

// hints reads the command lines that a CLI shows in its own help and messages, and an agent tool in its description.
func (run *usesRun) hints(file string, code *ir.File) {
	if code.Lang == ir.Shell || (!run.OwnsCLI && !run.describesTools(file)) {
		return
	}
	for _, text := range textsIn(code, docstrings(code), func(part string) bool { return run.namesProgram([]byte(part)) }) {
		run.snippets(file, run.hintsIn(text), fact.Documented)
	}
}

// describesTools reports whether a file is written for a host of agent tools. That is known without its declarations.
func (run *usesRun) describesTools(file string) bool {
	text, _ := run.whole().Read(file)
	return mayRegisterTools(file) && len(agenttools.HostsOf(file, text)) > 0
}

// textsIn lists the texts of a program that have a wanted part, less those that are skipped.
func textsIn(code *ir.File, skipped map[*ir.Node]bool, wanted func(part string) bool) (texts []*ir.Source) {
	var visit func(n *ir.Node) bool
	visit = func(n *ir.Node) bool {
		if skipped[n] || (n.Op != ir.Str && !joinsText(n)) {
			return !skipped[n]
		}
		parts := textParts(n, nil)
		if slices.ContainsFunc(parts, func(part *ir.Node) bool { return part.Op == ir.Str && wanted(part.Text) }) {
			texts = append(texts, message(parts))
		}
		for _, part := range parts {
			if part.Op != ir.Str {
				part.Walk(visit)
			}
		}
		return false
	}
	code.Walk(visit)
	return texts
}

// docstrings lists the strings of Python code that are comments. That of a command's function is its help.
func docstrings(code *ir.File) map[*ir.Node]bool {
	comments, help := map[*ir.Node]bool{}, map[*ir.Node]bool{}
	if code.Lang != ir.Python {
		return nil
	}
	code.Walk(func(n *ir.Node) bool {
		switch {
		case n.Op == ir.Builtin && n.Text == ir.Decorate:
			help[n.Kid(0)] = slices.ContainsFunc(n.Kids[1:], func(decorator *ir.Node) bool {
				if decorator.Op == ir.Call {
					decorator = decorator.Kid(0)
				}
				return slices.Contains([]string{"command", "group", "callback"}, decorator.Text)
			})
		case n.Op == ir.Func && !help[n]:
			comments[n.Kid(4)] = true
		case n.Op == ir.Field && n.Text == "__doc__":
			comments[n.Kid(1)] = true
		}
		return true
	})
	return comments
}

func joinsText(n *ir.Node) bool { return n.Op == ir.Concat || (n.Op == ir.Binary && n.Text == "+") }

func textParts(n *ir.Node, parts []*ir.Node) []*ir.Node {
	if !joinsText(n) {
		return append(parts, n)
	}
	for _, kid := range n.Kids {
		parts = textParts(kid, parts)
	}
	return parts
}

// message joins the parts of a text. A format verb is a placeholder, and a computed part may be anything.
func message(parts []*ir.Node) *ir.Source {
	source := &ir.Source{}
	for _, part := range parts {
		if part.Op == ir.Str {
			source.Add(part.Text, part.Place)
		} else {
			source.AddHole(&ir.Node{Op: ir.Opaque, Text: "[…]", Place: part.Place})
		}
	}
	text := source.String()
	return source.Rewrite(formatVerb.FindAllStringIndex(text, -1), func(verb []int) *ir.Node {
		return &ir.Node{Op: ir.Opaque, Text: text[verb[0]:verb[1]], Place: source.At(verb[0])}
	})
}

// hintsIn lifts out each command that is set off from the text around it.
func (run *usesRun) hintsIn(source *ir.Source) []ir.Snippet {
	var hints []ir.Snippet
	text := source.String()
	for _, program := range run.Programs {
		for start := 0; ; start += len(program) {
			found := strings.Index(text[start:], program+" ")
			if found < 0 {
				break
			}
			start += found
			before := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
			line := continuedLine(text[start:])
			if before == "" && strings.Contains(text, "\n") && strings.Contains(line, " -") {
				before = " " // an example that is not indented
			}
			command := commandIn(before, line)
			// A query needs only the lines that spell what it asks about.
			if command == "" || (len(run.Words) > 0 && !containsAny([]byte(command), run.Words)) {
				continue
			}
			hint := ir.Snippet{Syntax: ir.Example, Source: &ir.Source{}, Trust: fact.Loose}
			switch {
			case saysGone.MatchString(before + line[len(command):]):
				hint.Trust = fact.Disclaimed
			case strings.Contains(text[:start], program+" alias "):
				hint.Trust = fact.Inferred // it may run a command that the example has just defined
			case strings.TrimSpace(before) == "$":
				hint.Trust = fact.Exact
			}
			hint.Source.Copy(source, start, start+len(command))
			hints = append(hints, hint)
		}
	}
	return hints
}

// continuedLine is the first line of a text, and those that backslashes add to it.
func continuedLine(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if end += len(line); !strings.HasSuffix(line, "\\\n") {
			break
		}
	}
	return strings.TrimSuffix(text[:end], "\n")
}

// commandIn returns the start of line that is a command, to judge by what stands before it, or "".
func commandIn(before, line string) string {
	if quote := before[max(0, len(before)-1):]; quote == "'" || quote == "`" || quote == `"` {
		if command, _, closed := strings.Cut(line, quote); closed {
			return command
		}
	}
	if !leadIn.MatchString(before) {
		return ""
	}
	if remark := leadOut.FindStringSubmatchIndex(line); remark != nil {
		return line[:remark[2]]
	}
	return line
}
