package ir

import (
	"sort"
	"strings"
	"unsafe"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Source is code that was lifted out of something else: a fence in a
// document, a string in a workflow, a command line that a program put
// together. It remembers where each part came from.
type Source struct {
	text  []byte // only ever appended to
	spans []span
}

type span struct {
	offset int
	place  fact.Place
	hole   *Node
}

// Add appends text that lies within one line of its file.
func (s *Source) Add(text string, at fact.Place) {
	s.spans = append(s.spans, span{offset: len(s.text), place: at})
	s.text = append(s.text, text...)
}

// AddLines appends text whose lines follow one another in its file.
func (s *Source) AddLines(text string, at fact.Place) {
	for line := range strings.Lines(text) {
		s.Add(line, at)
		at.Line, at.Col = at.Line+1, 1
	}
}

// AddHole appends a fact.Hole whose value is the given expression.
func (s *Source) AddHole(value *Node) {
	s.spans = append(s.spans, span{offset: len(s.text), place: value.Place, hole: value})
	s.text = append(s.text, fact.Hole...)
}

func (s *Source) String() string { return unsafe.String(unsafe.SliceData(s.text), len(s.text)) }

// At returns where the byte at offset came from.
func (s *Source) At(offset int) fact.Place {
	found := s.spanAt(offset)
	found.place.Col += offset - found.offset
	return found.place
}

// Hole returns the value of the hole at offset, or nil.
func (s *Source) Hole(offset int) *Node { return s.spanAt(offset).hole }

func (s *Source) spanAt(offset int) span {
	after := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].offset > offset })
	if after == 0 {
		return span{}
	}
	return s.spans[after-1]
}

// Rewrite returns a copy in which each range of offsets is replaced by the
// hole that with returns for it, or dropped if that is nil. The ranges are in
// order and do not overlap.
func (s *Source) Rewrite(ranges [][]int, with func(match []int) *Node) *Source {
	out, done := &Source{}, 0
	for _, match := range ranges {
		out.Copy(s, done, match[0])
		if hole := with(match); hole != nil {
			out.AddHole(hole)
		}
		done = match[1]
	}
	out.Copy(s, done, len(s.text))
	return out
}

// Copy appends the bytes of another source between two offsets.
func (s *Source) Copy(from *Source, start, end int) {
	text := from.String()
	next := sort.Search(len(from.spans), func(i int) bool { return from.spans[i].offset > start })
	for start < end {
		stop := end
		if next < len(from.spans) {
			stop = min(end, from.spans[next].offset)
		}
		s.spans = append(s.spans, span{offset: len(s.text), place: from.At(start), hole: from.Hole(start)})
		s.text = append(s.text, text[start:stop]...)
		start, next = stop, next+1
	}
}

// Within takes a source whose places are positions in outer's text, and gives it outer's places.
func (s *Source) Within(outer *Source) *Source {
	starts := []int{0}
	for line := range strings.Lines(outer.String()) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	moved := &Source{}
	moved.Copy(s, 0, len(s.text))
	for i, part := range moved.spans {
		line := max(1, min(part.place.Line, len(starts)))
		moved.spans[i].place = outer.At(starts[line-1] + max(0, part.place.Col-1))
	}
	return moved
}
