package wire

import (
	"math/rand/v2"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

func TestKeysHoldEverySpellingOfTheirNamesAndFewOthers(t *testing.T) {
	random, strangers := rand.New(rand.NewPCG(1, 2)), 0
	identifier := func() string {
		const characters = "abcxyzABCXYZ_$-019"
		name := []byte{characters[random.IntN(12)]}
		for range random.IntN(12) {
			name = append(name, characters[random.IntN(len(characters))])
		}
		return string(name)
	}
	for range 1000 {
		var keys Keys
		name := identifier()
		keys.add(name)
		for _, declared := range contract.Spellings(name) {
			if !keys.MayHoldAny([]Asked{{Declared: []string{"other"}}, {Declared: []string{declared}}}) {
				t.Errorf("the key %s is not found as %s", name, declared)
			}
		}
		if keys.MayHoldAny([]Asked{{Declared: []string{identifier()}}}) {
			strangers++
		}
	}
	if strangers > 20 {
		t.Errorf("%d of 1000 other names seem to be held", strangers)
	}
}
