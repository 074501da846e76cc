package shell

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	makeRecipe     = lazy.Regexp(`^\t[\t @+-]*`)
	makeAssignment = lazy.Regexp(`^(?:export\s+)?(\w+)\s*([?:+]*)=[ \t]*([^"#]*?)\s*(?:#.*\n?)?$`)
	// $$ is the shell's dollar; $(NAME) and $(shell are make's own.
	makeDollar = lazy.Regexp(`\$\$|\$\(\w+\)|\$\(shell `)

	dockerCommand = lazy.Regexp(`(?i)^\s*(?:ONBUILD\s+|HEALTHCHECK\s+(?:--\S+\s+|\\\s+)*)?(RUN|CMD|ENTRYPOINT|FROM)\s+(?:--\S+\s+(?:\\\s+)?)*`)
	dockerComment = lazy.Regexp(`(?m)^[ \t]*#.*\n`)
	dockerHeredoc = lazy.Regexp(`^<<-?["']?(\w+)["']?\s*$`)
	execForm      = lazy.Regexp(`^\[[\s\\]*"`)
	// The punctuation of a JSON array. Without it, the strings are words to a shell.
	execPunctuation = lazy.Regexp(`^\[|"[\s\\]*(,)[\s\\]*"|(\])\s*$`)
)

// Makefile lifts the recipes of a makefile, and its plain variables, into one script.
func Makefile(text []byte) *ir.Document {
	// Variables come first, since make expands a recipe only when it has read them all.
	script, recipes := &ir.Source{}, &ir.Source{}
	whole := fileSource(text)
	whole = replaced(whole, groups(makeDollar(), whole.String()), shellDollar)
	for _, line := range logicalLines(whole) {
		if start := len(makeRecipe().FindString(line.String())); start > 0 {
			recipes.Copy(line, start, len(line.String()))
		} else if match := makeAssignment().FindStringSubmatchIndex(line.String()); match != nil {
			variable, before := line.String()[match[2]:match[3]], ""
			if line.String()[match[4]:match[5]] == "+" {
				before = "${" + variable + "} "
			}
			script.Add(variable+`="`+before, line.At(0))
			script.Copy(line, match[6], match[7])
			script.Add("\"\n", line.At(match[7]))
		}
	}
	script.Copy(recipes, 0, len(recipes.String()))
	return commands(script)
}

func shellDollar(written string) string {
	switch written {
	case "$$":
		return "$"
	case "$(shell ":
		return "$("
	}
	return "${" + strings.Trim(written, "$()") + "}"
}

// Dockerfile lifts the commands of a Dockerfile into one script.
func Dockerfile(text []byte) *ir.Document {
	script, entrypoint, heredocEnd := &ir.Source{}, &ir.Source{}, ""
	whole := fileSource(text)
	for _, line := range logicalLines(replaced(whole, groups(dockerComment(), whole.String()), blank)) {
		match := dockerCommand().FindStringSubmatch(line.String())
		switch {
		case heredocEnd != "" && strings.TrimSpace(line.String()) == heredocEnd:
			heredocEnd = ""
			continue
		case heredocEnd != "":
			script.Copy(line, 0, len(line.String()))
			continue
		case match == nil:
			continue
		}
		command := &ir.Source{}
		command.Copy(line, len(match[0]), len(line.String()))
		isExec := execForm().MatchString(command.String())
		if isExec {
			command = replaced(command, groups(execPunctuation(), command.String()), space)
		}
		switch instruction, heredoc := strings.ToUpper(match[1]), dockerHeredoc().FindStringSubmatch(command.String()); {
		case instruction == "FROM":
			entrypoint = &ir.Source{}
			continue
		case heredoc != nil:
			heredocEnd = heredoc[1]
			continue
		case instruction == "ENTRYPOINT" && isExec:
			entrypoint = command
		case instruction == "CMD" && isExec && !strings.Contains(strings.ToUpper(match[0]), "HEALTHCHECK"):
			script.Copy(entrypoint, 0, len(strings.TrimRight(entrypoint.String(), "\n")))
		}
		script.Copy(command, 0, len(command.String()))
	}
	return commands(script)
}

func commands(script *ir.Source) *ir.Document {
	return &ir.Document{Snippets: []ir.Snippet{{Syntax: ir.Commands, Source: script}}}
}

// fileSource returns a file's text, with a line break at its end.
func fileSource(text []byte) *ir.Source {
	source := &ir.Source{}
	source.AddLines(strings.TrimSuffix(string(text), "\n")+"\n", fact.Place{Line: 1, Col: 1})
	return source
}

// logicalLines splits a text at the line breaks that no backslash escapes.
func logicalLines(source *ir.Source) []*ir.Source {
	var lines []*ir.Source
	offset, continued := 0, false
	for line := range strings.Lines(source.String()) {
		if !continued {
			lines = append(lines, &ir.Source{})
		}
		lines[len(lines)-1].Copy(source, offset, offset+len(line))
		offset, continued = offset+len(line), strings.HasSuffix(line, "\\\n")
	}
	return lines
}
