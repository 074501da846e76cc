package leakguard

import "strings"

// Phrases, in lower case and between spaces where they must be whole words.
const (
	// addressesUser marks instructions, which are for the public by their nature.
	addressesUser = " you | your | you'| --|support|optional|openssl|configure|enable"
	privateParts  = "control plane|control-plane|host agent|host-agent| agent | agents | hosts | internal |scheduler|hypervisor| between "
	caDetails     = "private key|signing key|ca.key|ca-key|ca_key|ca key|rotate|rotation|internal ca|internal root|internal certificate authority| our ca | our root |intermediate"
	attackers     = "attacker|adversary|malicious |compromised "
	attacks       = "escape|bypass|pivot|forge|impersonate|other tenant|another tenant|cross-tenant|control plane|the host|hypervisor|escalate"
	defences      = "cannot|can't|can not|could not|couldn't|prevent|protect|no longer|fixed|never|otherwise|unable"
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
			words := strings.FieldsFunc(t.lower[start:end], func(r rune) bool { return strings.ContainsRune(" \t\n,;:()`*\"", r) })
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
	return t.sentences("mtls|mutual tls| ca | ca.| ca's| ca,|ca.key|ca-key|certificate authority", CAInternals, "a detail of the product's mTLS or CA", func(sentence string) bool {
		isMutual := holdsAny(sentence, "mtls|mutual tls")
		return !holdsAny(sentence, addressesUser) && strings.Count(sentence, " ") > 5 && (holdsAny(sentence, caDetails) || (isMutual && holdsAny(sentence, privateParts)))
	})
}

// threatNotes finds what is titled a threat model, and what says how an attack would succeed.
func threatNotes(t *text) []Match {
	const what = "a threat-model note"
	found := t.sentences(attackers, ThreatModel, what, func(sentence string) bool {
		return holdsAny(sentence, " can | could | may | might | would | is able ") && holdsAny(sentence, attacks) && !holdsAny(sentence, defences) && !holdsAny(sentence, " you | your ")
	})
	for start, end := range t.phrases("threat model", true) {
		opensLine := strings.Trim(t.lineBefore(start), " \t#*/-_>=") == ""
		next := t.at(t.while(end, func(c byte) bool { return strings.IndexByte(" *_", c) >= 0 }))
		isTitle := opensLine && (next == '\n' || next == '(' || strings.HasPrefix(t.lineBefore(start), "#"))
		if t.isName || isTitle || (opensLine && next == ':') || strings.HasPrefix(t.lower[end:], " note") {
			found = append(found, Match{Rule: ThreatModel, What: what, start: start, end: end})
		}
	}
	return found
}
