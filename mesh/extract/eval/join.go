package eval

import (
	"slices"
)

// Limits past which a merged value is given up as unknown.
const (
	maxAlternatives = 128
	maxItems        = 8192
	maxOptional     = 512
)

// newArms labels the arms of a branch that has not been seen before.
func (m *Machine) newArms(n int) []Arm {
	m.branches++
	arms := make([]Arm, n)
	for i := range arms {
		arms[i] = Arm{m.branches, int32(i), int32(n)}
	}
	return arms
}

// Either merges values of which any one may hold.
func (m *Machine) Either(values ...Value) Value {
	return m.join(values, m.newArms(len(values)))
}

// join merges the values that the arms of a branch ended with.
func (m *Machine) join(values []Value, arms []Arm) Value {
	if len(values) == 0 {
		return Nil{}
	}
	if !slices.ContainsFunc(values[1:], func(v Value) bool { return !same(v, values[0]) }) {
		return values[0]
	}
	switch first := values[0].(type) {
	case sequence:
		return sequence(m.joinItems(values, arms, func(v Value) []Item { s, _ := v.(sequence); return s }))
	case Tuple:
		return m.joinTuples(values, arms, len(first))
	}
	if all[*Text](values, false) {
		if joined := joinTexts(values, arms); joined != nil {
			m.steps += len(joined.Pieces)
			return joined
		}
	}
	if all[*List](values, true) {
		joined := m.NewList(m.joinItems(values, arms, Elements))
		for _, v := range values {
			if list, ok := v.(*List); ok && list.typ != nil {
				joined.typ = list.typ
			}
		}
		return joined
	}
	for _, v := range values {
		if tuple, ok := v.(Tuple); ok {
			return m.joinTuples(values, arms, len(tuple))
		}
	}
	return m.choose(values, arms)
}

// all reports whether every value is a T, or Nil where that is allowed for some.
func all[T Value](values []Value, orNil bool) bool {
	found := false
	for _, v := range values {
		_, is := v.(T)
		if _, isNil := v.(Nil); !is && (!orNil || !isNil) {
			return false
		}
		found = found || is
	}
	return found
}

func (m *Machine) joinTuples(values []Value, arms []Arm, size int) Value {
	joined := make(Tuple, size)
	for i := range joined {
		column := make([]Value, len(values))
		for j, v := range values {
			column[j] = m.nth(v, i)
		}
		joined[i] = m.join(column, arms)
	}
	return joined
}

// joinItems keeps the start that the lists share and guards the rest, so that
// n conditional appends cost n items and not 2^n lists.
func (m *Machine) joinItems(values []Value, arms []Arm, itemsOf func(Value) []Item) []Item {
	first := itemsOf(values[0])
	shared := len(first)
	for _, v := range values[1:] {
		shared = sharedStart(first[:shared], itemsOf(v), func(a, b Item) bool {
			return same(a.Value, b.Value) && a.Spread == b.Spread && slices.Equal(a.Guard, b.Guard)
		})
	}
	size := shared
	for _, v := range values {
		size += len(itemsOf(v)) - shared
	}
	m.steps += size
	optional := size - shared
	for _, it := range first[:shared] {
		optional += min(1, len(it.Guard))
	}
	if optional > maxOptional {
		return Elements(&Unknown{})
	}
	joined := append(make([]Item, 0, size), first[:shared]...)
	for i, v := range values {
		joined = append(joined, guarded(itemsOf(v)[shared:], arms[i:i+1])...)
	}
	return joined
}

// joinTexts is joinItems for texts. It returns nil if they share no start.
func joinTexts(values []Value, arms []Arm) *Text {
	first := ToText(values[0]).Pieces
	shared := len(first)
	for _, v := range values[1:] {
		shared = sharedStart(first[:shared], ToText(v).Pieces, samePiece)
	}
	if shared == 0 {
		return nil
	}
	parts := []Value{&Text{Pieces: first[:shared]}}
	for i, v := range values {
		parts = append(parts, &Text{Pieces: appendGuarded(nil, ToText(v).Pieces[shared:], arms[i:i+1])})
	}
	return Concat(parts...)
}

