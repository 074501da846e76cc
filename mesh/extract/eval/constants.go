package eval

import "github.com/meshcheck/meshcheck/mesh/extract/ir"

// Constants computes expressions from the top-level names of their files. It enters none of the repo's functions.
type Constants struct{ machine *Machine }

// NewConstants prepares to compute expressions of the loader's files.
func NewConstants(loader Loader) Constants {
	return Constants{New(loader, incurious{}, Limits{Steps: 20_000, Depth: 8})}
}

// Value computes an expression as if it stood at the top of a file.
func (c Constants) Value(path string, n *ir.Node) (value Value) {
	m := c.machine
	value, m.deadline = &Unknown{}, m.steps+m.limits.Steps
	// What cannot be computed stays unknown.
	_ = m.Safely(func() {
		for _, file := range m.module(m.loader.Key(path)).files {
			if file.unit.Path == path {
				value = m.eval(file.top, n)
			}
		}
	})
	return value
}

type incurious struct{}

func (incurious) Call(_ *Machine, c *Call) Value {
	if c.Func != nil {
		return &Unknown{Name: c.Name}
	}
	return nil
}

func (incurious) Escape(*Object, *Call) {}
