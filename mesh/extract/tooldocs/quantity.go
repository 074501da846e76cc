package tooldocs

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// quantity is a number with its noun, as in "over 80 MCP tools", or a heading's number in brackets, which has none.
type quantity struct {
	number     int
	precision  fact.Precision
	written    string
	start, end int // of the number, less any word such as "over", through the noun
	qualifiers []string
	noun       string
}

var nouns = []string{"tools", "commands", "endpoints"}

// MayCount reports whether a text has a digit shortly before the word "commands" or "endpoints".
func MayCount(text []byte) bool {
	const reach = 24
	for _, noun := range []string{"ommands", "ndpoints"} {
		for rest, found := text, true; found; {
			var before []byte
			if before, rest, found = bytes.Cut(rest, []byte(noun)); found && bytes.ContainsAny(before[max(0, len(before)-reach):], "0123456789") {
				return true
			}
		}
	}
	return false
}

var (
	numberWords = strings.Fields("two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
	// Words after which a number names one of a series.
	ordinalWords = strings.Fields("phase step stage level tier part section version option layer wave round")
	bounds       = map[string]fact.Precision{
		"over": fact.AtLeast, "more than": fact.AtLeast, "at least": fact.AtLeast,
		"about": fact.About, "around": fact.About, "roughly": fact.About, "approximately": fact.About, "nearly": fact.About, "almost": fact.About, "some": fact.About,
	}
)

func quantitiesIn(in *ir.Passage) (found []quantity) {
	text, at := in.Source.String(), 0
	if lower := strings.ToLower(text); in.Form != ir.Heading && !slices.ContainsFunc(nouns, func(noun string) bool { return strings.Contains(lower, noun) }) {
		return nil
	}
	fields := strings.Fields(text)
	for i, field := range fields {
		start := at + strings.Index(text[at:], field)
		at = start + len(field)
		q, isBracketed := quantityAt(strings.Replace(field, "):", ")", 1), start), strings.HasPrefix(field, "(") && strings.HasSuffix(strings.TrimRight(field, "*:"), ")")
		if q.number == 0 || saysAny(lastWords(text[:start], 1), ordinalWords) && !isBracketed {
			continue
		}
		for count := 1; count <= 2; count++ {
			if precision, ok := bounds[lastWords(text[:start], count)]; ok {
				q.precision = precision
			}
		}
		if isBracketed && in.Form == ir.Heading {
			q.written, q.end = strings.TrimRight(field, "*:"), at
			found = append(found, q)
		} else if !strings.HasSuffix(field, ")") && q.readNoun(text, at, fields[i+1:]) {
			found = append(found, q)
		}
	}
	return found
}

func quantityAt(field string, start int) quantity {
	q := quantity{written: strings.Trim(field, "*()[_|")}
	q.start = start + strings.Index(field, q.written)
	digits := strings.TrimSuffix(strings.TrimPrefix(q.written, "~"), "+")
	if q.number = slices.Index(numberWords, strings.ToLower(digits)) + 2; q.number < 2 {
		q.number = 0
	}
	if isNumber(digits) && digits[0] != '0' {
		q.number, _ = strconv.Atoi(digits)
	}
	switch {
	case strings.HasSuffix(q.written, "+"):
		q.precision = fact.AtLeast
	case strings.HasPrefix(q.written, "~"):
		q.precision = fact.About
	}
	return q
}

// Words that end the phrase which a number opens.
var phraseEnds = strings.Fields("of to for with in on by from the a an or that which per is are via as | - — – + ·")

func (q *quantity) readNoun(text string, at int, rest []string) bool {
	const longest = 8
	for _, field := range rest[:min(len(rest), longest)] {
		at += strings.Index(text[at:], field) + len(field)
		word := strings.ToLower(strings.TrimRight(strings.Trim(field, "*"), "*.,:;)]|"))
		if word, _, _ = strings.Cut(word, "]("); slices.Contains(nouns, word) {
			q.noun, q.end = word, at-len(field)+len(strings.TrimRight(field, ","))
			return true
		}
		if slices.Contains(phraseEnds, word) || isNumber(word) || strings.ContainsAny(field, ".:;()") {
			break
		}
		q.qualifiers = append(q.qualifiers, field)
	}
	return false
}

// leads reports whether nothing but markup stands before the number in its cell or passage.
func (q quantity) leads(in *ir.Passage) bool {
	from := 0
	if cell := cellAt(in, q.start); cell >= 0 {
		from = in.Cells[cell].Start
	}
	return withoutBound(in.Source.String()[from:q.start]) == ""
}

func withoutBound(text string) string {
	text = " " + strings.Join(words(text), " ")
	for bound := range bounds {
		if rest, ok := strings.CutSuffix(text, " "+bound); ok {
			return strings.TrimSpace(rest)
		}
	}
	return strings.TrimSpace(text)
}

// leadIn is the words of the sentence before the number.
func (q quantity) leadIn(in *ir.Passage, sentence int) string {
	return withoutBound(in.Source.String()[sentence:q.start])
}

func (q quantity) follows(in *ir.Passage, word string) bool {
	return lastWords(in.Source.String()[:q.start], 1) == word
}

// isClaim reports whether the text says that there are so many.
func (q quantity) isClaim(in *ir.Passage, sentence int) bool {
	rest := firstWords(in.Source.String()[q.end:], 2)
	isStated := slices.Contains([]string{"", "are available", "are registered", "are provided", "are exposed", "in total"}, rest)
	return (q.leads(in) && (in.Form != ir.Paragraph || isStated)) || saysAny(lastWords(q.leadIn(in, sentence), 5), havingWords) || slices.Contains(q.qualifiers, "registered")
}

// isNarrowed reports whether the words after the noun pick out some.
func (q quantity) isNarrowed(in *ir.Passage, sentenceEnd int) bool {
	after := in.Source.String()[min(q.end, sentenceEnd):sentenceEnd]
	return (!strings.HasPrefix(after, ",") && saysAny(firstWords(after, 1), strings.Fields("per each that which when if by at"))) || saysAny(firstWords(after, 3), strings.Fields("default enabled disabled"))
}
