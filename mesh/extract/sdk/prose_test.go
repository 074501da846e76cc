package sdk

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A chain is read back as it was written, whatever stands in its arguments and after it.
func TestChainRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 2000 {
		text := pick("", "await ")
		start := len(text)
		var want []link
		for i := range 1 + random.IntN(4) {
			if i > 0 {
				text += "."
			}
			name, arguments := pick("box", "runCommand", "run_command", "$", "V2"), pick("", "", "()", "(a.b(c), ...)", "({ x: f() })", "()()")
			want, text = append(want, link{name, len(text), arguments != ""}), text+name+arguments
		}
		wantEnd := len(text)
		text += pick("", ".", ": Promise<void>", " -> a.b()", ";")
		if got, end := chainAt(text, start); !slices.Equal(got, want) || end != wantEnd {
			t.Fatalf("%q: got %v to %d, want %v to %d", text, got, end, want, wantEnd)
		}
	}
}
