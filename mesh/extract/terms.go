package extract

import (
	"crypto/sha256"
	"reflect"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// Declared holds the declarations that uses will be judged by, in each version.
type Declared struct {
	Symbols map[contract.Kind][]contract.Symbol
	// terms holds what is worked out from them once for all repos.
	terms lazy.Table
}

// termsOf distils the little of the declarations that a kind's search depends on, and its digest.
// So a result outlasts any other change of them, such as one that moves a line.
func termsOf[T any](d *Declared, distil func(*Declared) T) (T, [sha256.Size]byte) {
	terms := lazy.Get(&d.terms, reflect.TypeFor[T](), func() T { return distil(d) })
	return terms, lazy.Get(&d.terms, reflect.TypeFor[*T](), func() [sha256.Size]byte { return memo.Digest(terms) })
}
