package scenarios

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// How much of a failure's log, calls and sandboxes a report holds.
const (
	maxLines     = 80
	maxLineBytes = 400
)

var colors = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]|\r") })

// disclose names a script's result, and makes it fit for the report.
func (run *runner) disclose(script *Script, s report.Scenario) report.Scenario {
	if script.Private {
		s = report.Scenario{Result: s.Result, Seconds: s.Seconds}
		if s.Result != report.Pass {
			s.Reason = "private; --audience private shows why"
		}
	} else if s.Result == report.Fail {
		s.File = script.File
	}
	s.Name, s.Suite, s.Integration = script.Name, script.Suite, script.Integration
	// Masking comes before cutting, and sees whole texts: a secret may span lines.
	s.Reason, s.Step = shorten(run.mask(s.Reason)), shorten(run.mask(s.Step))
	for _, lines := range []*[]string{&s.Log, &s.Calls, &s.Sandboxes} {
		if len(*lines) > 0 {
			*lines = excerpt(strings.Split(run.mask(strings.Join(*lines, "\n")), "\n"))
		}
	}
	return s
}

func (run *runner) mask(text string) string {
	if strings.ContainsAny(text, "\x1b\r") {
		text = colors().ReplaceAllString(text, "")
	}
	if run.proxy != nil {
		text = run.proxy.Redact(text)
	}
	mesh.MaskSecrets(&text)
	return text
}

// excerpt keeps the start, and more of the end.
func excerpt(lines []string) []string {
	if extra := len(lines) - maxLines; extra > 1 {
		lines = slices.Replace(lines, maxLines/4, maxLines/4+extra, fmt.Sprintf("(%d lines left out)", extra))
	}
	for i := range lines {
		lines[i] = shorten(lines[i])
	}
	return lines
}

func shorten(line string) string {
	if len(line) <= maxLineBytes {
		return line
	}
	return strings.ToValidUTF8(line[:maxLineBytes], "") + "…"
}
