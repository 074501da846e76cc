package extract

import (
	"bytes"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// launcherLines is how far above a program's name its launcher is looked for.
const launcherLines = 3

var (
	workflow = lazy.Regexp(`(?:^|/)(?:\.github/workflows/[^/]+|\.gitlab-ci|\.circleci/config)\.ya?ml$`)
	// Launchers that add words to a command, or give it a terminal or its answers.
	completingLauncher = lazy.Regexp(`\b(?:xargs|parallel|tmux|screen|expect|unbuffer|alias)\s|\bscript -|\s-i?tt?\s`)
	// Signs that code hands on its terminal, opens one, tests for one, or adds to an argv after making it.
	attendedCode = []string{"inherit", "node-pty", "/pty\"", "sendText", "os.Stdin", "process.stdin", "isTTY", "[ -t ", ".Args = ", "pexpect", "import pty", "isatty", "input="}
)

// markUnattended narrows the calls that surely start a process to those that run as written, with no terminal.
func (run *usesRun) markUnattended() {
	lines := map[string][][]byte{} // nil for a file that may have a terminal
	linesUpTo := func(at fact.Place, count int) []byte {
		all, known := lines[at.File]
		if !known {
			all = run.unattendedLines(at.File)
			lines[at.File] = all
		}
		if at.Line < 1 || at.Line > len(all) {
			return nil
		}
		return bytes.Join(all[max(0, at.Line-count):at.Line], nil)
	}
	mayBeAttended := func(at fact.Place) bool {
		text := linesUpTo(at, launcherLines)
		return text == nil || completingLauncher().Match(text)
	}
	// What is pasted into a line before a shell parses it may be any number of words.
	isInPastedLine := func(word fact.Word) bool {
		return word.Literal() && !run.isShell(word.Place.File) && bytes.Contains(linesUpTo(word.Place, 1), []byte(word.Text+" "))
	}
	for i, call := range run.Calls {
		argv := slices.Concat(call.Variants...)
		isComputed := slices.ContainsFunc(argv, func(word fact.Word) bool { return !word.Literal() })
		// The program may be named in one file, and its command in another.
		run.Calls[i].Unattended = call.Unattended && call.As == fact.Used && call.Trust == fact.Exact &&
			!mayBeAttended(call.Place) && !mayBeAttended(argv[0].Place) && (!isComputed || !slices.ContainsFunc(argv, isInPastedLine))
	}
}

func (run *usesRun) isShell(file string) bool {
	s := run.summaries[file]
	return s != nil && s.code != nil && s.code.Lang == ir.Shell
}

// unattendedLines returns the lines of a workflow, of a plugin's script, or of a program whose children get pipes. Python's inherit its terminal.
func (run *usesRun) unattendedLines(file string) [][]byte {
	s := run.summaries[file]
	if !workflow().MatchString(file) && (s == nil || s.code == nil || ((run.isShell(file) || s.code.Lang == ir.Python) && !run.RunByHost)) {
		return nil
	}
	text, err := run.whole().Read(file)
	if err != nil || (s != nil && s.code != nil && containsAny(text, attendedCode)) {
		return nil
	}
	return bytes.SplitAfter(text, []byte("\n"))
}
