package figures

import (
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// reach is how many tokens may lie between "maximum" and its number, as in "the maximum length of a name is 22".
const reach = 10

type cue struct {
	bounds fact.Bounds
	// isFar says that the words of the subject may follow it.
	isFar bool
}

var (
	cuesBefore = sync.OnceValue(func() map[string]cue {
		return table(map[string]cue{
			"max|maximum|limit|limits|limited|cap|caps|capped|ceiling|longest|largest|clamped":                                           {fact.Maximum, true},
			"at most|up to|exceed|exceeds|exceeding|more than|longer than|larger than|greater than|high as|under|over|above|beyond|≤|<=": {fact.Maximum, false},
			"min|minimum|shortest|smallest":                          {fact.Minimum, true},
			"at least|less than|fewer than|shorter than|≥|>=":        {fact.Minimum, false},
			"default|defaults":                                       {fact.Default, true},
			"out after|expire after|expires after|timeout is|ttl is": {fact.Maximum | fact.Default, false},
		})
	})
	cuesAfter = sync.OnceValue(func() map[string]cue {
		return table(map[string]cue{
			"max|maximum|limit|cap|at most|or less|or fewer|or shorter":                                   {bounds: fact.Maximum},
			"minimum|at least|or more|or longer":                                                          {bounds: fact.Minimum},
			"default|by default|( default|the default|is the|if omitted|if unset|when omitted|when unset": {bounds: fact.Default},
		})
	})
	// Words that may stand between a cue and its value, and that name no subject.
	fillers = strings.Fields("a an the is are be it its this that they must may can cannot should not no of to at and or but by value values : = ( ) , — – - " +
		"with has have set if when omitted unset most least up than more less longer between from range in long length size optional required integer number string")
)

func table(groups map[string]cue) map[string]cue {
	all := map[string]cue{}
	for phrases, c := range groups {
		for phrase := range strings.SplitSeq(phrases, "|") {
			all[phrase] = c
		}
	}
	return all
}

// textAt returns a word or a mark, or "" for any other token.
func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) || tokens[i].kind == code || tokens[i].kind == number {
		return ""
	}
	return tokens[i].text
}

func cueEnding(tokens []token, i int) cue {
	if c, ok := cuesBefore()[textAt(tokens, i-1)+" "+textAt(tokens, i)]; ok {
		return c
	}
	return cuesBefore()[textAt(tokens, i)]
}

// boundsOf says what the words around the i'th token of a sentence make of it.
func boundsOf(tokens []token, i int) fact.Bounds {
	if tokens[i].kind != number {
		return textBounds(tokens, i)
	}
	switch next := textAt(tokens, i+1); {
	case next == "%" || next == "/" || (textAt(tokens, i-1) == "-" && tokens[i-1].end == tokens[i].start && !joinsRange(tokens, i-1)):
		return 0
	case joinsRange(tokens, i+1):
		return fact.Minimum
	case joinsRange(tokens, i-1):
		return fact.Maximum
	}
	// "60 s (60000 ms)" says one thing twice.
	if i > 1 && textAt(tokens, i-1) == "(" && tokens[i-2].kind == number && tokens[i].amount.Of != amount.Unknown {
		return boundsOf(tokens, i-2)
	}
	if near := cueEnding(tokens, i-1); near.bounds != 0 {
		return near.bounds | farBounds(tokens, i-1)&fact.Default
	}
	if after := boundsAfter(tokens, i); after != 0 {
		return after
	}
	if isOnlyNumber(tokens, i) && slices.ContainsFunc([]int{0, len(tokens) - 2}, func(at int) bool { return textAt(tokens, at)+textAt(tokens, at+1) == "bydefault" }) {
		return fact.Default | farBounds(tokens, i)
	}
	return farBounds(tokens, i)
}

