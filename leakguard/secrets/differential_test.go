package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/zricethezav/gitleaks/v8/detect"
)

var gitleaks = sync.OnceValue(func() *detect.Detector {
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		panic(err)
	}
	detector.MaxDecodeDepth = maxDecodeDepth
	return detector
})

// generator makes text from patterns, so that no credential is written down here.
type generator struct{ *rand.Rand }

func newGenerator() generator { return generator{rand.New(rand.NewPCG(4, 30))} }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

func (g generator) matching(source string) string {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		panic(err)
	}
	var text strings.Builder
	g.write(&text, tree)
	return text.String()
}

func (g generator) write(text *strings.Builder, re *syntax.Regexp) {
	least, most := 1, 1
	switch re.Op {
	case syntax.OpLiteral:
		literal := string(re.Rune)
		if re.Flags&syntax.FoldCase != 0 {
			literal = pick(g, literal, strings.ToLower(literal))
		}
		text.WriteString(literal)
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], '\t'); r <= min(re.Rune[i+1], '~'); r++ {
				if unicode.IsPrint(r) || r == '\t' || r == '\n' {
					members = append(members, r)
				}
			}
		}
		text.WriteRune(pick(g, append(members, re.Rune[0])[:max(1, len(members))]...))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteRune(' ' + g.Int32N(95))
	case syntax.OpAlternate:
		g.write(text, pick(g, re.Sub...))
		return
	case syntax.OpQuest:
		least = 0
	case syntax.OpStar:
		least, most = 0, 8
	case syntax.OpPlus:
		most = 16
	case syntax.OpRepeat:
		if least, most = re.Min, re.Max; most < 0 {
			most = least + 30
		}
	}
	for range pick(g, least, most, least+g.IntN(most-least+1)) {
		for _, sub := range re.Sub {
			g.write(text, sub)
		}
	}
}

// damage removes, doubles or replaces a little of text, for matches that only just hold or fail.
func (g generator) damage(text string) string {
	at := g.IntN(len(text))
	return text[:at] + pick(g, "", text[at:], " ", "\n", "é", "\xff", "\u212a", "\u0130", "%41", `\u0041`, " U+0041 ") + text[at+1:]
}

func (g generator) encode(text string) string {
	each := func(format string) string {
		var encoded strings.Builder
		for _, r := range text {
			fmt.Fprintf(&encoded, format, r)
		}
		return encoded.String()
	}
	return pick(g, base64.StdEncoding.EncodeToString([]byte(text)), base64.RawURLEncoding.EncodeToString([]byte(text)),
		hex.EncodeToString([]byte(text)), url.PathEscape(text), each("%%%02X"), pick(g, each(`\u%04x`), each(`\\u%04X`), each("U+%04X ")))
}

// pathFor returns a path that the rule applies to.
func (g generator) pathFor(r *rule) string {
	if r.Path == nil {
		return pick(g, "", "src/main.go")
	}
	return "a" + g.matching(r.Path.source)
}

// values returns what Find would, as gitleaks words it: rule and decoded secret.
func values(path, text string) map[string]bool {
	found := map[string]bool{}
	for _, f := range findings(path, []byte(text)) {
		if !f.Allowed {
			found[f.Rule+" "+string(f.value)] = true
		}
	}
	return found
}