func sharedStart[T any](a, b []T, equal func(T, T) bool) int {
	n := 0
	for n < len(a) && n < len(b) && equal(a[n], b[n]) {
		n++
	}
	return n
}

// IsArgument reports whether v is the program's arguments, or one of them.
func IsArgument(v Value) bool {
	u, ok := v.(*Unknown)
	return ok && u.Path == ArgvPath
}

func (m *Machine) choose(values []Value, arms []Arm) Value {
	// An argument with a default still picks a subcommand.
	if _, watching := m.model.(Assumer); watching && slices.ContainsFunc(values, IsArgument) {
		return &Unknown{Path: ArgvPath}
	}
	choice, merged := make(Choice, 0, 16), false
	for i, v := range values {
		alts, nested := v.(Choice)
		if !nested {
			alts = Choice{{Value: v}}
		}
		for _, alt := range alts {
			if slices.ContainsFunc(choice, func(have Item) bool { return interchangeable(have.Value, alt.Value) }) {
				merged = true
			} else {
				alt.Guard = Guard(arms[i : i+1]).then(alt.Guard)
				choice = append(choice, alt)
			}
		}
	}
	m.steps += len(choice)
	switch {
	case len(choice) == 1:
		if u, ok := choice[0].Value.(*Unknown); ok {
			return &Unknown{Name: u.Name, Place: u.Place, Param: slices.ContainsFunc(values, FromParam)}
		}
		return choice[0].Value
	case len(choice) > maxAlternatives:
		m.escape(append(Choice(nil), choice...), &Call{})
		return &Unknown{}
	case merged:
		// The guards no longer cover every path, so they are drawn afresh.
		fresh := m.newArms(len(choice))
		for i := range choice {
			choice[i].Guard = fresh[i : i+1 : i+1]
		}
	}
	return append(Choice(nil), choice...) // so that the scratch list can lie on the stack
}

func interchangeable(a, b Value) bool {
	return same(a, b) || all[*Unknown]([]Value{a, b}, false)
}

func same(a, b Value) bool {
	switch a := a.(type) {
	case Nil:
		_, ok := b.(Nil)
		return ok
	case *Text:
		b, ok := b.(*Text)
		return ok && (a == b || slices.EqualFunc(a.Pieces, b.Pieces, samePiece))
	case Choice:
		b, ok := b.(Choice)
		return ok && sameSlice(a, b)
	case sequence:
		b, ok := b.(sequence)
		return ok && sameSlice(a, b)
	case Tuple:
		b, ok := b.(Tuple)
		return ok && slices.EqualFunc(a, b, same)
	}
	return a == b
}

func sameSlice(a, b []Item) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
}

func samePiece(a, b Piece) bool {
	return a.Text == b.Text && a.Hole == b.Hole && a.Place == b.Place && slices.Equal(a.Guard, b.Guard)
}

// each applies do to every value that v may have, and merges the results.
func (m *Machine) each(v Value, do func(Value) Value) Value {
	choice, ok := v.(Choice)
	if !ok {
		return do(v)
	}
	// What is nil on some path was checked by the program before it got here.
	live := slices.DeleteFunc(slices.Clone(choice), func(alt Item) bool {
		_, isNil := alt.Value.(Nil)
		return isNil || !alt.Guard.agrees(m.path)
	})
	if len(live) == 0 {
		return &Unknown{}
	}
	arms := m.newArms(len(live))
	if len(live) == len(choice) && !slices.ContainsFunc(live, func(alt Item) bool { return len(alt.Guard) != 1 }) {
		for i, alt := range live {
			arms[i] = alt.Guard[0]
		}
	}
	return m.forkValue(arms, func(i int) Value { return do(live[i].Value) })
}
