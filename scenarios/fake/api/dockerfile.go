package api

import (
	"slices"
	"strings"
)

var (
	allowedBases        = []string{"nodeops/sandbox:debian", "nodeops/sandbox:alpine"}
	allowedInstructions = []string{"FROM", "RUN", "ENV", "ARG", "USER", "WORKDIR", "LABEL"}
)

type instruction struct{ name, text string }

// parseDockerfile accepts one stage on an allowed base, without instructions that need a build context or a container runtime.
func parseDockerfile(text string) (base string, steps []instruction, err error) {
	for _, line := range logicalLines(text) {
		word := strings.Fields(line)[0]
		step := instruction{strings.ToUpper(word), strings.TrimSpace(strings.TrimPrefix(line, word))}
		if !slices.Contains(allowedInstructions, step.name) {
			return "", nil, invalid("a template cannot use %s; it can use %s", step.name, strings.Join(allowedInstructions, ", "))
		}
		if step.name == "FROM" {
			if base != "" {
				return "", nil, invalid("a template has one stage, so one FROM")
			}
			words := slices.DeleteFunc(strings.Fields(step.text), func(word string) bool { return strings.HasPrefix(word, "--") })
			if len(words) == 0 || !slices.Contains(allowedBases, words[0]) {
				return "", nil, invalid("FROM %q is not allowed; use %s", step.text, strings.Join(allowedBases, " or "))
			}
			base = words[0]
		}
		steps = append(steps, step)
	}
	if base == "" {
		return "", nil, invalid("the Dockerfile has no FROM")
	}
	return base, steps, nil
}

// logicalLines joins continued lines, and drops comments and blank ones.
func logicalLines(text string) (lines []string) {
	pending := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		start, continued := strings.CutSuffix(line, `\`)
		if pending = strings.TrimLeft(pending+start, " \t"); !continued {
			lines, pending = append(lines, pending), ""
		}
	}
	if pending != "" {
		lines = append(lines, pending)
	}
	return lines
}
