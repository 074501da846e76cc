package calls

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxNesting bounds command lines that are passed to shells within shells.
const maxNesting = 6

// word is an element of an argv on one path.
type word struct {
	*eval.Text
	spread bool
}

// wrappers run the command that follows their own options. Each is listed with those that take a value.
var wrappers = map[string]string{
	"nohup": "", "exec": "a", "command": "", "builtin": "", "time": "fo", "setsid": "", "unbuffer": "", "caffeinate": "tw",
	"sudo": "ugCDhpRTU", "doas": "uC", "env": "uCS", "nice": "n", "ionice": "cnp", "stdbuf": "ioe", "timeout": "ks", "gtimeout": "ks",
	"watch": "n", "xargs": "IndPLsaE", "npx": "p", "bunx": "p",
}

var (
	shells = []string{"sh", "bash", "zsh", "dash", "ash", "su"}
	// These take a program's name as data.
	quoters = []string{"echo", "printf", "grep", "rg", "egrep", "man", "pgrep", "pkill", "git"}
	// Words of a variable that holds a program, such as ACME_CLI_PATH.
	programWords = []string{"bin", "binary", "cli", "path", "cmd", "command", "exe", "executable"}
)

// argv reads a command on each path that builds it differently.
func (f *Finder) argv(items []eval.Item, c *eval.Call) {
	var pieces []eval.Piece
	var guards []eval.Guard
	var owners []int
	for i, it := range items {
		own := eval.ToText(it.Value).Pieces
		if _, varies := it.Value.(eval.Choice); varies {
			// `cond && "--flag"` adds no word when it is false.
			own = slices.DeleteFunc(slices.Clone(own), func(p eval.Piece) bool { return p.Text == "false" && p.Place.Line == 0 })
		} else if len(own) == 0 {
			own = []eval.Piece{{}}
		}
		for _, p := range own {
			pieces, owners, guards = append(pieces, p), append(owners, i), append(guards, slices.Concat(it.Guard, p.Guard))
		}
	}
	if !f.mentionsTarget(&eval.Text{Pieces: pieces}) {
		return
	}
	f.grouped(func() {
		for _, picked := range eval.Variants(guards, f.machine.Path()) {
			var words []word
			for n, i := range picked {
				if n == 0 || owners[i] != owners[picked[n-1]] {
					words = append(words, word{&eval.Text{}, items[owners[i]].Spread})
				}
				last := words[len(words)-1]
				last.Pieces = append(last.Pieces, pieces[i])
			}
			f.command(words, c)
		}
	})
}

// mentionsTarget is the cheap test that spares most commands a closer look.
func (f *Finder) mentionsTarget(t *eval.Text) bool {
	return slices.ContainsFunc(t.Pieces, func(p eval.Piece) bool {
		if p.Hole != nil {
			return f.programNamed(p.Hole.Name) != ""
		}
		return f.target.Commands[strings.TrimSpace(p.Text)] != "" || (len(f.target.Resources) > 0 && strings.Contains(p.Text, "curl")) ||
			slices.ContainsFunc(f.target.Programs, func(program string) bool { return strings.Contains(p.Text, program) })
	})
}

// grouped runs read, and takes the argvs that it finds at one place as variants of one call.
func (f *Finder) grouped(read func()) {
	if f.nesting >= maxNesting {
		return
	}
	first := len(f.calls)
	if f.nesting == 0 {
		f.open = map[fact.Place]int{}
	}
	f.nesting++
	defer func() { f.nesting-- }()
	if read(); f.nesting == 1 {
		fresh := slices.DeleteFunc(f.calls[first:], func(c found[fact.Call]) bool { return !f.isNew(c.fact) })
		f.calls = f.calls[:first+len(fresh)]
	}
}

// command reads one argv, through whatever launches the program.
func (f *Finder) command(words []word, c *eval.Call) {
	words = slices.DeleteFunc(words, func(w word) bool { return w.spread && w.String() == "" })
	if len(words) == 0 {
		return
	}
	name, rest := path.Base(words[0].String()), words[1:]
	if program := f.program(words[0].Text); program != "" {
		f.record(program, words, f.trust)
	} else if options, wraps := wrappers[name]; wraps {
		f.command(afterOptions(name, options, rest), c)
	} else if line := scriptOf(name, rest); line != nil {
		f.commandLine(line, c)
	} else if name == "curl" {
		f.curl(rest, c)
	} else if !slices.Contains(quoters, name) {
		f.unknownLauncher(words, c)
	}
}

