// Package propose holds edits, tasks and the plan that carries them. Its subpackages work out the edits.
package propose

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/audit"
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Edit replaces the bytes from Start up to End of a file's decoded text: UTF-8, with LF and no byte order mark.
// Equal edits count once, and insertions at one place keep their order.
type Edit struct {
	File       string
	Start, End int
	New        string
}

// Task is work that is not mechanical. Its places are in the repo that has to do it.
type Task struct {
	// Subject is the surface, as that repo would write it.
	Subject string
	// Reason says what is to be done, and why there is no edit. It may name shared surface,
	// and must hold no other word or place of another repo.
	Reason string
	Places []fact.Place
	// Row is the text that an edit adds near its place, if the task is about that.
	Row string
}

func (t Task) String() string {
	var places []string
	for _, place := range t.Places {
		places = append(places, place.String())
	}
	if len(places) == 0 {
		return t.Subject + ": " + t.Reason
	}
	return t.Subject + ": " + t.Reason + " (" + strings.Join(places, ", ") + ")"
}

// Result is what one need or one finding comes to in one repo.
type Result struct {
	Edits []Edit
	Tasks []Task
}

// Add takes in another result.
func (r *Result) Add(other Result) {
	r.Edits, r.Tasks = append(r.Edits, other.Edits...), append(r.Tasks, other.Tasks...)
}

// Use is a judged use. Fault is nil if nothing is wrong with it.
type Use struct {
	usage.Ref
	Fault *audit.Verdict
	// IsStale says that the change outdates it. Its Ref is then resolved against the contract before the change.
	IsStale bool
}

// Repo is the repo that is to be edited.
type Repo struct {
	Name, Role string
	Files      []string
	// Read returns a file's decoded text.
	Read func(file string) ([]byte, error)
	// Uses are all its uses, of every surface, and Facts what they were resolved from.
	Uses  []Use
	Facts *fact.Uses
	// Contract is all declarations, and Before those at the base of the change, or nil.
	Contract, Before *contract.Contract
	// Prose strips a declaration's text of what is private, and puts it into this repo's wording. It may leave nothing.
	Prose func(text string) string
}

// Need is one declaration that a repo has to follow. A surface that is asked about by name counts as added.
type Need struct {
	change.Change
	// Now is the declaration, and Was the one before the change. Either may be zero.
	Now, Was Declaration
	// Description is what the owner says of it, after Prose. It may be empty.
	Description string
	// Uses are those of the repo's uses that bear on it: right, wrong and unverified.
	Uses []Use
}

// Declaration is a surface of any kind. A flag comes with its command and its program.
type Declaration struct {
	Program  *contract.Program
	Command  *contract.Command
	Flag     *contract.Flag
	Endpoint *contract.Endpoint
	Symbol   contract.Symbol
}
