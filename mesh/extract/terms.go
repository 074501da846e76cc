package extract

import (
	"crypto/sha256"
	"reflect"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// Declared holds the declarations that uses will be judged by, in each version.
type Declared struct {
	Symbols map[contract.Kind][]contract.Symbol
	terms   sync.Map
}

// distilled works something out once for all repos.
func distilled[T any](d *Declared, key any, distil func() T) T {
	once, _ := d.terms.LoadOrStore(key, sync.OnceValue(distil))
	return once.(func() T)()
}

// termsOf distils the little of the declarations that a kind's search depends on, and its digest.
// So a result outlasts any other change of them, such as one that moves a line.
func termsOf[T any](d *Declared, distil func(*Declared) T) (T, [sha256.Size]byte) {
	terms := distilled(d, reflect.TypeFor[T](), func() T { return distil(d) })
	return terms, distilled(d, reflect.TypeFor[*T](), func() [sha256.Size]byte { return memo.Digest(terms) })
}
