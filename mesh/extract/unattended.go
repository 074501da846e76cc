package extract

import (
	"bytes"
	"regexp"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// launcherLines is how far above a program's name its launcher is looked for.
const launcherLines = 3

var (
	workflow = regexp.MustCompile(`(?:^|/)(?:\.github/workflows/[^/]+|\.gitlab-ci|\.circleci/config)\.ya?ml$`)
	// Launchers that add words to a command, or give it a terminal or its answers.
	completingLauncher = regexp.MustCompile(`\b(?:xargs|parallel|tmux|screen|expect|unbuffer|alias)\s|\bscript -|\s-i?tt?\s`)
	// Signs that code hands on its terminal, opens one, tests for one, or adds to an argv after making it.
	attendedCode = []string{"inherit", "node-pty", "/pty\"", "sendText", "os.Stdin", "process.stdin", "isTTY", "[ -t ", ".Args = "}
)

// markUnattended marks the calls that are known to run as written, with no terminal.
func (run *usesRun) markUnattended() {
	lines := map[string][][]byte{} // nil for a file that may have a terminal
	linesOf := func(file string) [][]byte {
		if _, known := lines[file]; !known {
			lines[file] = run.unattendedLines(file)
		}
		return lines[file]
	}
	for i, call := range run.Calls {
		if call.As != fact.Used || call.Trust != fact.Exact {
			continue
		}
		// The program may be named in one file, and its command in another.
		unattended := true
		for _, at := range []fact.Place{call.Place, call.Variants[0][0].Place} {
			all := linesOf(at.File)
			unattended = unattended && at.Line > 0 && at.Line <= len(all) &&
				!completingLauncher.Match(bytes.Join(all[max(0, at.Line-launcherLines):at.Line], nil))
		}
		run.Calls[i].Unattended = unattended
	}
}

// unattendedLines returns the lines of a workflow, of a plugin's script, or of a program whose children get pipes.
func (run *usesRun) unattendedLines(file string) [][]byte {
	s := run.summaries[file]
	if !workflow.MatchString(file) && (s == nil || s.code == nil || (s.code.Lang == ir.Shell && !run.RunByHost)) {
		return nil
	}
	text, err := run.whole().Read(file)
	if err != nil || (s != nil && s.code != nil && containsAny(text, attendedCode)) {
		return nil
	}
	return bytes.SplitAfter(text, []byte("\n"))
}
