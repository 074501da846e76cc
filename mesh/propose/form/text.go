package form

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Sentence gives a text the first letter and the final full stop that most of some others have.
func Sentence(text string, others []string) string {
	text, others = strings.Join(strings.Fields(text), " "), Where(others, func(other string) bool { return other != "" })
	if text == "" || len(others) == 0 {
		return text
	}
	opens := func(test func(rune) bool) int {
		return len(Where(others, func(other string) bool { first, _ := utf8.DecodeRuneInString(other); return test(first) }))
	}
	// A word such as gRPC or max_age is a name, and keeps its case.
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(strings.TrimRight(word, ".,"), "_./`") {
		if upper, lower := opens(unicode.IsUpper), opens(unicode.IsLower); lower > 2*upper {
			text = Lower(text)
		} else if upper > 2*lower && word == strings.ToLower(word) {
			text = Upper(text)
		}
	}
	switch stops := len(Where(others, func(other string) bool { return strings.HasSuffix(other, ".") })); {
	case 2*stops > len(others) && !strings.ContainsAny(text[len(text)-1:], ".?!:"):
		return text + "."
	case 2*stops < len(others) && !strings.Contains(text, ". ") && !strings.HasSuffix(text, "..") && !strings.HasSuffix(text, "etc."):
		return strings.TrimSuffix(text, ".")
	}
	return text
}

// Upper starts a text with a capital.
func Upper(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Lower starts a text with a small letter, unless its first word has other capitals.
func Lower(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if lower := strings.ToLower(word); Upper(lower) == word {
		return lower + text[len(word):]
	}
	return text
}

// Width is how many columns a line takes.
func Width(line string) int { return twwidth.Width(line) }

// Wrap breaks a text into lines. The first has room for so many columns, and the others for rest.
func Wrap(text string, first, rest int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		last := len(lines) - 1
		if last == 1 {
			first = rest
		}
		// A line that opens with a mark could be taken for an item or an option.
		if last >= 0 && (Width(lines[last])+1+Width(word) <= first || strings.ContainsAny(word[:1], "-*+#>@")) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Indent returns the blanks that a line opens with.
func Indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Respell writes a declared name in the case that most others are written in. Each is a declared name and a written one.
func Respell(name string, others [][2]string) string {
	cases := []func(string) string{
		strings.Clone,
		func(name string) string { return strings.Join(contract.Words(name), "_") },
		func(name string) string { return Lower(firstWord(name)) + Pascal(name)[len(firstWord(name)):] },
		Pascal,
	}
	fits := func(spell func(string) string) int {
		return len(Where(others, func(other [2]string) bool { return spell(other[0]) == other[1] }))
	}
	return slices.MaxFunc(cases, func(a, b func(string) string) int { return fits(a) - fits(b) })(name)
}

func firstWord(name string) string { return append(contract.Words(name), "")[0] }

// Pascal spells disk_mib as DiskMib.
func Pascal(name string) (spelled string) {
	for _, word := range contract.Words(name) {
		spelled += Upper(word)
	}
	return spelled
}

// Lines is a file's text, line by line and without the line ends.
type Lines []string

// Split makes the Lines of a text. After a final line end there is one more, which is empty.
func Split(text []byte) Lines { return strings.Split(string(text), "\n") }

// Offset returns where a line starts. Past the last one, that is one more than the text's length.
func (l Lines) Offset(line int) (offset int) {
	for _, text := range l[:line] {
		offset += len(text) + 1
	}
	return offset
}

// IsBlank reports whether a line is there, and shows nothing.
func (l Lines) IsBlank(line int) bool {
	return line >= 0 && line < len(l) && strings.TrimSpace(l[line]) == ""
}
