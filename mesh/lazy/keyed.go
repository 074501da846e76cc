package lazy

import "sync"

// Table holds values that are worked out when they are first asked for. The zero value is ready, and safe for concurrent use.
type Table struct{ values sync.Map }

// Get returns a table's value for a key, and builds it if no one has. A key must always be given with one type.
func Get[T any](t *Table, key any, build func() T) T {
	once, isKnown := t.values.Load(key)
	if !isKnown {
		once, _ = t.values.LoadOrStore(key, sync.OnceValue(build))
	}
	return once.(func() T)()
}
