package eval

import "slices"

// Cell is a variable, a member, or the contents of a list.
type Cell struct {
	value   Value // nil: a member that is not set
	birth   int   // the epoch it was made in
	written int   // the epoch of its last write
}

type write struct {
	cell  *Cell
	value Value
}

// flow is how a statement ends. Later ones leave more behind them.
type flow uint8

const (
	proceeds flow = iota
	continues
	breaks
	returns
	aborts
)

func (m *Machine) newCell(v Value) *Cell {
	cell := &Cell{value: v, birth: m.epoch, written: m.epoch}
	if m.loading != nil {
		*m.loading = append(*m.loading, cell)
	}
	return cell
}

// store writes a cell, keeping its old value if the innermost arm must be undone.
func (m *Machine) store(cell *Cell, v Value) {
	if cell.birth < m.mark {
		m.trail = append(m.trail, write{cell, cell.value})
	}
	cell.value, cell.written = v, m.epoch
}

// undoing runs do, then undoes its writes to older cells and returns them.
func (m *Machine) undoing(do func()) []write {
	mark, start, depth := m.mark, len(m.trail), len(m.path)
	m.epoch++
	m.mark = m.epoch
	do()
	var writes []write
	if len(m.trail) > start {
		seen := map[*Cell]bool{}
		for _, w := range m.trail[start:] {
			if !seen[w.cell] {
				seen[w.cell] = true
				writes = append(writes, write{w.cell, w.cell.value})
				w.cell.value = w.value
			}
		}
	}
	m.steps += len(writes)
	m.mark, m.trail, m.path = mark, m.trail[:start], m.path[:depth]
	return writes
}

// fork runs every arm from the same state and merges the states they leave.
func (m *Machine) fork(arms []Arm, run func(i int) flow) flow {
	if len(arms) == 1 {
		return run(0)
	}
	flows := make([]flow, len(arms))
	writes := make([][]write, len(arms))
	for i, arm := range arms {
		writes[i] = m.undoing(func() {
			m.path = append(m.path, arm)
			flows[i] = run(i)
		})
	}
	outcome := slices.Min(flows)
	var keptArms []Arm
	var kept [][]write
	for i, f := range flows {
		switch {
		case f <= max(outcome, breaks):
			keptArms, kept = append(keptArms, arms[i]), append(kept, writes[i])
		case f == returns && len(writes[i]) > 0:
			m.frame.exits = append(m.frame.exits, writes[i])
		}
	}
	if len(kept) == 1 {
		m.path = append(m.path, keptArms[0])
	} else if len(kept) < len(arms) {
		keptArms = m.newArms(len(kept))
	}
	m.merge(kept, keptArms)
	return outcome
}

// forkValue is fork for expressions.
func (m *Machine) forkValue(arms []Arm, run func(i int) Value) Value {
	values := make([]Value, len(arms))
	m.fork(arms, func(i int) flow {
		values[i] = run(i)
		return proceeds
	})
	return m.join(values, arms)
}

// maybe runs do on a path that may not be taken.
func (m *Machine) maybe(do func() flow) {
	m.fork(m.newArms(2), func(i int) flow {
		if i == 0 {
			return do()
		}
		return proceeds
	})
}

// under runs do on the paths where guard holds.
func (m *Machine) under(guard Guard, do func() flow) flow {
	if len(guard) == 0 {
		return do()
	}
	taken := guard[0]
	other := Arm{taken.Branch, (taken.Index + 1) % taken.Of, taken.Of}
	return m.fork([]Arm{taken, other}, func(i int) flow {
		if i == 0 {
			return m.under(guard[1:], do)
		}
		return proceeds
	})
}

func (m *Machine) merge(writes [][]write, arms []Arm) {
	var cells []*Cell
	var columns map[*Cell][]Value
	for i, ws := range writes {
		for _, w := range ws {
			if columns[w.cell] == nil {
				if columns == nil {
					columns = map[*Cell][]Value{}
				}
				cells = append(cells, w.cell)
				columns[w.cell] = slices.Repeat([]Value{w.cell.value}, len(writes))
			}
			columns[w.cell][i] = w.value
		}
	}
	for _, cell := range cells {
		column := columns[cell]
		for i, v := range column {
			if v == nil {
				column[i] = Nil{}
			}
		}
		m.store(cell, m.join(column, arms))
	}
}

// NewList makes a list of items, which it keeps.
func (m *Machine) NewList(items []Item) *List {
	if len(items) > maxItems {
		items = Elements(&Unknown{})
	}
	m.steps += len(items) / 8
	return &List{cell: m.newCell(sequence(items))}
}

// ListOf makes a list of values.
func (m *Machine) ListOf(values ...Value) *List {
	items := make([]Item, len(values))
	for i, v := range values {
		items[i].Value = v
	}
	return m.NewList(items)
}

// NewObject makes an object of a library's type.
func (m *Machine) NewObject(kind string) *Object {
	return &Object{Kind: kind, birth: m.epoch}
}

// field returns the cell of a member, making it if need be.
func (m *Machine) field(o *Object, name string) *Cell {
	if cell := o.fields[name]; cell != nil {
		return cell
	}
	if o.fields == nil {
		o.fields = map[string]*Cell{}
	}
	cell := m.newCell(nil)
	cell.birth = o.birth // it stood there, unset, since the object was made
	o.fields[name], o.keys = cell, append(o.keys, name)
	return cell
}

// Set writes a member of an object.
func (m *Machine) Set(o *Object, name string, v Value) {
	m.store(m.field(o, name), m.copied(v))
}

// copied returns v as it is stored: a struct by value, anything else as it is.
func (m *Machine) copied(v Value) Value {
	original, ok := v.(Struct)
	if !ok || m.spent() {
		return v
	}
	m.steps += 4 * len(original.keys) // a cell costs more than a step
	clone := *original.Object
	clone.keys, clone.fields, clone.birth = nil, nil, m.epoch
	for _, key := range original.keys {
		if held := original.fields[key].value; held != nil {
			m.field(&clone, key).value = m.copied(held)
		}
	}
	return Struct{&clone}
}
