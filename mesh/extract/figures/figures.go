package figures

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Words that put a figure in the past, or in an example.
var hedges = strings.Fields("was were previously formerly raised lowered increased decreased reduced changed e.g example suppose")

// subject is what some tokens speak of.
type subject struct {
	names, words []string
}

func subjectOf(tokens []token) (s subject) {
	for i, t := range tokens {
		if name := identifier(t); name != "" && boundsOf(tokens, i) == 0 {
			s.names, s.words = append(s.names, name), append(s.words, contract.Words(name)...)
		} else if t.kind == word {
			s.words = append(s.words, contract.Words(t.text)...)
		}
	}
	return s
}

// identifier returns the name in a code span such as `--size <n>`, `options.size?` or `envs[]`.
func identifier(t token) string {
	name, rest, _ := strings.Cut(t.text, " ")
	if t.kind != code || (rest != "" && !strings.HasPrefix(name, "-")) {
		return ""
	}
	name, _, _ = strings.Cut(name, "=")
	return strings.TrimRight(name, "?[]:,")
}

func (s subject) and(other subject) subject {
	return subject{slices.Concat(s.names, other.names), slices.Concat(s.words, other.words)}
}

type reader struct {
	file    string
	options map[int][]fact.Option // by line
	found   []fact.Figure
}

// In lists the figures of a document.
func In(file string, document *ir.Document) []fact.Figure {
	r := &reader{file: file, options: map[int][]fact.Option{}}
	for _, option := range document.Options {
		if option.Flag.Text != "" {
			r.options[option.Flag.Place.Line] = append(r.options[option.Flag.Place.Line], option)
		}
	}
	for _, p := range document.Passages {
		switch {
		case p.Past || p.Form == ir.Heading || (p.Form != ir.Row && !mayState(p.Source.String())):
		case p.Form == ir.Row:
			r.row(p)
		case p.Form == ir.Fence:
			r.help(p)
		default:
			r.prose(p)
		}
	}
	return r.found
}

// mayState looks for a digit, or for a word that a default or a number in words goes with.
func mayState(text string) bool {
	return strings.ContainsAny(text, "0123456789") ||
		slices.ContainsFunc([]string{"efault", "ax", "imit", "most", "least", "p to", "more than"}, func(cue string) bool { return strings.Contains(text, cue) })
}

func whole(p *ir.Passage) []token { return tokenize(p, ir.Extent{End: len(p.Source.String())}) }

// title returns what a heading, or a row's first cell, is about. A lone word may be a name.
func title(tokens []token) subject {
	s := subjectOf(tokens)
	if len(tokens) == 1 && tokens[0].kind == word {
		s.names = []string{tokens[0].text}
	}
	return s
}

func (r *reader) prose(p *ir.Passage) {
	tokens := whole(p)
	var topic subject
	opensWithName := len(tokens) > 1 && (tokens[0].kind == code || (p.Form == ir.Item && tokens[1].text == ":" && boundsNamed(tokens[:1]) == 0))
	if opensWithName {
		topic = title(tokens[:1])
	} else if p.Under != nil {
		if heading := whole(p.Under); len(heading) == 1 || (len(heading) > 0 && heading[0].kind == code) {
			topic = title(heading[:1])
		}
	}
	r.text(p, tokens, topic, opensWithName && p.Form == ir.Item)
}

// help reads the lines of pasted --help output.
func (r *reader) help(p *ir.Passage) {
	offset := 0
	for line := range strings.Lines(p.Source.String()) {
		var topic subject
		for _, option := range r.options[p.Source.At(offset).Line] {
			topic.names = append(topic.names, option.Flag.Text)
		}
		if topic.names != nil {
			r.text(p, tokenize(p, ir.Extent{Start: offset, End: offset + len(line)}), topic, true)
		}
		offset += len(line)
	}
}

func (r *reader) row(p *ir.Passage) {
	var topic subject
	var label fact.Bounds
	for i, cell := range p.Cells {
		tokens := tokenize(p, cell)
		column := &ir.Passage{Source: &ir.Source{}}
		column.Source.Add(p.Columns[i], fact.Place{})
		heading := whole(column)
		bounds := boundsNamed(heading)
		switch isValue := len(tokens) > 0 && (tokens[0].kind == number || (len(tokens) == 1 && bounds == fact.Default)); {
		case i == 0 || (i == 1 && len(tokens) > 0 && strings.HasPrefix(tokens[0].text, "--")) || (bounds == 0 && isNameColumn(p.Columns[i])):
			topic, label = topic.and(title(tokens)), label|boundsNamed(tokens)|bounds
			for _, name := range topic.names {
				if inName, _ := contract.BoundsIn(name); len(contract.Words(name)) > 1 && !strings.HasPrefix(name, "-") {
					label |= inName
				}
			}
		case isValue && boundsOf(tokens, 0) == 0 && (bounds != 0 || (label != 0 && !isExampleColumn(p.Columns[i]))):
			if bounds == 0 {
				bounds = label
			}
			figure := r.add(p, tokens, 0, bounds, topic.and(subjectOf(heading)).and(subject{words: subjectOf(tokens).words}))
			figure.IsInEntry, figure.IsOwnDefault = true, len(tokens) == 1 && strings.HasPrefix(strings.ToLower(p.Columns[i]), "default")
			r.text(p, tokens[1:], topic, true)
		case !isExampleColumn(p.Columns[i]):
			r.text(p, tokens, topic, true)
		}
	}
}

