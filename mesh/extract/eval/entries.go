package eval

// Entries lists an object's keys, each with its place, and their values. An unknown key stands for those that are not known.
func (m *Machine) Entries(o *Object) (keys []Value, values []Item) { return m.entries(o) }

// FromEntries evaluates Object.fromEntries.
func (m *Machine) FromEntries(pairs Value) *Object {
	o := m.NewObject("")
	for _, pair := range Elements(pairs) {
		m.setKey(o, m.nth(pair.Value, 0), m.nth(pair.Value, 1))
	}
	return o
}

// Merged is an object with the members of each that v may be.
func (m *Machine) Merged(v Value) *Object {
	merged := m.NewObject("")
	for _, alt := range Alternatives(v) {
		if _, isFunc := alt.(*Func); !isFunc {
			m.assignAll(merged, alt)
		}
	}
	return merged
}
