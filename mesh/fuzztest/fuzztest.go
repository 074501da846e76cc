// Package fuzztest gives a fuzz target its seeds, and the same mutations of them in every run of plain `go test`.
package fuzztest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

const mutants = 300

var (
	token  = lazy.Regexp(`(?s)[\w-]+|.`)
	scraps = []string{"", " ", "\n", "\t", "-", "--", "=", "|", "`", `"`, `\`, "[", "]", "{", "}", ",", ":", "..", "/", "null", "0", "-1", "é", "\xff"}
)

// Seed adds texts to the corpus of a target that takes one string. A mutant has tokens replaced, dropped or repeated.
func Seed(f *testing.F, seeds ...string) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // it must repeat
	var split [][]string
	for _, seed := range seeds {
		f.Add(seed)
		split = append(split, token().FindAllString(seed, -1))
	}
	spare := slices.Concat(append(split, scraps)...)
	for i := range mutants {
		tokens := slices.Clone(split[i%len(split)])
		for range 1 + random.IntN(3) {
			at := random.IntN(len(tokens))
			other, scrap := spare[random.IntN(len(spare))], scraps[random.IntN(len(scraps))]
			tokens[at] = []string{"", other, scrap, tokens[at] + other, tokens[at] + scrap}[random.IntN(5)]
		}
		f.Add(strings.Join(tokens, ""))
	}
}

// Resaved returns a clean text as other editors would save it, and nothing for a text that is not clean.
func Resaved(text string) []string {
	if text != strings.ToValidUTF8(text, "") || strings.ContainsAny(text, "\r\ufeff") {
		return nil
	}
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf) // valid text always encodes
	return []string{crlf, "\ufeff" + text, wide}
}
