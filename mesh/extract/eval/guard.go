package eval

import "slices"

// Limits on the variants of one sequence.
const (
	maxCompletions = 8
	maxVariants    = 512
	maxGuard       = 10
)

// Arm is one way through a branch that could not be decided.
type Arm struct{ Branch, Index, Of int32 }

// Guard is the arms, outermost first, under which something holds.
type Guard []Arm

func (g Guard) arm(branch int32) (Arm, bool) {
	for _, a := range g {
		if a.Branch == branch {
			return a, true
		}
	}
	return Arm{}, false
}

// then nests inner within g. Loops over guarded lists would make guards grow
// without end, so a long one loses its middle.
func (g Guard) then(inner Guard) Guard {
	if len(g) == 0 {
		return inner
	}
	if len(inner) == 0 && len(g) <= maxGuard {
		return slices.Clip(g)
	}
	nested := append(make(Guard, 0, len(g)+len(inner)), g...)
	for _, a := range inner {
		if !slices.Contains(nested, a) {
			nested = append(nested, a)
		}
	}
	if extra := len(nested) - maxGuard; extra > 0 {
		nested = slices.Delete(nested, maxGuard/2, maxGuard/2+extra)
	}
	return slices.Clip(nested)
}

// agrees reports whether both guards can hold on one path.
func (g Guard) agrees(other Guard) bool {
	for _, a := range g {
		if b, found := other.arm(a.Branch); found && b.Index != a.Index {
			return false
		}
	}
	return true
}

// Variants picks the elements of a guarded sequence that occur together, on
// paths that agree with path. Ten optional flags make a thousand paths, so it
// returns a cover instead: the shortest variants that hold each element, and
// the longest ones.
func Variants(guards []Guard, path Guard) [][]int {
	if !slices.ContainsFunc(guards, func(g Guard) bool { return len(g) > 0 }) {
		return [][]int{agreeing(guards, nil)}
	}
	filled := map[Arm]bool{}
	seeds := []Guard{nil}
	for _, g := range guards {
		for _, a := range g {
			filled[a] = true
		}
		if g.agrees(path) && g.agrees(g) && !slices.ContainsFunc(seeds, func(s Guard) bool { return slices.Equal(s, g) }) {
			seeds = append(seeds, g)
		}
	}
	var variants [][]int
	add := func(seed Guard, longest bool) {
		for _, taken := range complete(slices.Concat(path, seed), guards, filled, longest) {
			picked := agreeing(guards, taken)
			if len(variants) < maxVariants && !slices.ContainsFunc(variants, func(v []int) bool { return slices.Equal(v, picked) }) {
				variants = append(variants, picked)
			}
		}
	}
	for _, seed := range seeds {
		add(seed, false)
	}
	add(nil, true)
	return variants
}

func agreeing(guards []Guard, path Guard) []int {
	picked := make([]int, 0, len(guards))
	for i, g := range guards {
		if g.agrees(path) {
			picked = append(picked, i)
		}
	}
	return picked
}

// complete decides the branches that seed leaves open. Early ones vary first,
// because the start of an argv or a path says what the rest means.
func complete(seed Guard, guards []Guard, filled map[Arm]bool, longest bool) []Guard {
	paths, next := []Guard{seed}, []Guard(nil)
	for _, g := range guards {
		for depth, open := range g {
			for _, taken := range paths {
				if _, decided := taken.arm(open.Branch); decided || !g[:depth].agrees(taken) {
					next = append(next, taken)
					continue
				}
				arms := armsToTry(open, filled, longest)
				if len(paths)*len(arms) > maxCompletions && len(paths) > 1 {
					arms = arms[:1]
				}
				for _, a := range arms {
					next = append(next, append(slices.Clip(taken), a))
				}
			}
			paths, next = next, paths[:0]
		}
	}
	return paths
}

func armsToTry(of Arm, filled map[Arm]bool, longest bool) []Arm {
	var arms []Arm
	for i := range of.Of {
		a := Arm{of.Branch, i, of.Of}
		if filled[a] {
			arms = append(arms, a)
		} else if !longest {
			return []Arm{a}
		}
	}
	return arms
}