func isNameColumn(title string) bool {
	title = strings.ToLower(title)
	return strings.HasPrefix(title, "env") || slices.Contains([]string{"name", "field", "parameter", "flag", "option", "variable", "constant"}, title)
}

func isExampleColumn(title string) bool {
	return slices.ContainsFunc(contract.Words(title), func(word string) bool {
		return slices.Contains([]string{"example", "examples", "old", "before", "previous", "status", "since"}, word)
	})
}

// text reads each clause. One that names nothing is about what the last one was; with defines, all are about the topic too.
func (r *reader) text(p *ir.Passage, tokens []token, topic subject, defines bool) {
	last := topic
	for _, clause := range clauses(tokens) {
		about := subjectOf(clause)
		if !slices.ContainsFunc(clause, func(t token) bool { return t.kind == word && slices.Contains(hedges, t.text) }) {
			for i := range clause {
				bounds := boundsOf(clause, i)
				if bounds == 0 {
					continue
				}
				if defines {
					about = topic.and(subjectOf(clause))
				} else if about.names == nil && namesNothing(clause[:i]) {
					about = last.and(about)
				}
				figure := r.add(p, clause, i, bounds, about)
				figure.IsInEntry, figure.IsOwnDefault = defines, defines && isParenthesisedDefault(clause, i)
			}
		}
		if !namesNothing(clause) {
			last = about
		}
	}
}

func isParenthesisedDefault(tokens []token, i int) bool {
	at := i - 1
	if textAt(tokens, at) == ":" {
		at--
	}
	return textAt(tokens, at) == "default" && textAt(tokens, at-1) == "(" && textAt(tokens, i+1) == ")"
}

func namesNothing(tokens []token) bool {
	for i, t := range tokens {
		if t.kind == code || (t.kind == word && !slices.Contains(fillers, t.text) && cueEnding(tokens, i).bounds == 0) {
			return false
		}
	}
	return true
}

// clauses splits at the ends of sentences, and after a number at a comma or an "and".
func clauses(tokens []token) (all [][]token) {
	start, hasNumber := 0, false
	for i, t := range tokens {
		hasNumber = hasNumber || t.kind == number
		if link := textAt(tokens, i); link == "." || link == ";" || (hasNumber && (link == "," || link == "and" || link == "but") && !joinsRange(tokens, i)) {
			all, start, hasNumber = append(all, tokens[start:i]), i+1, false
		}
	}
	return append(all, tokens[start:])
}

// add notes the i'th token as a figure, unless the document denies it.
func (r *reader) add(p *ir.Passage, tokens []token, i int, bounds fact.Bounds, about subject) *fact.Figure {
	t := tokens[i]
	figure := fact.Figure{Text: strings.Join(strings.Fields(t.text), " "), Place: p.Source.At(t.start).In(r.file), As: fact.Documented, Bounds: bounds, Names: about.names, Words: about.words}
	if markdown.Retires(r.file, p, t.start) {
		return &figure
	}
	if end := i; t.kind == number {
		if joinsRange(tokens, i+1) {
			end, t.amount = i+2, t.amount.In(tokens[i+2].amount.Unit)
		}
		if noun := textAt(tokens, end+1); t.amount.Of == amount.Unknown && len(noun) > 3 && strings.HasSuffix(noun, "s") && noun != "unless" && !slices.Contains(fillers, noun) {
			figure.Counts = noun
		}
		figure.Amount = &t.amount
	}
	figure.Context = contract.Words(strings.TrimSuffix(path.Base(r.file), path.Ext(r.file)))
	for above := p.Under; above != nil; above = above.Under {
		figure.Context = append(figure.Context, contract.Words(above.Source.String())...)
	}
	if p.Group != 0 && p.Lead != nil && p.Lead != p.Under {
		figure.Context = append(figure.Context, contract.Words(p.Lead.Source.String())...)
	}
	first := p.Source.At(0).Line
	if p.Form == ir.Fence {
		first = figure.Place.Line
	} else if p.Under != nil {
		figure.Options = slices.Clone(r.options[p.Under.Source.At(0).Line])
	}
	for line := first; line <= figure.Place.Line; line++ {
		figure.Options = append(figure.Options, r.options[line]...)
	}
	figure.Options = slices.DeleteFunc(figure.Options, func(option fact.Option) bool { return !slices.Contains(about.names, option.Flag.Text) })
	r.found = append(r.found, figure)
	return &r.found[len(r.found)-1]
}
