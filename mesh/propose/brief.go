package propose

import (
	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Brief is what the program of --with reads.
type Brief struct {
	Version int         `json:"version"`
	Repo    string      `json:"repo"`
	Role    string      `json:"role"`
	Tasks   []briefTask `json:"tasks"`
	// Surfaces are those that the repo has to follow.
	Surfaces []Surface `json:"surfaces,omitempty"`
	// Wording maps each word that the repo forbids to its replacement, or to "".
	Wording map[string]string `json:"wording,omitempty"`
}

// Surface is as much of a need as may be public.
type Surface struct {
	Kind        contract.Kind `json:"kind"`
	Name        string        `json:"name"`
	Change      change.Kind   `json:"change"`
	Previous    string        `json:"previous,omitempty"`
	Command     string        `json:"command,omitempty"`
	Description string        `json:"description,omitempty"`
}

type briefTask struct {
	Subject string       `json:"subject"`
	Reason  string       `json:"reason"`
	Places  []briefPlace `json:"places"`
}

type briefPlace struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// NewBrief lists a repo's tasks.
func NewBrief(repo, role string, tasks []Task) Brief {
	brief := Brief{Version: Version, Repo: repo, Role: role, Wording: map[string]string{}}
	for _, task := range tasks {
		entry := briefTask{Subject: task.Subject, Reason: task.Reason, Places: []briefPlace{}}
		for _, at := range task.Places {
			entry.Places = append(entry.Places, briefPlace{at.File, at.Line})
		}
		brief.Tasks = append(brief.Tasks, entry)
	}
	return brief
}
