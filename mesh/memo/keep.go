package memo

import (
	"crypto/sha256"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// Load returns what Save has stored under a Digest.
func Load[T any](store *cache.Store, name [sha256.Size]byte) (value T, found bool) {
	stored := store.Get(string(name[:]))
	if stored != nil {
		decode(stored, &value)
	}
	return value, stored != nil
}

// Save stores a value under a Digest.
func Save[T any](store *cache.Store, name [sha256.Size]byte, value T) {
	if store != nil {
		store.Put(string(name[:]), encode(value))
	}
}

// Keep returns what compute gives, which must depend on nothing but the key.
func Keep[T any](store *cache.Store, key func() []any, compute func() T) T {
	if store == nil {
		return compute()
	}
	name := Digest(key()...)
	value, found := Load[T](store, name)
	if !found {
		value = compute()
		Save(store, name, value)
	}
	return value
}
