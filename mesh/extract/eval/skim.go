package eval

// skimDiscount lets an entry skim many calls, and still come to an end.
const skimDiscount = 8

type skim struct {
	until int
	// loading tells the skimmed code from modules that it loads, whose values last and must be whole.
	loading *[]*Cell
}

// Skim follows a call for so many steps, of which the entry pays a fraction.
// whole says that it got to the end.
func (m *Machine) Skim(c *Call, steps int) (result Value, whole bool) {
	outer, start := m.skim, m.steps
	m.skim = &skim{until: start + steps, loading: m.loading}
	nested := outer != nil && outer.loading == m.loading
	if nested {
		m.skim.until = min(m.skim.until, outer.until)
	} else {
		m.deadline += steps
	}
	result = m.Follow(c)
	if m.skim = outer; !nested {
		m.deadline += (m.steps-start)*(skimDiscount-1)/skimDiscount - steps
	}
	return result, m.steps <= start+steps
}

// Skipping reports whether a Skim has run out of steps, and no longer follows calls.
func (m *Machine) Skipping() bool {
	return m.skim != nil && m.skim.loading == m.loading && m.steps > m.skim.until
}

// GiveUp says that code which matters was not followed to its end.
func (m *Machine) GiveUp() { m.exhausted = true }

// Unfollowed is the result of a call that the model chooses not to enter.
func (m *Machine) Unfollowed(c *Call) Value { return m.unfollowed(c) }
