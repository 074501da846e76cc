package scenarios

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// explain adds to a failure's reason what the program said, and the promise that was being checked.
func (in *interpreter) explain(failure report.Scenario) string {
	reason := failure.Reason
	if said := lastComplaint(failure.Log); said != "" && reason == "unexpected command failure" {
		reason = said
	} else if said != "" && strings.HasPrefix(reason, wrongExit) {
		reason += ": " + said
	}
	if promise := in.promise(failure.Line); promise != "" {
		reason += " (expected: " + promise + ")"
	}
	return reason
}

// lastComplaint returns the last line that the last command wrote to stderr or, failing that, to stdout.
func lastComplaint(log []string) (said string) {
	printing := false
	for _, line := range log {
		switch {
		case strings.HasPrefix(line, "> "):
			said, printing = "", false
		case line == "[stdout]", line == "[stderr]":
			printing = true
		case strings.HasPrefix(line, "FAIL: "), strings.HasPrefix(line, "[exit status "), strings.HasPrefix(line, "[signal: "):
			printing = false
		case printing:
			said = cmp.Or(strings.Join(strings.Fields(colors().ReplaceAllString(line, "")), " "), said)
		}
	}
	return said
}

// promise returns the comment that opens a line's phase.
func (in *interpreter) promise(line int) string {
	var comments []string
	for _, text := range slices.Backward(in.steps[:min(line, len(in.steps))]) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(text), "#")
		if !isComment && len(comments) > 0 {
			break
		}
		if isComment && !isHeader(comment) {
			comments = slices.Insert(comments, 0, strings.TrimSpace(comment))
		}
	}
	return strings.TrimSuffix(strings.Join(comments, " "), ".")
}

// withoutAccidents spells a reason alike in each run and on each machine, so that a baseline holds it.
func (w *worker) withoutAccidents(reason string) string {
	spellings := map[string]string{w.Dir: "$TMP"}
	for _, variable := range slices.Backward(w.Env) { // where $PLUGIN is $REPO, it stands
		if name, folder, _ := strings.Cut(variable, "="); filepath.IsAbs(folder) {
			resolved, _ := filepath.EvalSymlinks(folder)
			spellings[folder], spellings[cmp.Or(resolved, folder)] = "$"+name, "$"+name
		}
	}
	sandboxes, _ := w.inspect() // the failure's evidence has the error
	for _, sandbox := range sandboxes {
		for _, name := range []string{sandbox.ID, sandbox.Name} {
			if prefix, _, has := strings.Cut(name, "-"); has {
				spellings[name] = prefix + "-…"
			}
		}
	}
	var pairs []string
	for _, text := range slices.Backward(slices.Sorted(maps.Keys(spellings))) { // a folder comes before its parent
		pairs = append(pairs, text, spellings[text])
	}
	return processID().ReplaceAllString(strings.NewReplacer(pairs...).Replace(reason), "$1…")
}

var (
	processID = lazy.Regexp(`\b(proc_|pty_)[\w-]{16,}`)
	fileLine  = lazy.Regexp(`(/[\w.-]+):\d+`)
	numbered  = lazy.Regexp(`[\w./-]*\d[\w./-]*`)
	loopback  = lazy.Regexp(`127\.0\.0\.1:\d+`)
)

// cause is where and why a script failed, less what differs from run to run or moves with any edit: ids, ports, times and lines.
func cause(s report.Scenario) string {
	return s.Step + "\n" + withoutNumbered(fileLine().ReplaceAllString(s.Reason, "$1"), len("1234"))
}

func withoutNumbered(reason string, shortest int) string {
	reason, _, isLeft := strings.Cut(reason, leftBehind) // the plugin chose those names
	if isLeft {
		reason += leftBehind + "#"
	}
	return numbered().ReplaceAllStringFunc(loopback().ReplaceAllString(reason, "127.0.0.1:#"), func(word string) string {
		if len(word) >= shortest {
			return "#"
		}
		return word
	})
}

// Steady is a result less the ids and the logs, which no two runs share.
func Steady(s report.Scenario) report.Scenario {
	s.Reason, s.Log, s.Calls, s.Sandboxes = withoutNumbered(s.Reason, len("sb-1234567")), nil, nil, nil
	return s
}
