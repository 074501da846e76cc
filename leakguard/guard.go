// Package leakguard finds what must not cross from a private repo into a public one.
//
// Make a Guard from a Policy, and give it each text with Scan. If the policy
// has a Private, pass the matches through Excuse with all that is already public.
package leakguard

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Rule names a detector.
type Rule string

// The rules.
const (
	Secret        Rule = "secret"
	PrivateTerm   Rule = "private-term"
	HostPath      Rule = "host-path"
	InternalHost  Rule = "internal-host"
	CAInternals   Rule = "ca-internals"
	ThreatModel   Rule = "threat-model"
	PrivateLink   Rule = "private-link"
	PrivateName   Rule = "private-name"
	CopiedPassage Rule = "copied-passage"
	Wording       Rule = "wording"
)

// Policy says what is private. With the zero value, a Guard finds secrets and the built-in classes.
type Policy struct {
	// Terms are words and phrases that must not appear.
	Terms []string
	// Allow lists text, or globs of it, that is no leak unless it is a secret.
	Allow []string
	// Wording maps each forbidden word to its replacement, or to "".
	Wording map[string]string
	// Repos are the private repos, each as owner/name or as a name alone.
	Repos []string
	// Private is what has been learned from those repos, or nil.
	Private *Private
	// IgnoreAllowComments is for text whose author may not waive a secret with gitleaks:allow.
	IgnoreAllowComments bool
}

// Match is one leak.
type Match struct {
	Rule Rule
	// Line counts from 1. It is 0 for a name, and for a file that is a secret by its name.
	Line int
	// Text is what was found, or the start of it. For a secret it is the kind and a short digest.
	Text string
	// What says in a few words what Text is, and discloses nothing.
	What string
	// Source is the private file that a learned match is known from.
	Source string
	// Word is a forbidden word as the policy spells it, and Use its replacement.
	Word, Use string
	// Key is equal for two matches of the same thing.
	Key string

	start, end int
	// inRule marks a place that states the rule itself.
	inRule   bool
	position position
	name     *name
	shingles []uint64
	// words are those of a passage, in lower case.
	words []string
}

// Guard applies a policy. It is safe for concurrent use.
type Guard struct {
	policy Policy
	repos  []privateRepo
	// own holds the words that the product's private parts are named with.
	own map[string]bool
}

// New makes a guard. The policy's Private must learn no more.
func New(policy Policy) *Guard {
	g := &Guard{policy: policy, own: map[string]bool{}}
	for _, repo := range policy.Repos {
		g.addRepo(repo)
	}
	return g
}

// Scan finds the leaks in a file's bytes, or in a text such as a commit message, for which file is "".
func (g *Guard) Scan(file string, content []byte) []Match {
	t := newText(file, content)
	return g.finish(t, g.find(t))
}

// ScanName finds the leaks in the name of a file or a branch, and returns the name with them blotted out.
func (g *Guard) ScanName(name string) (matches []Match, blotted string) {
	t := newText("", []byte(name))
	t.isName = true
	matches = g.finish(t, g.find(t))
	for i := range matches {
		matches[i].Line = 0
	}
	return matches, blot(t.text, slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m.Rule == Wording }))
}

func (g *Guard) find(t *text) []Match {
	if g.isOthers(t.file) {
		return slices.Concat(g.secrets(t), g.terms(t), g.links(t))
	}
	found := slices.Concat(g.secrets(t), g.spelled(t), caInternals(t), threatNotes(t), g.wording(t))
	if g.policy.Private != nil {
		found = append(found, g.policy.Private.passages(t)...)
	}
	return found
}

// isOthers reports whether a file is vendored, and not from a private repo.
func (g *Guard) isOthers(file string) bool {
	file = "/" + strings.ToLower(file)
	return holdsAny(file, "/vendor/|/node_modules/|/third_party/") &&
		!slices.ContainsFunc(g.repos, func(repo privateRepo) bool { return strings.Contains(file, "/"+repo.name+"/") })
}

// spelled finds what is private by its very spelling. The detectors that nothing excuses come first.
func (g *Guard) spelled(t *text) []Match {
	found := slices.Concat(g.terms(t), g.links(t), g.hostPaths(t), g.internalHosts(t))
	if g.policy.Private != nil {
		found = append(found, g.policy.Private.names(t)...)
	}
	return found
}

// finish drops what is allowed or found twice, and gives each match its line.
func (g *Guard) finish(t *text, found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(a.start, b.start) })
	var secrets, kept []Match
	for _, m := range found {
		if last := len(secrets) - 1; m.Rule == Secret && last >= 0 && m.start < secrets[last].end {
			secrets[last].end = max(secrets[last].end, m.end)
		} else if m.Rule == Secret {
			secrets = append(secrets, m)
		}
	}
	line, counted, covered := 1, 0, 0
	for _, m := range found {
		line, counted = line+strings.Count(t.text[counted:m.start], "\n"), m.start
		if m.end > 0 {
			m.Line = line
		}
		if m.Rule != Secret {
			m.inRule = t.statesRule(m.start)
			if g.allows(t.lower[m.start:m.end]) || (m.inRule && m.Rule.isNamedByRule()) || (m.Rule == PrivateName && m.start < covered) {
				continue
			}
			m.Text = t.excerpt(m, secrets)
		}
		if m.Rule != CopiedPassage && !m.Rule.isNamedByRule() {
			covered = max(covered, m.end)
		}
		m.Key = m.keyIn(t)
		kept = append(kept, m)
	}
	return kept
}

// isNamedByRule reports whether a statement of the rule has to use the very words that the detector looks for.
func (r Rule) isNamedByRule() bool { return r == Wording || r == CAInternals || r == ThreatModel }

func (g *Guard) allows(found string) bool {
	return slices.ContainsFunc(g.policy.Allow, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), found)
		return matches || strings.EqualFold(pattern, found)
	})
}

func (m *Match) keyIn(t *text) string {
	return string(m.Rule) + " " + cmp.Or(m.Key, strings.Join(strings.Fields(t.lower[m.start:m.end]), " "))
}
