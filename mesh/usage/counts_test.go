package usage

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func TestACountIsRightForAllToolsOrForOnePrefix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	for range 300 {
		prefixed, plain, number := 2+random.IntN(10), random.IntN(5), 1+random.IntN(18)
		c := &contract.Contract{}
		for i := range prefixed + plain {
			name := fmt.Sprint("box_", i)
			if i >= prefixed {
				name = fmt.Sprint("get_", i)
			}
			c.Add([]contract.Symbol{&contract.Tool{Named: contract.Named{Owner: "plugin", Package: ".", Name: name}}})
		}
		for precision, isRight := range map[fact.Precision]bool{
			fact.Exactly: number == prefixed || number == prefixed+plain,
			fact.AtLeast: number <= prefixed+plain,
		} {
			count := fact.Count{Number: number, Precision: precision, Of: fact.CountsTools, In: []fact.Package{{Owner: "plugin", Folder: "."}}}
			got := resolveCounts(fact.Uses{Tools: fact.Tools{Counts: []fact.Count{count}}}, c)[0].Verdict
			if (isRight && got != Valid) || (!isRight && got != Wrong) {
				t.Errorf("%d (precision %d) of %d box_ tools and %d others: verdict %d", number, precision, prefixed, plain, got)
			}
		}
	}
}
