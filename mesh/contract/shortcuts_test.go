package contract

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

func randomText(random *rand.Rand, most int, parts ...string) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(parts[random.IntN(len(parts))])
	}
	return text.String()
}

func randomPath(random *rand.Rand) string {
	return randomText(random, 4, "/v1", "/jobs", "/job", "/a.json", "/{id}", "/"+fact.Hole, "/jobs"+fact.Hole, fact.Hole, "/*", "/", "/:id", "/{a...}", "/..", "?q")
}

func TestPlainPathsAreSpelledAsAnyOther(t *testing.T) {
	random, plain := rand.New(rand.NewPCG(1, 1)), 0
	for range 5000 {
		path := randomPath(random)
		if got, isPlain := spellPlainPath(path); isPlain {
			if plain++; got != spellAnyPath(path) {
				t.Fatalf("%q: got %q, want %q", path, got, spellAnyPath(path))
			}
		}
	}
	if plain < 500 {
		t.Errorf("only %d paths were plain", plain)
	}
}

func TestEveryRouteThatFitsIsACandidate(t *testing.T) {
	random, surface := rand.New(rand.NewPCG(2, 2)), &Surface{}
	for range 100 {
		surface.Endpoints = append(surface.Endpoints, Endpoint{Method: "GET", Path: SpellPath(randomPath(random))})
	}
	api := NewAPI(surface)
	for range 500 {
		use := ParseRoute(randomPath(random))
		for i, route := range api.routes {
			if result, _ := route.fit(use); result != noFit && !slices.Contains(api.candidates(use), i) {
				t.Fatalf("%s fits %s, and is no candidate", use, route)
			}
		}
	}
}

func TestTheShapeOfAFlag(t *testing.T) {
	shape := regexp.MustCompile(`^--?[\pL\x{E000}][\pL\d_.:\x{E000}-]*(?:=|$)|^-\pL\S`)
	random := rand.New(rand.NewPCG(3, 3))
	for range 20000 {
		word := randomText(random, 5, "-", "-", "--", "a", "é", "5", "=", " ", "\n", "/", ".", fact.Hole, "\xff")
		if got := hasFlagShape(word); got != shape.MatchString(word) {
			t.Fatalf("%q: got %v", word, got)
		}
	}
}
