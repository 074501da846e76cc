package audit

import (
	"fmt"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// StaleCount is a number of tools, commands or endpoints that is not the number declared.
const StaleCount = "stale-count"

func init() {
	register(Rule{
		Name: StaleCount, Consequence: Stale, check: staleCount,
		Summary: "A number of tools, commands or endpoints that is not the number declared.",
	})
}

func staleCount(ref *usage.Ref, _ *contract.Contract) *Verdict {
	count, isCount := ref.Detail.(*usage.Counting)
	if !isCount {
		return nil
	}
	var others []string
	for _, tally := range count.Tallies[1:] {
		others = append(others, fmt.Sprintf("%d (%s)", tally.Number, tally.Which))
	}
	right := count.Tallies[0]
	bare := fmt.Sprintf("%s is not the number of %s", quoted(ref.Written), count.Of)
	return &Verdict{
		Rule:   StaleCount,
		Fault:  strings.TrimSpace(fmt.Sprintf("%s: %s has %d %s", bare, count.Holder, right.Number, right.Which)),
		Bare:   bare,
		Advice: fmt.Sprint("write ", right.Number) + when(", or %s", List(others)),
	}
}
