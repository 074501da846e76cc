package config

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A ban is a guide's statement that a word must not be used.
type ban struct {
	Wording
	repo     string // whose rule it is, if the sentence names a repo
	inPublic bool   // the sentence speaks of public places
}

// guideRules is what a guide forbids.
type guideRules struct {
	bans []ban
	PrivateRules
}

const (
	quoted     = "(?:\"[^\"]+\"|“[^”]+”|`[^`]+`|'[^' ][^']*'|‘[^’]+’)"
	quotedList = quoted + `(?:(?:,? (?:or|and|nor) |, | ?/ ?)` + quoted + `)*`
	// wordList also takes one bare word, if its capital marks it as a name.
	wordList = `(` + quotedList + `|(?-i:[A-Z][\w-]+))`
	theWord  = `the (?:word|term|name|phrase)s?`
)

// phrases are compiled on first use, as only Init needs them.
var phrases = sync.OnceValue(func() (p struct{ quoted, sentenceEnd, ban, prefer, instead, aboutCommits, leak, internal, isInternal *regexp.Regexp }) {
	p.quoted = regexp.MustCompile(quoted)
	p.sentenceEnd = regexp.MustCompile(`[.!?] `)
	p.ban = regexp.MustCompile(`(?i)\b(?:` +
		`(?:do not|don['’]t|never|must not|should not|avoid) (?:(?:mention|say)(?:ing)?(?: ` + theWord + `)?|(?:use |using |write )?` + theWord + `)` +
		`|(?:forbids|bans|prohibits|disallows) (?:` + theWord + `|mentioning|saying)` +
		`|(?:forbidden|banned) (?:word|term)s?:) ` + wordList)
	p.prefer = regexp.MustCompile(`(?i)\b(?:say|(?:use|write|prefer) ` + theWord + `) (` + quoted + `),? (?:not|never|instead of|rather than) (` + quotedList + `)`)
	p.instead = regexp.MustCompile(`(?i)\b(?:use|say|write|prefer|call it|call them)(?: ` + theWord + `)? (` + quoted + `)`)
	p.aboutCommits = regexp.MustCompile(`(?i)^ in (?:a |the |your )?(?:git )?(?:commit|pull request|PR)`)
	p.leak = regexp.MustCompile(`(?i)\bleak|\bpublic`)
	p.internal = regexp.MustCompile(`(?i)\b(?:internal|private)(?:[- ]only)? ` +
		`(?:(endpoints?|routes?|APIs?)|tool(?:s|ing)?|CLIs?|binar(?:y|ies)|services?|host ?names?|code ?names?)` +
		`(?: \(([^)]*)\)|[:,]? (?:(?:like|such as|eg) )?(` + quotedList + `))`)
	p.isInternal = regexp.MustCompile(`(?i)(` + quotedList + `) (?:is|are) (?:an? )?internal[- ](?:only|tool)`)
	return p
})

// rulesIn reads the forbidden words out of a guide's prose. It knows a few
// plain phrasings and passes over the rest: "never use `npm`" is not about wording.
func rulesIn(doc *document, repoNames []string) (rules guideRules) {
	abbreviations := strings.NewReplacer("e.g.,", "eg", "e.g.", "eg", "i.e.", "ie")
	for _, paragraph := range doc.paragraphs {
		text := abbreviations.Replace(paragraph)
		for _, sentence := range phrases().sentenceEnd.Split(text, -1) {
			rules.bans = append(rules.bans, bansIn(sentence, repoNames)...)
		}
		if phrases().leak.MatchString(text) {
			rules.addLeakRule(text)
		}
	}
	rules.Terms = slices.DeleteFunc(rules.Terms, func(term string) bool { return slices.Contains(repoNames, term) })
	return rules
}

func bansIn(sentence string, repoNames []string) (bans []ban) {
	add := func(list, use, before, after string) {
		for _, word := range unquoteAll(list) {
			bans = append(bans, ban{Wording{word, use}, repoNamed(before, after, repoNames), phrases().leak.MatchString(sentence)})
		}
	}
	for _, at := range phrases().ban.FindAllStringSubmatchIndex(sentence, -1) {
		before, after := sentence[:at[0]], sentence[at[1]:]
		if phrases().aboutCommits.MatchString(after) {
			continue
		}
		use := ""
		untilNextBan := phrases().ban.Split(after, 2)[0]
		if match := phrases().instead.FindStringSubmatch(untilNextBan); match != nil {
			use = unquoteAll(match[1])[0]
		}
		add(sentence[at[2]:at[3]], use, before, after)
	}
	for _, at := range phrases().prefer.FindAllStringSubmatchIndex(sentence, -1) {
		add(sentence[at[4]:at[5]], unquoteAll(sentence[at[2]:at[3]])[0], sentence[:at[0]], sentence[at[1]:])
	}
	return bans
}

// repoNamed returns the repo that a rule is about: the last one named before
// it, or the one in a following "in `name`". A name counts if it is code, starts
// a path or directly precedes the rule, since "docs" is also an ordinary word.
func repoNamed(before, after string, repoNames []string) (repo string) {
	tokens := strings.Fields(before)
	for i, token := range tokens {
		name, _, isPath := strings.Cut(strings.TrimPrefix(strings.Trim(token, "`(),:"), "../"), "/")
		name, _, _ = strings.Cut(name, "`")
		if slices.Contains(repoNames, name) && (isPath || strings.Contains(token, "`") || i == len(tokens)-1 && token == name) {
			repo = name
		}
	}
	for _, name := range repoNames {
		if strings.HasPrefix(after, " in `"+name+"`") {
			return name
		}
	}
	return repo
}

func (rules *guideRules) addLeakRule(text string) {
	for _, match := range phrases().internal.FindAllStringSubmatch(text, -1) {
		list := &rules.Terms
		if match[1] != "" {
			list = &rules.Internal
		}
		if named := match[2] + match[3]; phrases().quoted.MatchString(named) {
			*list = append(*list, unquoteAll(named)...)
		}
	}
	for _, match := range phrases().isInternal.FindAllStringSubmatch(text, -1) {
		for _, name := range unquoteAll(match[1]) {
			if strings.HasPrefix(name, "/") {
				rules.Internal = append(rules.Internal, name)
			} else {
				rules.Terms = append(rules.Terms, name)
			}
		}
	}
}

// unquoteAll returns the quoted words of a list, or the list itself if it is one bare word.
func unquoteAll(list string) []string {
	all := phrases().quoted.FindAllString(list, -1)
	if all == nil {
		return []string{list}
	}
	for i, word := range all {
		all[i] = strings.Trim(word, "\"“”`'‘’, ")
	}
	return all
}
