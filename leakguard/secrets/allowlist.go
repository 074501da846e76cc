package secrets

import (
	"bytes"
	"slices"
	"sync"
)

// allowlist excuses a match if any of its checks holds, or, with the condition AND, if all do.
type allowlist struct {
	Description, Condition, RegexTarget string
	Paths, Regexes                      []*pattern
	StopWords                           []string

	once      sync.Once
	stopWords *automaton
}

// candidate is a match, in the forms that an allowlist may ask about.
type candidate struct {
	path                string
	secret, match, line []byte
}

// allowsPath reports whether the path alone excuses everything in a file.
func (a *allowlist) allowsPath(path string) bool {
	if a.Condition == "AND" && len(a.Regexes)+len(a.StopWords) > 0 {
		return false
	}
	return len(a.Paths) > 0 && anyMatches(a.Paths, []byte(path))
}

func (c candidate) allowedBy(a *allowlist) bool {
	target := c.secret
	switch a.RegexTarget {
	case "match":
		target = c.match
	case "line":
		target = c.line
	}
	if a.Condition != "AND" {
		return a.hasStopWord(c.secret) || anyMatches(a.Regexes, target)
	}
	return (len(a.Paths) == 0 || anyMatches(a.Paths, []byte(c.path))) &&
		(len(a.StopWords) == 0 || a.hasStopWord(c.secret)) &&
		(len(a.Regexes) == 0 || anyMatches(a.Regexes, target))
}

func (a *allowlist) hasStopWord(secret []byte) (found bool) {
	if len(a.StopWords) == 0 {
		return false
	}
	a.once.Do(func() { a.stopWords = newAutomaton(a.StopWords) })
	a.stopWords.scan(bytes.ToLower(secret), func(int, int) { found = true })
	return found
}

func anyMatches(patterns []*pattern, text []byte) bool {
	return len(text) > 0 && slices.ContainsFunc(patterns, func(p *pattern) bool { return p.matches(text) })
}
