package gate

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Status is what a run of the gate comes to.
type Status string

// The statuses.
const (
	Pass       Status = "pass"
	Fail       Status = "fail"
	Incomplete Status = "incomplete"
	Waiting    Status = "waiting"
)

// Result holds nothing that its audience may not see. The report's findings and gaps are the change's own.
type Result struct {
	*report.Report
	Gate Verdict `json:"gate"`
}

// Verdict is what the gate adds to a report.
type Verdict struct {
	Status Status `json:"result"`
	Event  string `json:"event"`
	Base   string `json:"base,omitempty"`
	Head   string `json:"head,omitempty"`
	// Advice says what to do about the pairs, and WaitingFor names those that must merge first.
	Advice     string   `json:"advice,omitempty"`
	WaitingFor []string `json:"waiting_for,omitempty"`
	// WithoutPair is what the change breaks until they have.
	WithoutPair []report.Finding `json:"without_pair,omitempty"`
	// Existing and ExistingGaps were there before the change, and do not fail it.
	Existing     []report.Finding `json:"existing,omitempty"`
	ExistingGaps []string         `json:"existing_gaps,omitempty"`
	// Deferred is what this job leaves to the merge queue or the push.
	Deferred []string `json:"deferred,omitempty"`

	// HasNews says that a run which passes is worth a comment.
	HasNews bool `json:"-"`
	// Own holds the folder of each row of the changed repo, and Anchor is a file of it that stands for the change.
	Own    map[string]string `json:"-"`
	Anchor string            `json:"-"`
}

// NewResult makes a result with nothing in it.
func NewResult(e *actions.Event, status Status) *Result {
	return &Result{report.New(), Verdict{Status: status, Event: e.Name}}
}

// blot hides the words that the leak guard found wherever another check quotes them.
func (r *Result) blot(words []string) {
	words = slices.DeleteFunc(report.Distinct(words), func(word string) bool { return word == "" })
	if len(words) == 0 {
		return
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for i, word := range words {
		words[i] = regexp.QuoteMeta(strings.ToValidUTF8(word, "\uFFFD"))
	}
	leaked := regexp.MustCompile("(?i)" + strings.Join(words, "|"))
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer:
			visit(v.Elem())
		case reflect.Slice:
			for i := range v.Len() {
				visit(v.Index(i))
			}
		case reflect.Struct:
			for field, value := range v.Fields() {
				if !slices.Contains([]string{"Repo", "Rule", "Origin"}, field.Name) { // these are the config's words and ours
					visit(value)
				}
			}
		case reflect.String:
			if v.CanSet() && v.Type() == reflect.TypeFor[string]() {
				v.SetString(leaked.ReplaceAllString(v.String(), "***"))
			}
		}
	}
	visit(reflect.ValueOf(r))
}
