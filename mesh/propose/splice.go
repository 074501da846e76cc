package propose

import (
	"bytes"
	"cmp"
	"errors"
	"go/format"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/charmap"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Why edits cannot be made.
var (
	ErrOverlap  = errors.New("it overlaps another edit")
	ErrDiverged = errors.New("the file has uncommitted changes there")
)

// ordered sorts one file's edits and drops repeats. Deletions that overlap become one.
func ordered(edits []Edit) (kept []Edit, err error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	for _, edit := range edits {
		switch last := len(kept) - 1; {
		case slices.Contains(kept, edit):
		case last < 0 || edit.Start >= kept[last].End:
			kept = append(kept, edit)
		case edit.New == "" && kept[last].New == "":
			kept[last].End = max(kept[last].End, edit.End)
		default:
			return nil, ErrOverlap
		}
	}
	return kept, nil
}

// Splice makes one file's edits in its raw bytes, and keeps its encoding, byte order mark and line ends.
// Go that was formatted stays so, and so do the columns of Markdown.
func Splice(raw []byte, edits []Edit) ([]byte, error) {
	edited, err := splice(raw, edits)
	if err != nil || len(edits) == 0 {
		return edited, err
	}
	before, after := source.Decode(raw), source.Decode(edited)
	switch path.Ext(edits[0].File) {
	case ".md", ".mdx", ".markdown":
		edits, _ = ordered(edits) // splice took them
		return splice(edited, lineEdits(after, []byte(realigned(string(before), string(after), edits))))
	case ".go":
		was, _ := format.Source(before)
		if formatted, err := format.Source(after); err == nil && bytes.Equal(was, before) {
			return splice(edited, lineEdits(after, formatted))
		}
	}
	return edited, nil
}

func lineEdits(from, to []byte) (edits []Edit) {
	for _, edit := range udiff.Lines(string(from), string(to)) {
		edits = append(edits, Edit{Start: edit.Start, End: edit.End, New: edit.New})
	}
	return edits
}

func splice(raw []byte, edits []Edit) ([]byte, error) {
	edits, err := ordered(edits)
	if err != nil {
		return nil, err
	}
	charset := charsetOf(raw)
	isLegacy := charset.Encoding == charmap.ISO8859_1 // source.Decode leaves such bytes as they are
	text := string(raw)
	if !isLegacy {
		text = charset.decode(raw)
		if again, _ := charset.encode(text); !bytes.Equal(again, raw) {
			return nil, errors.New("the file is malformed in its encoding")
		}
	}
	// at is the place in text of the decoded offset.
	at, offset := len(text)-len(strings.TrimPrefix(text, "\ufeff")), 0
	advance := func(to int) bool {
		for ; offset < to && at < len(text); at, offset = at+1, offset+1 {
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		}
		return offset == to
	}
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		if isLegacy && utf8.ValidString(edit.New) {
			encoded, err := charset.encode(edit.New)
			if edit.New = string(encoded); err != nil {
				return nil, err
			}
		}
		isInside := advance(edit.Start)
		out.WriteString(text[done:at] + strings.ReplaceAll(edit.New, "\n", lineEndNear(text, at)))
		if isInside = isInside && advance(edit.End); !isInside {
			return nil, errors.New("it lies outside the file")
		}
		done = at
	}
	if out.WriteString(text[done:]); isLegacy {
		return []byte(out.String()), nil
	}
	return charset.encode(out.String())
}

// lineEndNear returns the end of the line at an offset, or of the last one that has any.
func lineEndNear(text string, at int) string {
	end := strings.LastIndexByte(text, '\n')
	if next := strings.IndexByte(text[at:], '\n'); next >= 0 {
		end = at + next
	}
	switch {
	case end < 0 && strings.Contains(text, "\r"):
		return "\r"
	case end > 0 && text[end-1] == '\r':
		return "\r\n"
	}
	return "\n"
}

// Rebase moves edits from one decoded text of a file to another. It fails with ErrDiverged if the lines that they touch differ.
func Rebase(edits []Edit, from, to []byte) ([]Edit, error) {
	differences := lineEdits(from, to)
	moved := slices.Clone(edits)
	for i, edit := range edits {
		for _, d := range differences {
			if edit.Start < d.End && d.Start < edit.End {
				return nil, ErrDiverged
			}
			if shift := len(d.New) - (d.End - d.Start); d.End <= edit.Start {
				moved[i].Start, moved[i].End = moved[i].Start+shift, moved[i].End+shift
			}
		}
	}
	return moved, nil
}

// LineAfter returns where a line of a decoded text is once the text has become another.
func LineAfter(line int, from, to []byte) int {
	moved := line
	for _, d := range lineEdits(from, to) {
		first, count := 1+bytes.Count(from[:d.Start], []byte("\n")), bytes.Count(from[d.Start:d.End], []byte("\n"))
		if first+count <= line && d.Start < len(from) {
			moved += strings.Count(d.New, "\n") - count
		}
	}
	return moved
}

// LineOf returns the line nearest to another at which a text has the start of a row, however it is padded, or 0.
func LineOf(row string, text []byte, near int) int {
	row, _, _ = strings.Cut(strings.TrimSpace(row), "\n")
	distance := func(line int) int { return max(line-near, near-line) }
	found := 0
	for i, line := range strings.Split(string(text), "\n") {
		if slices.Equal(strings.Fields(line), strings.Fields(row)) && (found == 0 || distance(i+1) < distance(found)) {
			found = i + 1
		}
	}
	return found
}

// PlaceOf is the line at an offset of a file's decoded text.
func PlaceOf(file string, text []byte, offset int) fact.Place {
	return fact.Place{File: file, Line: 1 + bytes.Count(text[:max(0, min(offset, len(text)))], []byte("\n"))}
}
