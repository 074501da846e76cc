package amount

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func TestSpellingsOfOneAmountAreEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		n := 1 + random.IntN(999)
		for _, spellings := range [][]string{
			{fmt.Sprint(n, " minutes"), fmt.Sprint(n, "m"), fmt.Sprint(n*60, " s"), fmt.Sprint(n*60_000, "ms"), (time.Duration(n) * time.Minute).String()},
			{fmt.Sprint(n, " KiB"), fmt.Sprint(n, "KB"), fmt.Sprint(n*1024, "-byte"), fmt.Sprint(n * 1024)},
			{fmt.Sprint(n, "k"), fmt.Sprint(n, ",000"), fmt.Sprint(n, "_000"), fmt.Sprint(n, " 000")},
		} {
			first, _ := Parse(spellings[0])
			other := Amount{first.Number + 1, first.Unit}
			for _, spelling := range spellings {
				if a, ok := Parse(spelling); !ok || !a.Equals(first) || !first.Equals(a) || a.Equals(other) {
					t.Fatalf("%q reads as %v, and %q as %v", spelling, a, spellings[0], first)
				}
			}
		}
	}
}

func TestWhatIsNoAmount(t *testing.T) {
	for _, text := range []string{"", "v2", "1.2.3", "127.0.0.1", "12:30", "4vcpu", "2nd", "5M", "0x10"} {
		if a, length := Scan(text); length > 0 {
			t.Errorf("%q reads as %v", text, a)
		}
	}
}
