package propose

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	aside       = lazy.Regexp(` \([^()]*\)`)
	sentenceEnd = lazy.Regexp(`[.!?;] `)
	// ownNote marks what a team writes for itself, which no guard can tell by its words.
	ownNote = lazy.Regexp(`\b(TODO|FIXME|HACK|XXX)\b|(?i:\b(internal|private|confidential|security)( note| only)?:|\bnolint\b|\bdo not (publish|share)\b)`)
)

// Strip returns the first paragraph of a text on one line, less the asides and sentences that are objected to, and less a team's own notes.
func Strip(text string, objects func(string) bool) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n\n")
	if at := ownNote().FindStringIndex(text); at != nil {
		text = text[:at[0]]
		text = text[:max(strings.LastIndexAny(text, ".!?;\n")+1, strings.LastIndex(text, " ("))]
	}
	text = aside().ReplaceAllStringFunc(strings.Join(strings.Fields(text), " "), func(remark string) string {
		if objects(remark) {
			return ""
		}
		return remark
	})
	all := sentences(text)
	var kept []string
	for i, sentence := range all {
		// A clause leans on the one before it.
		isOrphan := i > 0 && strings.HasSuffix(all[i-1], ";") && !slices.Contains(kept, all[i-1])
		if !isOrphan && !objects(sentence) && !objects(strings.Join(append(kept[:len(kept):len(kept)], sentence), " ")) {
			kept = append(kept, sentence)
		} else if last := len(kept) - 1; last >= 0 && strings.HasSuffix(kept[last], ";") {
			kept[last] = strings.TrimSuffix(kept[last], ";") + "."
		}
	}
	return strings.TrimSuffix(strings.Join(kept, " "), ";")
}

func sentences(text string) (all []string) {
	start := 0
	for _, end := range sentenceEnd().FindAllStringIndex(text, -1) {
		if sentence := text[start : end[1]-1]; !strings.HasSuffix(sentence, "e.g.") && !strings.HasSuffix(sentence, "i.e.") {
			all, start = append(all, sentence), end[1]
		}
	}
	if start < len(text) {
		all = append(all, text[start:])
	}
	return all
}

// Names yields each run of a text that may be a name, with a slash if it follows one.
func Names(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := -1
		for i, r := range text + " " {
			isPart := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
			if !isPart && start >= 0 {
				if name := strings.Trim(text[start:i], "_-"); name != "" && (!yield(name) || (start > 0 && text[start-1] == '/' && !yield("/"+name))) {
					return
				}
				start = -1
			} else if isPart && start < 0 {
				start = i
			}
		}
	}
}

// IsCode reports whether a name is no word of any language, as rack_slot, pickHost and fra1host are not.
func IsCode(name string) bool {
	const shortest = 8
	isMixed := strings.ContainsFunc(name[1:], unicode.IsUpper) && strings.ContainsFunc(name, unicode.IsLower)
	isNumbered := unicode.IsLetter(rune(name[0])) && strings.ContainsFunc(name, unicode.IsDigit)
	return len(name) >= shortest && name[0] != '/' && (strings.Contains(name, "_") || isNumbered || (isMixed && !strings.Contains(name, "-")))
}
