package leakguard

import (
	"slices"
	"strings"
)

// Phrases, in lower case and between spaces where they must be whole words.
const (
	// addressesUser marks instructions, which are for the public by their nature.
	addressesUser = " you | your | you'| --|support|optional|openssl| configure | enable |example"
	mutual        = "mtls|mutual tls|mutual-tls|mutually authenticated"
	privateParts  = "control plane|control-plane|host agent|host-agent| agent | agents | hosts | internal|scheduler|hypervisor| between |-to-| our | we | fleet| worker"
	ownCA         = "internal ca|internal root|internal certificate authority| our ca | our ca's| our root | our private ca| our own ca| our intermediate|fleet ca"
	caParts       = "private key|signing key|ca.key|ca-key|ca_key|ca key|intermediate ca|root ca"
	caUpkeep      = " kept | stored | lives | live | held | sits | resides | mounted | baked | copied |key is on |key is in | rotate| we "
	attackers     = "attacker|adversary|malicious|compromised|escapes|unmitigated|lateral movement"
	attacks       = "escape|bypass|pivot|forge|imperson|tenant|control plane|the host |hypervisor|escalat|lateral|neighbo|other sandbox|other customer"
	abilities     = " can | could | may | might | would | able | possible | allows | lets "
	defences      = "cannot|can't|can not|could not|couldn't|prevent|protect|no longer|fixed|never|otherwise|unable| you | your |host header"
)

// sentences calls judge with each sentence of prose that holds one of some phrases, once.
func (t *text) sentences(phrases string, rule Rule, what string, judge func(sentence string) bool) (found []Match) {
	seen := map[int]bool{}
	for phrase := range strings.SplitSeq(phrases, "|") {
		done := 0
		for at := range t.each(phrase) {
			if at < done || (isLetter(phrase[0]) && isLetter(t.at(at-1))) || t.isCodeAt(at) {
				continue
			}
			start, end := t.sentenceAt(at)
			words := strings.FieldsFunc(strings.TrimRight(t.lower[start:end], "."), func(r rune) bool { return strings.ContainsRune(" \t\n,;:()`*\"/#>", r) })
			if done = end; !seen[start] && judge(" "+strings.Join(words, " ")+" ") {
				seen[start] = true
				found = append(found, Match{Rule: rule, What: what, start: start, end: end})
			}
		}
	}
	return found
}

// sentenceAt returns the extent of the sentence around an offset.
func (t *text) sentenceAt(offset int) (start, end int) {
	ends := func(at int) bool {
		if t.at(at) == '\n' { // unless it is wrapped, in prose or in a comment
			next := t.at(t.while(at+1, func(c byte) bool { return c == ' ' || c == '\t' }))
			return t.at(at-1) == '\n' || strings.IndexByte("\n-|", next) >= 0 || t.isCodeAt(at-1) || !isLetter(t.at(at-1)) && t.at(at-1) != ','
		}
		return strings.IndexByte(".!?", t.at(at)) >= 0 && (t.at(at+1) == ' ' || t.at(at+1) == '\n')
	}
	for start = offset; start > max(0, offset-reach) && !ends(start-1); {
		start--
	}
	for end = offset + 1; end < min(len(t.lower), offset+reach) && !ends(end); {
		end++
	}
	return min(offset, t.while(start, func(c byte) bool { return !isAlnum(c) })), min(end, len(t.lower))
}

// caInternals finds how the product's own parts prove themselves to each other, and where the keys for that are.
func caInternals(t *text) []Match {
	const mentions = mutual + "| ca | ca.| ca's| ca,| ca\n|ca.key|ca-key|certificate authority|internal root"
	return t.sentences(mentions, CAInternals, "a detail of the product's mTLS or CA", func(sentence string) bool {
		isMutual := holdsAny(sentence, mutual) && holdsAny(sentence, privateParts)
		isOwn := holdsAny(sentence, ownCA) && (!holdsAny(sentence, " an internal ") || holdsAny(sentence, " we | our | by an ")) && holdsAny(sentence, "cert|key|sign|issue|rotate|mtls")
		isUpkeep := holdsAny(sentence, caParts) && holdsAny(sentence, caUpkeep)
		return !holdsAny(sentence, addressesUser) && strings.Count(sentence, " ") > 5 && (isMutual || isOwn || isUpkeep)
	})
}

// threatNotes finds what is titled a threat model, and what says how an attack would succeed.
func threatNotes(t *text) []Match {
	const what = "a threat-model note"
	found := t.sentences(attackers, ThreatModel, what, func(sentence string) bool {
		isAttack := holdsAny(sentence, abilities) && holdsAny(sentence, attacks)
		if !holdsAny(sentence, "attacker|adversary|malicious|compromised") { // a string escapes too
			isAttack = holdsAny(sentence, " unmitigated ") || (isAttack && holdsAny(sentence, "lateral|guest escapes|tenant escapes|sandbox escapes"))
		}
		return isAttack && !holdsAny(sentence, defences)
	})
	for _, title := range []string{"threat model", "attack surface", "known weakness"} {
		for start, end := range t.phrases(title, true) {
			opensLine := strings.Trim(t.lineBefore(start), " \t#*/-_>=") == ""
			next := t.at(t.while(end, func(c byte) bool { return strings.IndexByte(" *_", c) >= 0 }))
			isTitle := t.isName || (opensLine && (next == '\n' || next == '(' || strings.HasPrefix(t.lineBefore(start), "#")))
			isOwn := strings.HasSuffix(t.lower[max(0, start-5):start], "our ") && !isLetter(t.at(start-5)) || holdsAny(t.lower[end:min(len(t.lower), end+8)], " note| assumes")
			if (opensLine && next == ':' && !t.isCodeAt(start)) || (title == "threat model" && (isTitle || isOwn)) {
				found = append(found, Match{Rule: ThreatModel, What: what, start: start, end: end})
			}
		}
	}
	// One note is one match.
	slices.SortStableFunc(found, func(a, b Match) int { return a.start - b.start })
	return slices.CompactFunc(found, func(a, b Match) bool { return a.start < b.end && b.start < a.end })
}
