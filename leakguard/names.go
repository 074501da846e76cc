package leakguard

import (
	"slices"
	"strings"
	"unicode"
)

// The least lengths of a learned word, and of one that is an identifier.
const shortestName, shortestIdentifier = 4, 12

// names finds what the private repos call their own.
func (p *Private) names(t *text) []Match {
	found := p.routesIn(t)
	add := func(n *name, start, end int) {
		if n != nil && n.isMeantAt(t, start, end) {
			found = append(found, Match{Rule: PrivateName, What: nameKinds[n.kind], Source: n.source, Key: n.key, name: n, start: start, end: end, position: t.positionOf(start, end)})
		}
	}
	for start, end := range t.hosts() {
		add(p.hostNamed(t.lower[start:end]), start, end)
	}
	for start, end := range t.systemPaths() {
		for end := range t.deeper(end) {
			add(p.named(t.lower[start:end]), start, end)
		}
	}
	var key []byte
	lookUp := func(start, end int) *name {
		key = key[:0]
		for i := start; i < end; i++ {
			if c := t.lower[i]; c != '_' && c != '-' {
				key = append(key, c)
			}
		}
		return p.named(string(key))
	}
	for start, end := range runs(t.lower, isPath) {
		if end-start < shortestName {
			continue
		}
		for file := strings.TrimRight(t.lower[start:min(end, start+reach)], "."); strings.Count(file, "/") > 1; _, file, _ = strings.Cut(file, "/") {
			if n := p.named(file); n != nil && n.kind == fileName {
				at := start + strings.LastIndex(t.lower[start:end], file)
				add(n, at, at+len(file))
			}
		}
		for from, to := range runs(t.lower[start:end], isLabel) {
			if from, to = start+from, start+to; t.escapeAt(from) > 0 && lookUp(from, to) == nil {
				from += t.escapeAt(from)
			}
			if n := lookUp(from, to); n != nil || !strings.Contains(t.lower[from:to], "-") {
				add(n, from, to)
				continue
			}
			for i, j := range runs(t.lower[from:to], isIdentifier) {
				add(lookUp(from+i, from+j), from+i, from+j)
			}
		}
	}
	return found
}

// hostNamed looks up a host, or else another of its series: metal-07 tells of metal-12.
func (p *Private) hostNamed(host string) *name {
	if n := p.named(host); n != nil {
		return n
	}
	if n := p.firstOfSeries(seriesOf(host)); n != nil && !p.isShared(fold(host)) {
		return &name{kind: hostName, key: host, source: n.source}
	}
	return nil
}

// seriesOf is a host's name less its digits. An address has no series.
func seriesOf(host string) string {
	if isDigit(host[len(host)-1]) {
		return host
	}
	return strings.Join(strings.FieldsFunc(host, unicode.IsDigit), "#")
}

// isMeantAt tells a name from ordinary text that folds to the same.
func (n *name) isMeantAt(t *text, start, end int) bool {
	written := t.lower[start:end]
	switch n.kind {
	case programName:
		isRun := strings.HasPrefix(t.lower[end:], " --") ||
			slices.ContainsFunc([]string{"cmd/", "bin/", "$ ", "sudo "}, func(before string) bool { return strings.HasSuffix(t.lower[:start], before) })
		isCoined := n.isCoined || (len(n.rare) > 0 && len(n.words) > 1 && strings.Contains(written, "-"))
		return isRun || isCoined || (len(n.rare) > 0 && t.at(start-1) == '`')
	case variableName:
		return strings.Count(written, "_") == len(n.words)-1 && (len(n.words) > 2 || isUpper(t.text[start]))
	case identifierName:
		if strings.Contains(written, "-") {
			return t.isName && len(n.rare) > 1
		}
		return n.isSnake == strings.Contains(written, "_") || len(n.rare) > 1
	}
	return true
}

// position is how much the place of a name says that it is the public side's own.
type position uint8

const (
	inProse position = iota
	// inCode is outside comments, or a string that holds the name alone.
	inCode
	// inLibrary is a member of a module that the file imports.
	inLibrary
)

func (t *text) positionOf(start, end int) position {
	switch {
	case t.isLibrarys(start):
		return inLibrary
	case t.isCodeAt(start) || (t.isCode && t.at(start-1) == '"' && t.at(end) == '"'):
		return inCode
	}
	return inProse
}

func (t *text) isLibrarys(start int) bool {
	const importsReach = 8 << 10
	if t.at(start-1) != '.' || !t.isCodeAt(start) {
		return false
	}
	module := t.lower[t.back(start-1, isIdentifier) : start-1]
	return module != "" && holdsAny(t.lower[:min(start, importsReach)], strings.ReplaceAll("/@\"|/@-|/@/v|-@\"|\"@\"|\t@ \"|import @| as @ ", "@", module))
}

// isCoined reports whether a word is spelled as no English one is, as acmectl and hushd are.
func isCoined(word string) bool {
	consonants := len(word) - len(strings.TrimRight(word, "bcdfghjklmnpqrstvwxz"))
	isDaemon := consonants > 1 && strings.HasSuffix(word, "d") && (consonants > 2 || !holdsAny(word[len(word)-2:], "nd|rd|ld|wd|dd"))
	return isDaemon || holdsAny(word, "ctl|mgr|svc|srv") || strings.HasSuffix(word, "adm") || strings.ContainsAny(word, "0123456789") ||
		(len(word) > 1 && !strings.ContainsAny(word[:2], "aeiouy") && !strings.ContainsAny(word[1:2], "hlrw") && word[0] != 's')
}
