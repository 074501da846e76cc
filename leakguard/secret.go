package leakguard

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/meshcheck/meshcheck/leakguard/secrets"
)

func (g *Guard) secrets(t *text) (found []Match) {
	for _, secret := range secrets.Find(t.file, []byte(t.text)) {
		value := t.text[secret.Start:secret.End]
		// A comment may allow a made-up secret, and not one that a private repo holds.
		if secret.Allowed && !g.policy.IgnoreAllowComments && (g.policy.Private == nil || !g.policy.Private.holdsToken(value)) {
			continue
		}
		digest := sha256.Sum256([]byte(value))
		what := "a secret (" + secret.Rule + ")"
		if secret.Encoded {
			what = "an encoded secret (" + secret.Rule + ")"
		}
		found = append(found, Match{Rule: Secret, Text: fmt.Sprintf("%s:%x", secret.Rule, digest[:3]), Key: fmt.Sprintf("%x", digest), What: what, start: secret.Start, end: secret.End})
	}
	return found
}

// Secrets lists the secrets in a text, for a caller that has to hide them elsewhere.
func Secrets(file string, content []byte) (values []string) {
	text := plain(content)
	for _, secret := range secrets.Find(file, []byte(text)) {
		if secret.End > secret.Start {
			values = append(values, text[secret.Start:secret.End])
		}
	}
	return slices.Compact(values)
}

// Mask hides the secrets in a text. One with none is returned as it is.
func Mask(text string) string {
	seen := plain([]byte(text))
	var matches []Match
	for _, secret := range secrets.Find("", []byte(seen)) {
		matches = append(matches, Match{start: secret.Start, end: secret.End})
	}
	if len(matches) == 0 {
		return text
	}
	return blot(seen, matches)
}
