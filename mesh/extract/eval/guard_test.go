package eval

import (
	"math/rand"
	"slices"
	"testing"
	"testing/quick"
)

// randomGuards guards a sequence as nested branches do, some of which are tested twice.
func randomGuards(r *rand.Rand, outer Guard, branches *int32) []Guard {
	var guards []Guard
	for range 1 + r.Intn(3) {
		if len(outer) == 3 || r.Intn(2) == 0 {
			guards = append(guards, outer)
			continue
		}
		*branches++
		branch := *branches
		if again := 1 + r.Int31n(branch); r.Intn(4) == 0 && !slices.ContainsFunc(outer, func(a Arm) bool { return a.Branch == again }) {
			branch = again
		}
		for index, of := int32(0), 2+branch%2; index < of; index++ {
			if r.Intn(3) > 0 {
				guards = append(guards, randomGuards(r, append(slices.Clip(outer), Arm{branch, index, of}), branches)...)
			}
		}
	}
	return guards
}

func TestVariantsCoverEachElementAndNeverMixArms(t *testing.T) {
	holds := func(seed int64) bool {
		guards := randomGuards(rand.New(rand.NewSource(seed)), nil, new(int32))
		covered := map[int]bool{}
		for _, variant := range Variants(guards, nil) {
			taken := map[int32]int32{}
			for _, i := range variant {
				covered[i] = true
				for _, arm := range guards[i] {
					if index, decided := taken[arm.Branch]; decided && index != arm.Index {
						return false
					}
					taken[arm.Branch] = arm.Index
				}
			}
			// What the arms taken imply must be there too.
			for i, guard := range guards {
				implied := !slices.ContainsFunc(guard, func(a Arm) bool { index, decided := taken[a.Branch]; return !decided || index != a.Index })
				if implied && !slices.Contains(variant, i) {
					return false
				}
			}
		}
		return len(covered) == len(guards)
	}
	if err := quick.Check(holds, &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
