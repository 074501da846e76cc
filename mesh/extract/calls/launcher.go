package calls

import (
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// launcher is a program that runs the command which follows its own arguments.
type launcher struct {
	valued   string // its options that take a value
	operands int    // the words before the command, such as a host
	reparses bool   // it joins the command's words and hands them to a shell
	fetches  bool   // the command is a package, and may carry a version
}

var launchers = map[string]launcher{
	"nohup": {}, "command": {}, "builtin": {}, "setsid": {}, "unbuffer": {}, "exec": {valued: "-a"},
	"time":        {valued: "-f -o --format --output"},
	"caffeinate":  {valued: "-t -w"},
	"sudo":        {valued: "-u -g -C -D -h -p -R -T -U --user --group --chdir"},
	"doas":        {valued: "-u -C"},
	"env":         {valued: "-u -C -S --unset --chdir"},
	"nice":        {valued: "-n"},
	"ionice":      {valued: "-c -n -p"},
	"stdbuf":      {valued: "-i -o -e"},
	"timeout":     {valued: "-k -s --kill-after --signal"},
	"gtimeout":    {valued: "-k -s --kill-after --signal"},
	"flock":       {valued: "-w -E --timeout", operands: 1},
	"xargs":       {valued: "-I -n -d -P -L -s -a -E"},
	"watch":       {valued: "-n --interval", reparses: true},
	"ssh":         {valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", operands: 1, reparses: true},
	"cmd /c":      {reparses: true},
	"eval":        {reparses: true},
	"docker exec": {valued: "-e -u -w --env --env-file --user --workdir", operands: 1},
	"uvx":         {valued: "--from --with -p --python", fetches: true},
	"uv run":      {valued: "--with -p --python --project --directory --extra --group --env-file --package"},
	"pipx run":    {valued: "--spec --python", fetches: true}, "poetry run": {},
	"npx":      {valued: "-p --package", fetches: true},
	"bunx":     {valued: "-p --package", fetches: true},
	"pnpm dlx": {fetches: true}, "yarn dlx": {fetches: true}, "npm exec": {fetches: true}, "pnpm exec": {},
}

// These take a program's name as data.
var quoters = []string{"echo", "printf", "grep", "rg", "egrep", "man", "pgrep", "pkill", "git"}

// command reads one argv, through whatever launches the program.
func (f *Finder) command(words []word, c *eval.Call) {
	f.ownCommand(slices.DeleteFunc(slices.Clone(words), func(w word) bool { return w.spread && w.String() == "" }), c)
}

// ownCommand may change the words, so that a row of launchers copies them once.
func (f *Finder) ownCommand(words []word, c *eval.Call) {
	if len(words) == 0 {
		return
	}
	if program := f.program(words[0].Text); program != "" {
		f.record(program, words, f.trust, c)
		return
	}
	name, rest := programName(words[0].String()), words[1:]
	if len(rest) > 0 {
		if _, ok := launchers[name+" "+rest[0].String()]; ok {
			name, rest = name+" "+rest[0].String(), rest[1:]
		}
	}
	if via, ok := launchers[name]; ok {
		f.launch(name, via, rest, c)
	} else if line := scriptOf(name, rest); line != nil {
		f.commandLine(line, c)
	} else if name == "find" {
		f.ownCommand(findAction(rest), c)
	} else if name == "curl" {
		f.curl(rest, c)
	} else if !slices.Contains(quoters, name) {
		f.unknownLauncher(words, c)
	}
}

func (f *Finder) launch(name string, via launcher, args []word, c *eval.Call) {
	words := via.commandIn(args)
	switch {
	case len(words) == 0 || (name == "command" && strings.EqualFold(args[0].String(), "-v")):
		return
	case via.reparses:
		var parts []eval.Value
		for _, w := range words {
			parts = append(parts, w.Text, eval.Literal(" ", w.Place()))
		}
		f.commandLine(eval.Concat(parts...), c)
		return
	case name == "xargs":
		words = append(words, word{eval.ToText(&eval.Unknown{Name: "[input]"}), true})
	case via.fetches:
		if version := strings.LastIndex(words[0].String(), "@"); version > 0 {
			words[0].Text = eval.Literal(words[0].String()[:version], words[0].Place())
		}
	}
	f.ownCommand(words, c)
}

// commandIn skips the launcher's options, operands, durations and variables.
func (l launcher) commandIn(words []word) []word {
	valued := strings.Fields(l.valued)
	for ; len(words) > 0; words = words[1:] {
		text := words[0].String()
		variable, _, assigns := strings.Cut(text, "=")
		_, notNumber := strconv.ParseFloat(strings.TrimRight(text, "smhd"), 64)
		switch {
		case slices.Contains(valued, text) && len(words) > 1:
			words = words[1:]
		case strings.HasPrefix(text, "-"):
		case l.operands > 0:
			l.operands--
		case notNumber != nil && (l.reparses || !assigns || strings.Contains(variable, "/")):
			return words
		}
	}
	return nil
}

// findAction returns the command that find runs for each file.
func findAction(args []word) []word {
	start := slices.IndexFunc(args, func(w word) bool { return w.String() == "-exec" || w.String() == "-execdir" })
	end := slices.IndexFunc(args[start+1:], func(w word) bool { return w.String() == ";" || w.String() == "+" })
	if start < 0 || end < 0 {
		return nil
	}
	return args[start+1:][:end]
}

// scriptOf returns the command line that a shell or trap is given, or nil.
func scriptOf(name string, args []word) *eval.Text {
	if name == "trap" && len(args) > 1 {
		return args[0].Text
	}
	for i, arg := range args {
		text := arg.String()
		isScript := strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--") && strings.Contains(text, "c")
		// A computed program that is given -c is as a rule $SHELL.
		if isScript && i+1 < len(args) && (shell.IsShell(name) || name == "su" || (name == fact.Hole && i == 0 && len(text) <= 3)) {
			return args[i+1].Text
		}
	}
	return nil
}

// unknownLauncher handles a command that starts with neither the program nor a known launcher.
func (f *Finder) unknownLauncher(words []word, c *eval.Call) {
	for i := 1; i+1 < len(words); i++ {
		program := f.program(words[i].Text)
		if program == "" {
			continue
		}
		next := slices.IndexFunc(words[i+1:], word.isName)
		namesCommand := next >= 0 && f.target.Commands[words[i+1+next].String()] == program
		switch before := words[i-1].String(); {
		case before == fact.Hole && i == 1 && (namesCommand || strings.Contains(strings.ToLower(words[0].fact().Name), "sudo")):
			f.record(program, words[i:], f.trust, c)
			return
		case before == "--" || namesCommand:
			f.record(program, words[i:], max(f.trust, fact.Inferred), c)
			return
		}
	}
	if words[0].String() != fact.Hole {
		return
	}
	for _, w := range words[1:min(len(words), 4)] {
		if program := f.target.Commands[w.String()]; program != "" {
			words[0] = word{Text: eval.Literal(program, c.Place)}
			f.record(program, words, fact.Guessed, c)
			return
		}
	}
}