// compare checks that both find the same, and that Find's offsets are right. It returns the rules that fired.
func compare(t *testing.T, path, text string) map[string]bool {
	t.Helper()
	want, fired := map[string]bool{}, map[string]bool{}
	for _, f := range gitleaks().Detect(detect.Fragment{FilePath: path, Raw: text}) { //nolint:staticcheck // Detect takes no other type.
		want[f.RuleID+" "+f.Secret], fired[f.RuleID] = true, true
	}
	if got := values(path, text); !maps.Equal(got, want) {
		t.Errorf("in %q at %q:\n got %q\nwant %q", text, path, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
	for _, s := range Find(path, []byte(text)) {
		if !s.Encoded && !s.Allowed && !want[s.Rule+" "+text[s.Start:s.End]] {
			t.Errorf("in %q: %+v is not the place of a secret", text, s)
		}
	}
	return fired
}

func TestAgreesWithGitleaksOnEveryRule(t *testing.T) {
	g := newGenerator()
	for _, r := range defaultRules().Rules {
		if r.Regex == nil {
			if !compare(t, g.pathFor(r), "")[r.ID] {
				t.Errorf("%s never fired", r.ID)
			}
			continue
		}
		fired := false
		for round := 0; round < 2 || !fired && round < 50; round++ {
			path, keyword := g.pathFor(r), pick(g, r.Keywords...)
			sample := func() string { return g.matching(r.Regex.source) }
			fired = compare(t, path, sample()+"\n"+keyword+"\n")[r.ID] || fired
			compare(t, path, keyword+" "+sample())
			compare(t, path, g.damage(sample())+pick(g, "", " ", "\n")+sample()+g.damage(sample())+"\n")
			compare(t, path, "x = "+g.encode(keyword+" "+sample())+"\n")
			if round == 0 {
				compare(t, path, g.damage(base64.StdEncoding.EncodeToString([]byte(sample())))+" "+g.encode(hex.EncodeToString([]byte(sample())))+"\n")
				compare(t, path, sample()+" # "+allowMark+"\n"+sample()+"\n")
			}
		}
		if !fired {
			t.Errorf("%s never fired", r.ID)
		}
	}
}

func TestAgreesWithGitleaksOnAllowlists(t *testing.T) {
	g, set := newGenerator(), defaultRules()
	for _, r := range set.Rules {
		lists := r.Allowlists
		if r.ID == "generic-api-key" {
			lists = append(lists[:len(lists):len(lists)], set.Allowlist)
		}
		for _, list := range lists {
			sample := func() string {
				return g.matching(r.Regex.source) + "\n" + g.matching(`token = "[a-zA-Z0-9]{30}"`)
			}
			paths := []string{g.pathFor(r)}
			for _, p := range list.Paths {
				paths = append(paths, g.matching(p.source))
				compare(t, paths[len(paths)-1], sample()+"\n")
			}
			var excuses []string
			for range 4 {
				for _, p := range list.Regexes {
					excuses = append(excuses, g.matching(p.source))
				}
				if len(list.StopWords) > 0 {
					excuses = append(excuses, strings.ToUpper(pick(g, list.StopWords...)))
				}
			}
			for _, excuse := range excuses {
				text := sample()
				secret := r.secretIn([]byte(text))
				path := pick(g, paths[0], pick(g, paths...))
				compare(t, path, text+" "+excuse+"\n")
				compare(t, path, excuse+text+"\n")
				compare(t, path, text[:secret.start]+excuse+text[secret.end:]+"\n")
				compare(t, path, text[:max(secret.start, secret.end-len(excuse))]+excuse+text[secret.end:]+"\n")
			}
		}
	}
}

// The rules' entropy and allowlists drop most matches, and could hide a fault of the matcher.
func TestMatchesAsPackageRegexp(t *testing.T) {
	g, set := newGenerator(), defaultRules()
	lookAlikes := strings.NewReplacer("k", "\u212a", "s", "\u017f")
	for _, r := range set.Rules {
		if r.Regex == nil {
			continue
		}
		re := regexp.MustCompile(r.Regex.source)
		for range 8 {
			text := []byte(r.Keywords[0])
			for range 4 {
				sample := g.matching(r.Regex.source)
				text = append(text, pick(g, "", " ", "\n", pick(g, r.Keywords...))+pick(g, sample, g.damage(sample), lookAlikes.Replace(sample))...)
			}
			var got, want []span
			for _, match := range re.FindAllIndex(text, -1) {
				want = append(want, span{match[0], match[1]})
			}
			set.eachTriggered(text, func(triggered *rule, hits []int) {
				if triggered == r {
					got = slices.Collect(r.Regex.program().all(text, r.anchor(), hits))
				}
			})
			if !slices.Equal(got, want) {
				t.Errorf("%s in %q: got %v, want %v", r.ID, text, got, want)
			}
		}
	}
}
