// Package secrets finds credentials in text by gitleaks' default rules. It gives gitleaks'
// answers, but in linear time, and prepares a rule only once a text holds one of its keywords.
package secrets

import (
	"bytes"
	"cmp"
	"index/suffixarray"
	"slices"
	"strings"
)

// Secret is one credential in a text.
type Secret struct {
	Rule, Description string
	// Start and End are the byte offsets of the secret as it is written: with all of
	// any run of base64, hex or Unicode escapes that holds a part of it.
	// Both are 0 for a rule that matches by path alone.
	Start, End int
	// Encoded says that the secret is in base64, hex, percent encoding or Unicode escapes.
	// Allowed says that its line holds a gitleaks:allow comment.
	Encoded, Allowed bool
}

const (
	// maxDecodeDepth is the default of the gitleaks command.
	maxDecodeDepth = 5
	// lineReach is how far from a match its line still speaks for it. Without a limit, one
	// allowlisted phrase would hide every secret of a minified file.
	lineReach = 2000
	allowMark = "gitleaks:allow"
)

// Find returns the secrets in text, ordered by Start. path, which may be empty, is the
// slash-separated name of the file: some rules and allowlists depend on it.
// Find is safe for concurrent use.
func Find(path string, text []byte) []Secret {
	var secrets []Secret
	for _, f := range findings(path, text) {
		secrets = append(secrets, f.Secret)
	}
	slices.SortFunc(secrets, func(a, b Secret) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End, strings.Compare(a.Rule, b.Rule))
	})
	return slices.Compact(secrets)
}

func findings(path string, text []byte) []finding {
	set := defaultRules()
	if set.Allowlist.allowsPath(path) {
		return nil
	}
	var found []finding
	for _, r := range set.Rules {
		if r.Regex == nil && r.appliesTo(path) {
			found = append(found, finding{Secret: Secret{Rule: r.ID, Description: r.Description}})
		}
	}
	for l, depth := (&layer{text: text}), 0; l != nil; l, depth = l.decode(), depth+1 {
		found = append(found, set.scan(path, l)...)
		if depth == maxDecodeDepth {
			break
		}
	}
	return weigh(text, found)
}

// span is a range of byte offsets, end excluded.
type span struct{ start, end int }

func (s span) of(text []byte) []byte { return text[s.start:s.end] }

// finding is a secret with what is needed to weigh it against the others.
type finding struct {
	Secret
	value []byte // decoded
	match span   // all that the rule matched, in the original text
}

// scan applies to one layer every rule that has a keyword in it.
func (set *ruleSet) scan(path string, l *layer) (found []finding) {
	set.eachTriggered(l.text, func(r *rule, hits []int) {
		if !r.appliesTo(path) {
			return
		}
		for match := range r.Regex.program().all(l.text, r.anchor(), hits) {
			if f, ok := set.judge(r, path, l, match); ok {
				found = append(found, f)
			}
		}
	})
	return found
}

// judge turns a match into a finding, unless it is old, too regular or allowlisted.
func (set *ruleSet) judge(r *rule, path string, l *layer, match span) (finding, bool) {
	lines, fresh := l.decodedAround(match)
	if !fresh {
		return finding{}, false
	}
	match.start = match.end - len(bytes.TrimLeft(match.of(l.text), "\n"))
	match.end = match.start + len(bytes.TrimRight(match.of(l.text), "\n"))
	if l.parent == nil {
		lines = match
	}
	secret := r.secretIn(match.of(l.text))
	secret = span{match.start + secret.start, match.start + secret.end}
	c := candidate{path: path, secret: secret.of(l.text), match: match.of(l.text)}
	if r.Entropy != 0 && entropy(c.secret) <= r.Entropy {
		return finding{}, false
	}
	c.line = linesOf(l.text, lines, match).of(l.text)
	if slices.ContainsFunc(r.Allowlists, c.allowedBy) || c.allowedBy(set.Allowlist) {
		return finding{}, false
	}
	secret, encoded := l.original(secret)
	match, _ = l.original(match)
	return finding{
		Secret: Secret{Rule: r.ID, Description: r.Description, Start: secret.start, End: secret.end, Encoded: encoded},
		value:  c.secret,
		match:  match,
	}, true
}

// linesOf widens s to whole lines, but no further than lineReach from match.
func linesOf(text []byte, s, match span) span {
	lines := span{max(0, match.start-lineReach), min(len(text), match.end+lineReach)}
	if s.start > lines.start {
		lines.start += bytes.LastIndexByte(text[lines.start:s.start], '\n') + 1
	}
	if s.end < lines.end {
		if i := bytes.IndexByte(text[s.end:lines.end], '\n'); i >= 0 {
			lines.end = s.end + i
		}
	}
	return lines
}

// weigh marks the allowed findings, and drops those that another on their line says better.
func weigh(text []byte, found []finding) (kept []finding) {
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(a.match.start-b.match.start, a.match.end-b.match.end)
	})
	for i := range found {
		switch f := &found[i]; {
		case f.End == 0:
		case i > 0 && f.match == found[i-1].match: // one encoded run may hold very many
			f.Allowed = found[i-1].Allowed
		default:
			f.Allowed = bytes.Contains(linesOf(text, f.match, f.match).of(text), []byte(allowMark))
		}
	}
	for len(found) > 0 {
		n := 1
		for n < len(found) && found[n].Allowed == found[0].Allowed &&
			bytes.IndexByte(text[found[n-1].match.start:found[n].match.start], '\n') < 0 {
			n++
		}
		kept = append(kept, preferSpecific(found[:n])...)
		found = found[n:]
	}
	return kept
}

// preferSpecific drops a generic finding whose value is part of what a specific rule found on its line.
func preferSpecific(line []finding) (kept []finding) {
	var generic []finding
	var specific []byte
	for _, f := range line {
		if strings.Contains(f.Rule, "generic") {
			generic = append(generic, f)
			continue
		}
		kept = append(kept, f)
		specific = append(append(specific, f.value...), 0)
	}
	if generic == nil {
		return kept
	}
	index := suffixarray.New(specific)
	for _, f := range generic {
		if index.Lookup(f.value, 1) == nil {
			kept = append(kept, f)
		}
	}
	return kept
}