func isOnlyNumber(tokens []token, i int) bool {
	isNumber := func(t token) bool { return t.kind == number }
	return !slices.ContainsFunc(tokens[:i], isNumber) && !slices.ContainsFunc(tokens[i+1:], isNumber)
}

// farBounds looks back from a token for words such as "default" and "maximum", as far as the last number.
func farBounds(tokens []token, i int) (bounds fact.Bounds) {
	link := textAt(tokens, i-1)
	if !slices.Contains([]string{"is", "are", "be", "of", "to", "at", ":", "=", "("}, link) && cueEnding(tokens, i-1).bounds == 0 && cueEnding(tokens, i-2).bounds == 0 {
		return 0
	}
	if i > 1 && tokens[i-2].kind == code && link != "to" { // as in "`MaxDisks` is 20"
		if bounds, _ = contract.BoundsIn(tokens[i-2].text); bounds != 0 && len(contract.Words(tokens[i-2].text)) > 1 && tokens[i-2].text[0] != '-' {
			return bounds
		}
		bounds = 0
	}
	for at := i - 1; at >= max(0, i-reach) && tokens[at].kind != number && textAt(tokens, at) != ";"; at-- {
		if c := cueEnding(tokens, at); c.isFar {
			// "The default limit" is a default first of all.
			if bounds |= c.bounds; textAt(tokens, at-1) != "default" {
				break
			}
		}
	}
	return bounds
}

func boundsAfter(tokens []token, i int) fact.Bounds {
	for at := i + 1; at <= i+2 && at < len(tokens); at++ { // a noun may come first
		for _, length := range []int{2, 1} {
			phrase := strings.TrimSpace(textAt(tokens, at) + " " + textAt(tokens, at+length-1))
			if length == 1 {
				phrase = textAt(tokens, at)
			}
			// A cue with a value of its own is not this one's.
			if c, ok := cuesAfter()[phrase]; ok && !leadsToValue(tokens, at+length) && (phrase != "is the" || textAt(tokens, at+2) == "default") {
				return c.bounds
			}
		}
		if tokens[at].kind != word || slices.Contains(fillers, tokens[at].text) {
			break
		}
	}
	return 0
}

func leadsToValue(tokens []token, at int) bool {
	for slices.Contains([]string{":", "=", "is", "of", "to"}, textAt(tokens, at)) {
		at++
	}
	return at < len(tokens) && (tokens[at].kind == number || tokens[at].kind == code)
}

// joinsRange reports whether a token stands between the ends of a range, and not of "from 5 to 10" as a change.
func joinsRange(tokens []token, i int) bool {
	if i < 1 || i+1 >= len(tokens) || tokens[i-1].kind != number || tokens[i+1].kind != number {
		return false
	}
	link := textAt(tokens, i)
	return slices.Contains([]string{"to", "through", "-", "–", ".."}, link) || (link == "and" && textAt(tokens, i-2) == "between")
}

// textBounds finds a default that is no number: it is quoted, and stands right beside the word.
func textBounds(tokens []token, i int) fact.Bounds {
	at := i - 1
	for at > i-3 && slices.Contains([]string{":", "=", "is", "to", "value"}, textAt(tokens, at)) {
		at--
	}
	// In "the default `shape` is", it is the subject.
	isSubject := at == i-1 && (textAt(tokens, i+1) == "is" || textAt(tokens, at-1) == "the" || textAt(tokens, at-1) == "by")
	follows := strings.HasPrefix(textAt(tokens, at), "default") && !isSubject
	if tokens[i].kind == code && (follows || (textAt(tokens, i+1) == "(" && textAt(tokens, i+2) == "default" && textAt(tokens, i+3) == ")")) {
		return fact.Default
	}
	return 0
}

// boundsNamed reads the title of a column or of a row.
func boundsNamed(tokens []token) (bounds fact.Bounds) {
	for i := range tokens {
		if c := cueEnding(tokens, i); c.isFar {
			bounds |= c.bounds
		}
	}
	return bounds
}
