package rewrite

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
)

// file is a text that is being edited.
type file struct {
	path, text string
	starts     []int // of its lines, and then its length
	regions    func() []extract.Region
	documents  func() []*data.Node // of JSON or YAML
	trees      map[extract.Region]*code.Node
}

// span is a range of offsets.
type span struct{ start, end int }

func spanOf(n *code.Node) span { return span{n.Start, n.End} }

func (s span) holds(offset int) bool { return s.start <= offset && offset < s.end }

// open reads a file once. One that cannot be read is empty, so nothing is found in it.
func (j *job) open(path string) *file {
	if j.files[path] == nil {
		text, _ := j.Read(path)
		f := &file{path: path, text: string(text), starts: []int{0}, trees: map[extract.Region]*code.Node{}}
		for line := range strings.Lines(f.text) {
			f.starts = append(f.starts, f.starts[len(f.starts)-1]+len(line))
		}
		f.regions = sync.OnceValue(func() []extract.Region { return extract.RegionsOf(path, text) })
		f.documents = sync.OnceValue(func() []*data.Node {
			if strings.HasSuffix(path, ".json") {
				return data.ParseJSON(text).Documents
			} else if strings.HasSuffix(path, ".yaml") || strings.HasSuffix(path, ".yml") {
				return data.ParseYAML(text).Documents
			}
			return nil
		})
		j.files[path] = f
	}
	return j.files[path]
}

func (f *file) line(number int) span {
	last := len(f.starts) - 1
	return span{f.starts[max(0, min(number-1, last))], f.starts[max(0, min(number, last))]}
}

func (f *file) placeOf(offset int) fact.Place {
	line, _ := slices.BinarySearch(f.starts, offset+1)
	return fact.Place{File: f.path, Line: line, Col: offset - f.starts[line-1] + 1}
}

func (f *file) lineAround(offset int) span { return f.line(f.placeOf(offset).Line) }

// offset allows for a string of Go, within which a place counts an escape as what it stands for.
func (f *file) offset(at fact.Place) int {
	line := f.line(at.Line)
	offset := min(line.start+max(0, at.Col-1), line.end)
	if !strings.Contains(f.text[line.start:offset], `\`) {
		return offset
	}
	n := f.node(offset)
	if n == nil || n.Lang != ir.Go || n.Role != code.Text || n.Source[0] != '"' {
		return offset
	}
	rest := n.Source[1:]
	for left := offset - n.Start - 1; left > 0; left-- {
		char, isWide, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil {
			break
		}
		if rest = tail; isWide {
			left -= utf8.RuneLen(char) - 1
		}
	}
	return n.End - len(rest)
}

func (f *file) at(s span) string { return f.text[s.start:s.end] }

func (f *file) replace(s span, with string) []propose.Edit {
	if f.at(s) == with {
		return nil
	}
	return []propose.Edit{{File: f.path, Start: s.start, End: s.end, New: with}}
}

// node returns the innermost syntax around an offset, or nil if that is not in code.
func (f *file) node(offset int) *code.Node {
	line := f.placeOf(offset).Line
	for _, region := range f.regions() {
		if region.First <= line && line <= region.Last {
			if f.trees[region] == nil {
				f.trees[region] = code.Parse(region.Lang, f.text, f.line(region.First).start, f.line(region.Last).end)
			}
			return f.trees[region].At(offset)
		}
	}
	return nil
}

func rootOf(n *code.Node) *code.Node {
	return n.Up(func(n *code.Node) bool { return n.Parent == nil })
}

func isLetterOrDigit(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }

// standsAlone reports whether a word at an offset is no part of a longer name. A dash joins names in lower case alone: not in ${NAME-x}.
func standsAlone(text string, at int, word string) bool {
	if !strings.HasPrefix(text[at:], word) {
		return false
	}
	joins := "_"
	if strings.ToUpper(word) != word {
		joins = "_-"
	}
	before, after := strings.TrimRight(text[:at], joins), strings.TrimLeft(text[at+len(word):], joins)
	isEscape := len(before) > 1 && before[len(before)-2] == '\\'
	return (before == "" || !isLetterOrDigit(before[len(before)-1]) || isEscape) && (after == "" || !isLetterOrDigit(after[0]))
}

// occurrences lists where a word stands alone in a part of a text.
func occurrences(text string, within span, word string) (found []int) {
	for at := within.start; word != ""; at += len(word) {
		next := strings.Index(text[at:within.end], word)
		if next < 0 {
			break
		}
		if at += next; standsAlone(text, at, word) {
			found = append(found, at)
		}
	}
	return found
}

func mentions(text, word string) bool { return len(occurrences(text, span{0, len(text)}, word)) > 0 }

// find locates a word that is said to stand at a place. That may be where its quote, its markup or its entry starts.
func (f *file) find(at fact.Place, word string) (span, bool) {
	line, said := f.line(at.Line), f.offset(at)
	if strings.HasPrefix(f.text[said:], word) && word != "" && (standsAlone(f.text, said, word) || f.isIdentifierAt(said, word)) {
		return span{said, said + len(word)}, true
	}
	found := occurrences(f.text, line, word)
	for _, offset := range found {
		if len(found) == 1 || (offset > said && strings.Trim(f.text[said:offset], "\"'`*_[(<#$ \t{\\/") == "") {
			return span{offset, offset + len(word)}, true
		}
	}
	return span{}, false
}

func (f *file) isIdentifierAt(offset int, name string) bool {
	n := f.node(offset)
	return n != nil && n.Role == code.Name && n.Source == name
}

// start is where a word of an argv begins, as far as can be told, or -1 if that is not in this file.
func (f *file) start(word fact.Word) int {
	if word.Place.File != f.path || word.Place.Line == 0 {
		return -1
	}
	name, _, _ := strings.Cut(word.Text, "=")
	if found, ok := f.find(word.Place, name); ok {
		return found.start
	}
	return f.offset(word.Place)
}

// swap replaces a word that is said to stand at a place.
func (f *file) swap(at fact.Place, old, now string) ([]propose.Edit, error) {
	found, ok := f.find(at, old)
	if !ok {
		return nil, notSpelled
	}
	return f.replace(found, now), nil
}
