package wire

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func field(holder, name, resource string) contract.Symbol {
	return &contract.Field{Named: contract.Named{Type: holder, Name: name, Resource: resource}}
}

func TestLowerASCIIChangesOnlyCapitals(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		text := make([]byte, random.IntN(40))
		want := slices.Clone(text)
		for i := range text {
			text[i] = byte(random.IntN(256))
			if want[i] = text[i]; text[i] >= 'A' && text[i] <= 'Z' {
				want[i] += 'a' - 'A'
			}
		}
		if got := LowerASCII(nil, text); !slices.Equal(got, want) {
			t.Fatalf("%q became %q", text, got)
		}
	}
}

func TestNounsAreFoundInAnyFormAndAtHumps(t *testing.T) {
	nouns := NounsOf([]contract.Symbol{field("DiskPolicy", "id", "sandboxes"), field("Volume", "id", "addresses")})
	got := slices.Collect(nouns.in([]byte("listPolicies(SANDBOX_ID, x.Volumes, diskette, unaddressed) // addresses, disks")))
	if want := strings.Fields("policy sandbox volum address disk"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPlainNameNeedsAFileThatMayUseIt(t *testing.T) {
	symbols := []contract.Symbol{field("Volume", "type", "volumes"), field("Account", "username", "accounts")}
	finder := NewFinder(nil, NounsOf(symbols), AskedOf([]string{"type", "Type", "username"}, symbols))
	for text, want := range map[string]bool{
		"use(volume.type)":                       true,
		"use(volume.type as Kind)":               true,
		"function addVolume() { f({ type }) }":   true,
		"use(x.userName) // the username":        true,
		"use(token.type)":                        false,
		"import type X from 'volume'":            false,
		"use(volume.typeface, volume.prototype)": false,
		"use(volume.Type)":                       false,
	} {
		if got := finder.Skim("a.ts", []byte(text), false) != nil; got != want {
			t.Errorf("%s: worth parsing is %v", text, got)
		}
	}
}

func TestATypeThatTwoFindersReachIsKeptOnce(t *testing.T) {
	typed := func(name string, inner *fact.Shape) *fact.Shape {
		members := []fact.Member{{Name: "m", Value: fact.Value{Object: inner}}}
		return &fact.Shape{Name: name, Form: fact.Typed, As: fact.Used, Place: fact.Place{File: name + ".ts", Line: 1}, Members: members}
	}
	first, second := typed("Inner", nil), typed("Inner", nil)
	outer := typed("Outer", second)
	var merger Merger
	var all fact.Wire
	merger.Add(&all, fact.Wire{Shapes: []*fact.Shape{first}})
	merger.Add(&all, fact.Wire{Shapes: []*fact.Shape{outer, second}})
	if !slices.Equal(all.Shapes, []*fact.Shape{first, outer}) || outer.Members[0].Object != first {
		t.Errorf("got %v, with Outer holding %p in place of %p", all.Shapes, outer.Members[0].Object, first)
	}
}