func afterOptions(wrapper, valued string, words []word) []word {
	for len(words) > 0 {
		text := words[0].String()
		_, isNumber := strconv.ParseFloat(strings.TrimRight(text, "smhd"), 64)
		switch {
		case len(text) == 2 && text[0] == '-' && strings.Contains(valued, text[1:]) && len(words) > 1:
			words = words[1:]
		case wrapper == "command" && (text == "-v" || text == "-V"):
			return nil
		case !strings.HasPrefix(text, "-") && !strings.Contains(text, "=") && isNumber != nil:
			if wrapper == "xargs" {
				return append(slices.Clone(words), word{eval.ToText(&eval.Unknown{Name: "[input]"}), true})
			}
			return words
		}
		words = words[1:]
	}
	return nil
}

// scriptOf returns the command line that a shell, eval or trap is given, or nil.
func scriptOf(name string, args []word) *eval.Text {
	switch {
	case name == "eval":
		var parts []eval.Value
		for _, arg := range args {
			parts = append(parts, arg.Text, eval.Literal(" ", arg.Place()))
		}
		return eval.Concat(parts...)
	case name == "trap" && len(args) > 1:
		return args[0].Text
	case slices.Contains(shells, name):
		for i, arg := range args {
			if text := arg.String(); strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--") && strings.Contains(text, "c") && i+1 < len(args) {
				return args[i+1].Text
			}
		}
	}
	return nil
}

// unknownLauncher handles a command that starts with neither the program nor a known wrapper.
func (f *Finder) unknownLauncher(words []word, c *eval.Call) {
	for i := 1; i+1 < len(words); i++ {
		program := f.program(words[i].Text)
		switch before := words[i-1].String(); {
		case program == "":
		case before == fact.Hole && i == 1: // $SUDO acme ...
			f.record(program, words[i:], f.trust)
			return
		case before == "--" || f.target.Commands[words[i+1].String()] == program:
			f.record(program, words[i:], max(f.trust, fact.Inferred))
			return
		}
	}
	if words[0].String() != fact.Hole {
		return
	}
	for _, w := range words[1:min(len(words), 4)] {
		if program := f.target.Commands[w.String()]; program != "" {
			words[0] = word{Text: eval.Literal(program, c.Place)}
			f.record(program, words, fact.Guessed)
			return
		}
	}
}

// program returns the program that a word names, or "".
func (f *Finder) program(t *eval.Text) string {
	text := t.String()
	if text == fact.Hole {
		return f.programNamed(t.Pieces[slices.IndexFunc(t.Pieces, func(p eval.Piece) bool { return p.Hole != nil })].Hole.Name)
	}
	name := strings.TrimSuffix(text[strings.LastIndexAny(text, `/\`)+1:], ".exe")
	if slices.Contains(f.target.Programs, name) && !strings.Contains(text, "://") {
		return name
	}
	return ""
}

// programNamed returns the program that a variable is named after, or "".
func (f *Finder) programNamed(variable string) string {
	for _, program := range f.target.Programs {
		if len(variable) < len(program) {
			continue
		}
		words := contract.Words(variable)
		for len(words) > 0 && strings.Join(words, "") != contract.Fold(program) && slices.Contains(programWords, words[len(words)-1]) {
			words = words[:len(words)-1]
		}
		if strings.Join(words, "") == contract.Fold(program) {
			return program
		}
	}
	return ""
}

func (f *Finder) record(program string, words []word, trust fact.Trust) {
	at := words[0].Place()
	var argv []fact.Word
	var texts []*eval.Text
	for _, w := range words[1:] {
		argv, texts = append(argv, w.fact()), append(texts, w.Text)
	}
	if len(argv) == 0 {
		return
	}
	i, started := f.open[at]
	if !started || f.calls[i].fact.Trust != trust {
		i, f.open[at] = len(f.calls), len(f.calls)
		f.calls = append(f.calls, found[fact.Call]{fact: fact.Call{Program: program, Place: at, As: f.as, Trust: trust}})
	}
	if wrapper := f.wrapperOf(texts...); wrapper != nil {
		f.calls[i].wrapper = wrapper
	}
	f.calls[i].fact.Variants = append(f.calls[i].fact.Variants, argv)
}

func (w word) fact() fact.Word {
	out := fact.Word{Text: w.String(), Spread: w.spread, Place: w.Place()}
	for _, p := range w.Pieces {
		if p.Hole != nil {
			out.Name, out.Spread = p.Hole.Name, out.Spread || p.Spread
		}
	}
	return out
}

// commandLine reads a string that a shell will parse.
func (f *Finder) commandLine(line *eval.Text, c *eval.Call) {
	source, holes := &ir.Source{}, map[string]eval.Value{}
	for i, p := range line.Pieces {
		if p.Hole == nil {
			source.Add(p.Text, p.Place)
			continue
		}
		name := "(hole " + strconv.Itoa(i) + ")"
		p.Guard = nil
		holes[name] = &eval.Text{Pieces: []eval.Piece{p}}
		source.AddHole(&ir.Node{Op: ir.Name, Text: name, Place: p.Place})
	}
	f.machine.RunInline(eval.Unit{Path: c.Place.File, File: shell.SummarizeSnippet(source)}, holes)
}
