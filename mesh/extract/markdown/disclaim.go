package markdown

import (
	"regexp"
	"strings"
)

var (
	// Words which say, anywhere in a sentence, that what it names does not work.
	disclaimer = regexp.MustCompile(`(?i)\b(?:(?:was|were|been|now|we) (?:removed|renamed|dropped|replaced|retired|called)|(?:is|are) gone|` +
		`no longer (?:exists?|works?|accept\w*|takes?|support\w*|available|valid|has|have|an? )|deprecated|formerly|previously\W+(?:called|named|known|you|this|it|\x60)|used to|` +
		`removed in|renamed (?:from|to)|replaced by|(?:does|do|did|will)(?: not|n['’]t) (?:exist|accept|take|support|work)|won['’]t work|no such|` +
		`not (?:supported|implemented|available|yet|a valid|a command)|unknown (?:flag|command)|(?:older|earlier) (?:versions?|releases?)|\(removed\)?)`)
	// "Used to" also says what something is for.
	purpose = regexp.MustCompile(`(?i)(?:\b(?:is|are|be|been|also|often|commonly)|[,|(:]|^)\s*used to`)
	// Words that disclaim only the code right after them.
	denial    = regexp.MustCompile(`(?i)\b(?:instead of|rather than|replaces|no|not|old|former|(?:never|not|\w+n['’]t) (?:use|run|pass|call|have))(?: the| an?)?[\s*_\x60\[]*$`)
	oldLeadIn = regexp.MustCompile(`(?i)^(?:❌|✗|(?:before|old|previously|wrong|incorrect|bad|don['’]t|do not)(?: do this)?(?:\W*$|\s*\()|instead of\W*$)|\b(?:fails|is rejected|is an error):$`)
	// A lead-in that goes on to the replacement.
	newLeadIn = regexp.MustCompile(`(?i)\binstead:$|[,;] (?:so |and )?(?:use|run)\b|\b(?:replaced by|renamed to|in favou?r of)\W*$|^if\b`)
	// The heading of a section about the past or the future.
	otherTime = regexp.MustCompile(`(?i)^\W*(?:(?:removed|deprecated|legacy)(?: (?:flags|options|commands|endpoints|routes|features)\b.*| in .*)?|deprecations|breaking changes?|` +
		`change ?log|release notes|version history|(?:migrating|upgrading) from v?\d.*|roadmap|v?\d+\.\d+\.\d+\b.*)\W*$`)
	// A comment that marks a counter-example.
	counterExample = regexp.MustCompile(`(?i)(?:^|\s)(?:#|//)\s*(?:❌|✗|wrong|bad\b|incorrect|old\s*(?:[:(]|$|way|syntax)|before\s*(?:[:(]|$)|don'?t\b|deprecated|removed|no longer|fails\b|error\b|(?:does not|doesn't|won't) work)`)
	// What a program prints for a command line that it cannot read.
	rejection   = regexp.MustCompile(`(?i)unknown (?:shorthand )?(?:flag|command|option)|provided but not defined|no help topic|unrecognized (?:option|argument)`)
	sentenceEnd = regexp.MustCompile(`[.!?]\s`)
)

// introducesOld reports whether a paragraph announces something that does not work.
func introducesOld(text string) bool {
	text = strings.TrimSpace(text)
	if oldLeadIn.MatchString(text) {
		return true
	}
	last := sentenceAt(text, len(text)-1)
	return strings.HasSuffix(text, ":") && isDisclaimer(last) && !newLeadIn.MatchString(last)
}

// disclaims reports whether the words around offset say that what stands there does not work.
func disclaims(text string, offset int) bool {
	const longestDenial = 32
	return denial.MatchString(text[max(0, offset-longestDenial):offset]) || isDisclaimer(sentenceAt(text, offset))
}

func isDisclaimer(sentence string) bool {
	sentence = strings.Join(strings.Fields(strings.ReplaceAll(sentence, "*", "")), " ")
	return disclaimer.MatchString(sentence) && disclaimer.MatchString(purpose.ReplaceAllString(sentence, ""))
}

func sentenceAt(text string, offset int) string {
	// The bound keeps a huge paragraph from being read once for each code span in it.
	const reach = 400
	from := max(0, offset-reach)
	text, offset = text[from:min(len(text), offset+reach)], offset-from
	start := 0
	for _, stop := range sentenceEnd.FindAllStringIndex(text, -1) {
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
		isMarker := strings.ContainsAny(line, "#/") && counterExample.MatchString(trimmed)
		isError := rejection.MatchString(line)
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
