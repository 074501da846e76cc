package scenarios

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// How much of a failure's log, calls and sandboxes a report holds.
const (
	maxLines       = 80
	maxLineBytes   = 400
	maxReasonBytes = 2000
)

var colors = lazy.Regexp("\x1b\\[[0-9;?]*[A-Za-z]|\r")

// disclose names a script's result, and makes it fit for the report.
func (run *runner) disclose(script *Script, s report.Scenario) report.Scenario {
	s.Key, s.Cause = script.Key(), cause(s)
	if script.Private {
		s = report.Scenario{Result: s.Result, Seconds: s.Seconds, Key: s.Key, Cause: s.Cause, Reached: s.Reached}
		if s.Result != report.Pass {
			s.Reason = "private; --audience private shows why"
		}
	} else if s.Result == report.Fail {
		s.File = script.File
	}
	s.Name, s.Suite, s.Integration = script.Name, script.Suite, script.Integration
	if script.Alias != "" {
		s.Suite, s.Name, s.Integration = "private", script.Alias, ""
	}
	// Masking comes before cutting, and sees whole texts: a secret may span lines.
	s.Reason, s.Step = shorten(run.mask(s.Reason), maxReasonBytes), shorten(run.mask(s.Step), maxLineBytes)
	for _, lines := range []*[]string{&s.Log, &s.Calls, &s.Sandboxes} {
		if len(*lines) > 0 {
			*lines = excerpt(strings.Split(run.mask(strings.Join(*lines, "\n")), "\n"), maxLines, maxLineBytes)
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

// bounded spares the runner a huge log. It cuts far from what is shown, so each secret there is still whole when it is masked.
func bounded(log []string) []string { return excerpt(log, 25*maxLines, 25*maxLineBytes) }

// excerpt keeps the start, and more of the end.
func excerpt(lines []string, count, width int) []string {
	if extra := len(lines) - count; extra > 1 {
		lines = slices.Replace(lines, count/4, count/4+extra, "(lines left out)")
	}
	for i := range lines {
		lines[i] = shorten(lines[i], width)
	}
	return lines
}

func shorten(line string, width int) string {
	if len(line) <= width {
		return line
	}
	return strings.ToValidUTF8(line[:width], "") + "…"
}
