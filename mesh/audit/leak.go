package audit

import (
	"cmp"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/leaks"
)

func init() {
	for name, summary := range map[leakguard.Rule]string{
		leakguard.Secret:        "A secret, by gitleaks' rules.",
		leakguard.PrivateTerm:   "A term that the config or a private repo names as private.",
		leakguard.HostPath:      "A person's home folder, or a path on the product's hosts.",
		leakguard.InternalHost:  "The name of an internal host.",
		leakguard.CAInternals:   "How the product's own parts use mTLS or a CA.",
		leakguard.ThreatModel:   "A threat-model note.",
		leakguard.PrivateLink:   "A link to a private repo or its issues.",
		leakguard.PrivateName:   "A program, route, host, variable, path or identifier that only a private repo has.",
		leakguard.CopiedPassage: "A passage from a private repo.",
		leakguard.Wording:       "A word that the repo forbids.",
		leaks.Unscanned:         "A file whose content cannot be scanned.",
	} {
		register(Rule{Name: string(name), Summary: summary, Consequence: Leaks})
	}
}

// PublicSubject is what a public audience is told that a leak is.
func PublicSubject(leak *leaks.Leak) string {
	if leak.Rule == leakguard.Secret || leak.Rule == leakguard.Wording || leak.Rule == leaks.Unscanned {
		return leak.Text
	}
	return "***"
}

// Leak words a leak. For a public audience it quotes nothing that is private, and names no private file.
func Leak(leak *leaks.Leak, isPublic bool) *Verdict {
	v := &Verdict{Rule: string(leak.Rule), Fault: quoted(leak.Text) + " is " + leak.What, Advice: "take it out"}
	switch {
	case leak.Rule == leaks.Unscanned:
		v.Fault, v.Advice = "could not be scanned ("+leak.What+")", "look at it, and waive it or take it out"
	case leak.Rule == leakguard.Secret:
		v.Fault, v.Advice = "this is "+leak.What, "take it out, and revoke it if it is real"
	case leak.Rule == leakguard.Wording:
		v.Advice, v.Warning = cmp.Or(when("say `%s`", leak.Use), "reword it"), true
	case isPublic:
		v.Fault, v.Advice = "this is "+leak.What, "take it out; --audience private shows it"
	default:
		v.Fault += when(", known from %s", leak.Source)
	}
	switch {
	case leak.Commit != "" && leak.Rule != leaks.Unscanned:
		v.Fault += " in commit " + leak.Commit + ", though a later one takes it out"
		v.Advice = strings.Replace(v.Advice, "take it out", "rewrite that commit if it is not pushed yet", 1)
	case leak.IsPublished && leak.Rule != leakguard.Secret:
		v.Advice, v.Warning = "it has been published, so only a rewrite of the history removes it", true
	}
	return v
}
