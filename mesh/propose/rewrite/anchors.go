package rewrite

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// followHeadings keeps the links to each edited heading leading there.
func (j *job) followHeadings() (edits []propose.Edit) {
	byLine := map[*file]map[span][]propose.Edit{}
	for _, edit := range j.Edits {
		f := j.open(edit.File)
		if line := f.lineAround(edit.Start); strings.HasPrefix(f.at(line), "#") && edit.End < line.end {
			if byLine[f] == nil {
				byLine[f] = map[span][]propose.Edit{}
			}
			byLine[f][line] = append(byLine[f][line], edit)
		}
	}
	for f, lines := range byLine {
		for _, passage := range extract.Passages(f.path, []byte(f.text)) {
			line := f.line(passage.Source.At(0).Line)
			if passage.Form != ir.Heading || lines[line] == nil {
				continue
			}
			slices.SortFunc(lines[line], func(a, b propose.Edit) int { return b.Start - a.Start })
			now := f.at(line)
			for _, edit := range lines[line] {
				now = now[:edit.Start-line.start] + edit.New + now[edit.End-line.start:]
			}
			edits = append(edits, j.relink(f.path, anchorOf(f.at(line)), anchorOf(now))...)
		}
	}
	slices.SortFunc(edits, func(a, b propose.Edit) int { return cmp.Or(strings.Compare(a.File, b.File), a.Start-b.Start) })
	return edits
}

// anchorOf is the name that GitHub and most site generators give a heading.
func anchorOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Trim(heading, "# \n"))
}

// relink changes the anchor in each link to a page: from itself, by its path, or by its address on a site.
func (j *job) relink(page, old, now string) (edits []propose.Edit) {
	bare := func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
	for _, other := range j.Files {
		if !strings.HasPrefix(path.Ext(other), ".md") || !extract.IsKeptUp(other) {
			continue
		}
		f := j.open(other)
		for _, at := range occurrences(f.text, span{0, len(f.text)}, old) {
			before, isAnchor := strings.CutSuffix(f.text[:at], "#")
			target := strings.TrimSuffix(before[strings.LastIndexAny(before, "(\"'< \n")+1:], "/")
			leadsThere := target == "" && other == page || target != "" && bare(path.Join(path.Dir(other), target)) == bare(page) ||
				strings.HasPrefix(target, "/") && strings.HasSuffix("/"+bare(page), bare(target))
			if isAnchor && leadsThere {
				edits = append(edits, f.replace(span{at, at + len(old)}, now)...)
			}
		}
	}
	return edits
}
