package wire

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Keys is the set of names that a program has as keys or members, whatever their spelling. It may seem to hold others.
type Keys [8]uint64

// bitOf is the same for all identifiers that have one contract.Fold.
func bitOf(name string) (word uint32, bit uint64) {
	var hash uint32
	for _, c := range []byte(name) {
		if isLowerLetter(c|0x20) || c-'0' < 10 {
			hash = hashed(hash, c|0x20)
		}
	}
	return hash >> 29, 1 << (hash >> 23 % 64)
}

func (k *Keys) add(name string) {
	word, bit := bitOf(name)
	k[word] |= bit
}

func (k *Keys) mayHold(name string) bool {
	word, bit := bitOf(name)
	return k[word]&bit != 0
}

// MayHoldAny reports whether any of the asked names may be among them.
func (k *Keys) MayHoldAny(asked []Asked) bool {
	return slices.ContainsFunc(asked, func(name Asked) bool { return k.mayHold(contract.Fold(name.Declared[0])) })
}
