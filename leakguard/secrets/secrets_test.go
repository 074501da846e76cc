package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/sourcegraph/conc"
	"github.com/zricethezav/gitleaks/v8/config"
)

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestPlaces(t *testing.T) {
	g := newGenerator()
	token, password := g.matching(`ghp_[0-9a-zA-Z]{36}`), g.matching(`([g-z][0-9][G-Z]){9}`)
	sentence := "the token is " + token
	long := strings.Repeat("a(b); ", 50_000)
	deep := sentence
	for range maxDecodeDepth {
		deep = hex.EncodeToString([]byte(deep))
	}
	pat, generic := Secret{Rule: "github-pat"}, Secret{Rule: "generic-api-key"}
	encoded := Secret{Rule: pat.Rule, Encoded: true}
	for name, c := range map[string]struct {
		path, before, secret, after string
		want                        Secret
	}{
		"all of the text":           {secret: token, want: pat},
		"without its key":           {before: `password = "`, secret: password, after: `"`, want: generic},
		"specific before generic":   {before: "token = ", secret: token, want: pat},
		"after invalid UTF-8":       {before: "\xff\u0130 ", secret: token, want: pat},
		"allowed":                   {secret: token, after: " // " + allowMark, want: Secret{Rule: pat.Rule, Allowed: true}},
		"allowed on other lines":    {before: allowMark + "\n", secret: token, after: "\n" + allowMark, want: pat},
		"by path":                   {path: "certs/client.p12", after: allowMark, want: Secret{Rule: "pkcs12-file"}},
		"base64":                    {before: "x: ", secret: base64Of(sentence), after: "\n", want: encoded},
		"twice in one run":          {secret: base64Of(sentence + " " + sentence), want: encoded},
		"percent":                   {before: "?q=", secret: "%67" + token[1:], after: "&r=%20", want: encoded},
		"plain between escapes":     {before: "?p=%20&q=", secret: token, after: "&r=%20", want: pat},
		"nested, after another run": {before: base64Of("nothing to see, 123") + " ", secret: deep, after: " end", want: encoded},
		"only the key is encoded":   {before: "p%61ssword = ", secret: password, want: generic},
		"across a chunk border":     {before: long[:100_000-20] + " ", secret: token, after: long, want: pat},
		"across a stretched border": {before: long[:125_000-20] + " ", secret: token, after: long, want: pat},
		"far from a comment":        {before: long, secret: token, after: " " + long + allowMark, want: pat},
		"far from an import":        {before: `import { a } from "a";` + long + "secret=", secret: password, want: generic},
		"between far escapes":       {before: "%ff %20" + long, secret: base64Of(sentence), after: " " + long + "%00", want: encoded},
	} {
		t.Run(name, func(t *testing.T) {
			got := Find(c.path, []byte(c.before+c.secret+c.after))
			if len(got) != 1 || got[0].Description == "" {
				t.Fatalf("got %+v, want one described secret", got)
			}
			c.want.Description, c.want.Start, c.want.End = got[0].Description, len(c.before), len(c.before+c.secret)
			if got[0] != c.want {
				t.Errorf("got %+v, want %+v", got[0], c.want)
			}
		})
	}
}

func TestOrderedAndConcurrent(t *testing.T) {
	g := newGenerator()
	var text []byte
	for _, r := range slices.Backward(defaultRules().Rules) {
		if r.Regex != nil {
			text = append(text, g.matching(r.Regex.source)+"\n"...)
		}
	}
	var results [4][]Secret
	var group conc.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = Find("", text) })
	}
	group.Wait()
	want := Find("", text)
	if len(want) < 150 || !slices.IsSortedFunc(want, func(a, b Secret) int { return a.Start - b.Start }) {
		t.Errorf("got %d secrets, want most rules' in order", len(want))
	}
	for _, got := range results {
		if !slices.Equal(got, want) {
			t.Error("a concurrent call gave another result")
		}
	}
}

// A newer gitleaks may use a feature, such as rules that require others, that this package lacks.
func TestEveryKeyOfTheRulesIsRead(t *testing.T) {
	var known struct {
		Title, MinVersion string
		Rules             []*rule
		Allowlist         *allowlist
	}
	if err := toml.NewDecoder(strings.NewReader(config.DefaultConfig)).DisallowUnknownFields().Decode(&known); err != nil {
		t.Fatal(err)
	}
	for _, r := range known.Rules {
		if r.Regex != nil && len(r.Keywords) == 0 {
			t.Errorf("%s has no keyword, so it would never run", r.ID)
		}
	}
}

// BenchmarkRepetitive scans lines that are hard for a backtracker or a decoder.
// The time is linear if each one's MB/s is the same at both sizes.
func BenchmarkRepetitive(b *testing.B) {
	g := newGenerator()
	token, password := g.matching(`ghp_[0-9a-zA-Z]{36} `), g.matching(`key=([g-z][0-9][G-Z]){9} `)
	repeat := func(part string) func(int) string {
		return func(size int) string { return strings.Repeat(part, size/len(part)) }
	}
	for name, text := range map[string]func(int) string{
		"keywords":        repeat("key"),
		"assignments":     repeat("key="),
		"folded keywords": repeat("\u212a keykeykeykeykey"),
		"curl":            repeat("curl -u "),
		"curl with users": repeat("curl -u abc:def\r"),
		"open keys": func(size int) string {
			return repeat("-----BEGIN PRIVATE "+"KEY-----")(size/2) + repeat("-----BEGIN ")(size/2)
		},
		"open tokens": repeat("ey"),
		"manifests":   repeat("data: kind: secret "),
		"escapes":     repeat(`%2525 \u0041`),
		"bad escapes": repeat("%ff"),
		"nested runs": repeat(base64Of(base64Of(token)) + " "),
		"findings":    repeat(token + password),
		"one run":     func(size int) string { return base64Of(repeat(token + password)(size)) },
	} {
		for label, size := range map[string]int{"100kB": 1e5, "1MB": 1e6} {
			b.Run(name+"/"+label, func(b *testing.B) {
				line := []byte(text(size))
				b.SetBytes(int64(len(line)))
				for b.Loop() {
					Find("a.yaml", line)
				}
			})
		}
	}
}
