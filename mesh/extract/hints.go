package extract

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	// What stands before a command that has the rest of its line: an indent, a prompt or a label.
	leadIn = lazy.Regexp(`^\s*\$ $|^\s+$|\pL:\s+$`)
	// Where such a command gives way to a remark, or its sentence ends.
	leadOut = lazy.Regexp(`\S((?:  |\t)\s*[^\s\\|&-]| [-–—→] | \(\pL|[.,:;!?](?:\s|$))`)
	// A message about what is gone shows it on purpose.
	saysGone = lazy.Regexp(`(?i)deprecat|removed|no longer|renamed|replaced|instead of|not supported`)
)

// hints reads the command lines that a CLI shows in its own help and messages, and an agent tool in its description.
func (run *usesRun) hints(file string, code *ir.File) {
	if run.pass == codePass || code.Lang == ir.Shell || (!run.OwnsCLI && !run.describesTools(file)) {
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
			case saysGone().MatchString(before + line[len(command):]):
				hint.Trust = fact.Disclaimed
			case strings.Contains(text[:start], program+" alias "):
				hint.Trust = fact.Inferred // it may run a command that the example has just defined
			case strings.TrimSpace(before) == "$", strings.Count(command, " ") == 1 && tellsToRun(before):
				hint.Trust = fact.Exact
			}
			hint.Source.Copy(source, start, start+len(command))
			hints = append(hints, hint)
		}
	}
	return hints
}

// tellsToRun reports whether a message ends in "run" and an opening quote.
func tellsToRun(before string) bool {
	lead := strings.TrimRight(before, "`'\"")
	return lead != before && strings.HasSuffix(" "+strings.ToLower(lead), " run ")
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
	if !leadIn().MatchString(before) {
		return ""
	}
	if remark := leadOut().FindStringSubmatchIndex(line); remark != nil {
		return line[:remark[2]]
	}
	return line
}
