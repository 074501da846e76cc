package mesh

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// However faults move, the new ones are as many as the copies that were added.
func TestPairUpCountsCopies(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	pick := func() string { return strconv.Itoa(random.IntN(3)) }
	place := func(written string) *drift {
		return &drift{spot: spot{written: written, place: fact.Place{File: pick(), Line: random.IntN(3)}}, text: pick()}
	}
	for range 500 {
		var before, now []*drift
		balance := map[string]int{}
		for range random.IntN(8) {
			written := pick()
			before, balance[written] = append(before, place(written)), balance[written]-1
		}
		for range random.IntN(8) {
			written := pick()
			now, balance[written] = append(now, place(written)), balance[written]+1
		}
		added, mended := 0, 0
		for _, count := range balance {
			added, mended = added+max(count, 0), mended+max(-count, 0)
		}
		if fresh, gone := pairUp(now, before, func(*drift) bool { return true }); len(fresh) != added || len(gone) != mended {
			t.Fatalf("%d new and %d gone, want %d and %d", len(fresh), len(gone), added, mended)
		}
	}
}

func TestAnOldWarningExcusesNoError(t *testing.T) {
	for _, wasWarning := range []bool{false, true} {
		fresh, _ := pairUp([]*drift{{isWarning: !wasWarning}}, []*drift{{isWarning: wasWarning}}, func(*drift) bool { return true })
		if (len(fresh) == 1) != wasWarning {
			t.Errorf("from a warning: %t; new faults: %d", wasWarning, len(fresh))
		}
	}
}
