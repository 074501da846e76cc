package calls

import (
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

// Words of a variable that holds a program, such as ACME_CLI_PATH.
var programWords = []string{"bin", "binary", "cli", "path", "cmd", "command", "exe", "executable"}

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
			slices.ContainsFunc(f.target.Programs, func(program string) bool { return holdsWord(p.Text, program) })
	})
}

// holdsWord reports whether a name stands apart from other letters: gh is not in "nightly".
func holdsWord(text, name string) bool {
	isLetter := func(at int) bool { return at >= 0 && at < len(text) && text[at] >= 'a' && text[at] <= 'z' }
	for at := 0; ; at++ {
		found := strings.Index(text[at:], name)
		if found < 0 || name == "" {
			return false
		}
		if at += found; !isLetter(at-1) && !isLetter(at+len(name)) {
			return true
		}
	}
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
		fresh := slices.DeleteFunc(f.calls[first:], f.isRepeat)
		f.calls = f.calls[:first+len(fresh)]
	}
}

// program returns the program that a word names, or "".
func (f *Finder) program(t *eval.Text) string {
	text := t.String()
	if text == fact.Hole {
		return f.programNamed(t.Pieces[slices.IndexFunc(t.Pieces, func(p eval.Piece) bool { return p.Hole != nil })].Hole.Name)
	}
	if name := programName(text); slices.Contains(f.target.Programs, name) && !strings.Contains(text, "://") {
		return name
	}
	return ""
}

// programName drops a program's folder, and the ending that it has on Windows.
func programName(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file[strings.LastIndexAny(file, `/\`)+1:], ".exe"), ".cmd")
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

func (f *Finder) record(program string, words []word, trust fact.Trust, c *eval.Call) {
	if len(words) == 1 || (f.doubtful && words[1].isName() && f.target.Commands[words[1].String()] != program) {
		return
	}
	at := words[0].Place()
	var argv []fact.Word
	var texts []*eval.Text
	for _, w := range words[1:] {
		argv, texts = append(argv, f.placed(w, c)), append(texts, w.Text)
	}
	i, started := f.open[at]
	if !started || f.calls[i].fact.Trust != trust {
		i, f.open[at] = len(f.calls), len(f.calls)
		f.calls = append(f.calls, found[fact.Call]{fact: fact.Call{Program: program, Place: at, As: f.as, Trust: trust, Unattended: !f.doubtful}})
	}
	if wrapper := f.wrapperOf(texts...); wrapper != nil {
		f.calls[i].wrapper = wrapper
	}
	f.calls[i].fact.Variants = append(f.calls[i].fact.Variants, argv)
}

// placed moves a word that is one of the entry's parameters from the signature to the call that passes it on.
func (f *Finder) placed(w word, c *eval.Call) fact.Word {
	out := w.fact()
	if out.Text == fact.Hole && (out.Place.Line == 0 || eval.FromParam(w.Text)) {
		if call := f.machine.Chain(c.Place)[0]; out.Place.File != call.File || out.Place.Line < call.Line {
			out.Place = call
		}
	}
	return out
}

// isName reports whether a word is known, and is no option.
func (w word) isName() bool {
	text := w.String()
	return !strings.HasPrefix(text, "-") && !strings.Contains(text, fact.Hole)
}

func (w word) fact() fact.Word {
	out := fact.Word{Text: w.String(), Spread: w.spread, Place: w.Place()}
	// In `--${name}`, the name is what a reader must mend.
	if i := slices.IndexFunc(w.Pieces, func(p eval.Piece) bool { return p.Hole != nil || strings.Trim(p.Text, "-") != "" }); i > 0 && w.Pieces[i].Hole == nil {
		out.Place = w.Pieces[i].Place
	}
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
		if p.Hole == nil && !p.Quoted {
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
