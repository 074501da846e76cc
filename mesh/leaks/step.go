package leaks

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// placed identifies the matches of one thing in one file.
type placed struct{ file, key string }

func (l *Leak) placed() placed { return placed{l.File, l.key()} }

// key tells a match in a name from one in the content.
func (l *Leak) key() string {
	if l.Line == 0 {
		return l.Key + " (name)"
	}
	return l.Key
}

// commits scans each commit since one. With filesAreDone, what the newest files still hold has been reported.
func (s *Scanner) commits(ctx context.Context, since string, filesAreDone bool) error {
	steps, err := s.History.Commits(ctx, since)
	var added []Leak
	for _, step := range steps {
		s.message(step, false)
		for _, leak := range s.addedBy(step) {
			leak.Commit = step.Commit[:7]
			added = append(added, leak)
		}
	}
	if len(added) == 0 {
		return err
	}
	newest, listErr := s.newestOf(ctx, added)
	reported := map[placed]map[int]bool{}
	note := func(leak Leak) {
		if reported[leak.placed()] == nil {
			reported[leak.placed()] = map[int]bool{}
		}
		reported[leak.placed()][leak.Line] = true
	}
	for _, leak := range s.Leaks {
		note(leak)
	}
	// A leak that is still there is shown at its present line, and any other once, with its commit.
	for _, leak := range added {
		still, isStill := newest[leak.placed()]
		if isStill && filesAreDone || !isStill && reported[leak.placed()] != nil {
			continue
		}
		if isStill {
			line, ok := still.take(leak.Line, reported[leak.placed()])
			if !ok {
				continue
			}
			leak.Line, leak.Commit = line, ""
		}
		note(leak)
		s.Leaks = append(s.Leaks, leak)
	}
	return cmp.Or(err, listErr)
}

// lines are those at which a file has matches of one thing, in order.
type lines []int

// take returns the one that is closest to a line and not taken.
func (l lines) take(near int, taken map[int]bool) (line int, ok bool) {
	above, _ := slices.BinarySearch(l, near)
	for below := above - 1; below >= 0 || above < len(l); {
		if below < 0 || (above < len(l) && l[above]-near <= near-l[below]) {
			line, above = l[above], above+1
		} else {
			line, below = l[below], below-1
		}
		if !taken[line] {
			return line, true
		}
	}
	return 0, false
}

// newestOf scans the newest version of the files that have some leaks.
func (s *Scanner) newestOf(ctx context.Context, leaks []Leak) (map[placed]lines, error) {
	files, err := s.History.Newest(ctx)
	wanted, newest := map[string]bool{}, map[placed]lines{}
	for _, leak := range leaks {
		wanted[leak.File] = true
	}
	for _, edit := range files.Edits {
		if wanted[edit.Path] {
			found, _ := s.scan(edit.Path, edit.New, true)
			for _, leak := range found {
				if known := newest[leak.placed()]; len(known) == 0 || known[len(known)-1] != leak.Line {
					newest[leak.placed()] = append(known, leak.Line)
				}
			}
		}
	}
	return newest, err
}

func (s *Scanner) step(step source.Step) { s.Leaks = append(s.Leaks, s.addedBy(step)...) }

// addedBy lists the leaks that a step has more of than its parents. To move one, within a file or to another, adds none.
func (s *Scanner) addedBy(step source.Step) (added []Leak) {
	edits := slices.DeleteFunc(slices.Clone(step.Edits), func(edit source.Edit) bool { return s.Skips(edit.Path) })
	isBinary := make([]bool, len(edits))
	now := make([][]Leak, len(edits))
	iter.ForEachIdx(edits, func(i int, edit *source.Edit) {
		now[i], isBinary[i] = s.scan(edit.Path, edit.New, len(edit.Old) == 0)
	})
	for i, edit := range edits {
		if s.Files += min(1, len(edit.New)); isBinary[i] {
			s.Binaries = append(s.Binaries, edit.Path)
		}
	}
	if !slices.ContainsFunc(now, func(found []Leak) bool { return len(found) > 0 }) {
		return nil
	}
	before := iter.Map(edits, s.leaksBefore)
	moved := map[string]int{}
	for i := range edits {
		var gone map[string]int
		now[i], gone = subtract(now[i], before[i], s.linesOf(edits[i].Path, edits[i].Old...), s.linesOf(edits[i].Path, edits[i].New))
		for key, count := range gone {
			moved[key] += count
		}
	}
	for _, leak := range slices.Concat(now...) {
		if moved[leak.key()]--; moved[leak.key()] < 0 {
			added = append(added, leak)
		}
	}
	return added
}

// leaksBefore lists the leaks of the versions that an edit replaces, with those of a deleted file's name.
func (s *Scanner) leaksBefore(edit *source.Edit) (all []Leak) {
	for _, old := range edit.Old {
		found, _ := s.scan(edit.Path, old, edit.New == "")
		all = append(all, found...)
	}
	return all
}

// subtract returns the leaks of a file that its old versions lack, and counts those that it has lost.
func subtract(now, before []Leak, oldLines, newLines func(int) string) (fresh []Leak, gone map[string]int) {
	had := map[string]int{}
	for _, leak := range before {
		had[leak.key()]++
	}
	gone = maps.Clone(had)
	if len(before) > 0 && len(now) > 0 {
		// Of equal matches, the new ones are those on lines that were not there.
		wasThere := map[string]bool{}
		for _, leak := range before {
			wasThere[oldLines(leak.Line)] = true
		}
		rank := func(leak Leak) int { return map[bool]int{true: 0, false: 1}[wasThere[newLines(leak.Line)]] }
		slices.SortStableFunc(now, func(a, b Leak) int { return rank(a) - rank(b) })
	}
	for _, leak := range now {
		if gone[leak.key()] > 0 {
			gone[leak.key()]--
		} else {
			leak.Before = had[leak.key()]
			fresh = append(fresh, leak)
		}
	}
	return fresh, gone
}

// linesOf reads the first of the versions once a line is asked for.
func (s *Scanner) linesOf(path string, versions ...source.Version) func(number int) string {
	read := sync.OnceValue(func() func(int) string {
		content, _ := s.History.Read(path, versions[0])
		return LinesIn(content)
	})
	return func(number int) string { return read()(number) }
}

// LinesIn returns the lines of a file's bytes by their numbers. Line 0 is empty.
func LinesIn(content []byte) func(number int) string {
	lines := strings.Split("\n"+string(source.Decode(content)), "\n")
	return func(number int) string { return lines[min(number, len(lines)-1)] }
}
