package markdown

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	// Words which say, anywhere in a sentence, that what it names does not work.
	disclaimers = slices.Concat(
		phrases("was |were |been |now |we ", "removed|renamed|dropped|replaced|retired|called"),
		phrases("no longer ", "exist|work|accept|take|support|available|valid|has|have|a |an "),
		phrases("previously|previously,", " called| named| known| you| this| it| `"),
		phrases("does |do |did |will ", "not exist|not accept|not take|not support|not work"),
		phrases("n't ", "exist|accept|take|support|work"),
		phrases("not ", "supported|implemented|available|yet|a valid|a command"),
		phrases("older |earlier ", "version|release"),
		phrases("", "is gone|are gone|deprecated|formerly|used to|removed in|(removed|renamed from|renamed to|replaced by|no such|unknown flag|unknown command"),
	)
	// What a program prints for a command line that it cannot read.
	rejections = append(phrases("unknown |unknown shorthand |unrecognized ", "flag|command|option|argument"), "provided but not defined", "no help topic")
	// How a paragraph ends that shows a failure.
	failureLeadIns = phrases("", "fails:|is rejected:|is an error:")
	// "Used to" also says what something is for.
	purpose = lazy.Regexp(`(?i)(?:\b(?:is|are|be|been|also|often|commonly)|[,|(:]|^)\s*used to`)
	// Words that disclaim only the code right after them.
	denial    = lazy.Regexp(`(?i)\b(?:instead of|rather than|replaces|no|not|old|former|(?:never|not|\w+n['’]t) (?:use|run|pass|call|have))(?: the| an?)?[\s*_\x60\[]*$`)
	oldLeadIn = lazy.Regexp(`(?i)^(?:❌|✗|(?:before|old|previously|wrong|incorrect|bad|don['’]t|do not)(?: do this)?(?:\W*$|\s*\()|instead of\W*$)`)
	// A lead-in that goes on to the replacement.
	newLeadIn = lazy.Regexp(`(?i)\binstead:$|[,;] (?:so |and )?(?:use|run)\b|\b(?:replaced by|renamed to|in favou?r of)\W*$|^if\b`)
	// The heading of a section about the past or the future.
	otherTime = lazy.Regexp(`(?i)^\W*(?:(?:removed|deprecated|legacy)(?: (?:flags|options|commands|endpoints|routes|features)\b.*| in .*)?|deprecations|breaking changes?|` +
		`change ?log|release notes|version history|(?:migrating|upgrading) from v?\d.*|roadmap|(?:future|planned) (?:work|plans|features|ideas|enhancements|improvements|considerations)|v?\d+\.\d+\.\d+\b.*)\W*$`)
	// A comment that marks a counter-example.
	counterExample = lazy.Regexp(`(?i)(?:^|\s)(?:#|//)\s*(?:❌|✗|wrong|bad\b|incorrect|old\s*(?:[:(]|$|way|syntax)|before\s*(?:[:(]|$)|don'?t\b|deprecated|removed|no longer|fails\b|error\b|(?:does not|doesn't|won't) work)`)
	plainMarks     = strings.NewReplacer("*", "", "’", "'")
	sentenceEnd    = lazy.Regexp(`[.!?]\s`)
)

// phrases joins each start with each end. Looking for these is many times faster than a regexp of them.
func phrases(starts, ends string) (all []string) {
	for start := range strings.SplitSeq(starts, "|") {
		for end := range strings.SplitSeq(ends, "|") {
			all = append(all, start+end)
		}
	}
	return all
}

func holdsAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// introducesOld reports whether a paragraph announces something that does not work.
func introducesOld(text string) bool {
	text = strings.TrimSpace(text)
	if !strings.HasSuffix(text, ":") {
		return oldLeadIn().MatchString(text)
	}
	last := SentenceAt(text, len(text)-1)
	return oldLeadIn().MatchString(text) || holdsAny(last, failureLeadIns) || (isDisclaimer(last) && !newLeadIn().MatchString(last))
}

// disclaims reports whether the words around offset say that what stands there does not work.
func disclaims(text string, offset int) bool {
	const longestDenial = 32
	return denial().MatchString(text[max(0, offset-longestDenial):offset]) || isDisclaimer(SentenceAt(text, offset))
}

func isDisclaimer(sentence string) bool {
	sentence = strings.Join(strings.Fields(strings.ToLower(plainMarks.Replace(sentence))), " ")
	return holdsAny(sentence, disclaimers) && holdsAny(purpose().ReplaceAllString(sentence, ""), disclaimers)
}

// SentenceAt returns the sentence that holds an offset.
func SentenceAt(text string, offset int) string {
	// The bound keeps a huge paragraph from being read once for each code span in it.
	const reach = 400
	from := max(0, offset-reach)
	text, offset = text[from:min(len(text), offset+reach)], offset-from
	start := 0
	for _, stop := range sentenceEnd().FindAllStringIndex(text, -1) {
		if stop[1] > offset {
			return text[start:stop[1]]
		}
		start = stop[1]
	}
	return text[start:]
}

// counterExamples returns the ranges of a code block that it marks as wrong: the
// lines under such a comment, and a command with one beside it or an error below it.
func counterExamples(code string) (ranges [][]int) {
	offset, command, marked, continued := 0, 0, false, false
	for line := range strings.Lines(code) {
		trimmed, end := strings.TrimSpace(line), offset+len(line)
		isComment := strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//")
		isMarker := (strings.Contains(line, "#") || strings.Contains(" "+trimmed, " //")) && counterExample().MatchString(trimmed)
		isError := holdsAny(strings.ToLower(line), rejections)
		if !continued && !isError {
			command = offset
		}
		if isComment || trimmed == "" {
			marked = isMarker
		}
		if last := len(ranges) - 1; marked || isMarker || isError {
			if last >= 0 && ranges[last][1] >= command {
				ranges[last][1] = end
			} else {
				ranges = append(ranges, []int{command, end})
			}
		}
		offset, continued = end, strings.HasSuffix(trimmed, `\`)
	}
	return ranges
}
