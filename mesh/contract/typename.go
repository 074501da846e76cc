package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// The words of a type's name that are not the thing it describes, as stems.
var (
	requestWords  = stems("request req input payload")
	responseWords = stems("response resp reply result output view")
	optionWords   = stems("options opts params parameters args props")
	fillerWords   = stems("body data info details dto api json schema dict i v1 v2 the to of")
	stateWords    = stems("status state phase")
	neutralWords  = slices.Concat(requestWords, responseWords, optionWords, fillerWords, stateWords)
	verbs         = map[string]string{
		"creat": "create", "new": "create", "post": "create", "updat": "update", "patch": "update", "edit": "update", "put": "update",
		"get": "", "list": "list", "delet": "delete",
	}
)

// NounStem is the spelling that a noun in lower case shares with its plural.
func NounStem(word string) string {
	if root, isPlural := strings.CutSuffix(word, "ies"); isPlural {
		return root + "y"
	}
	if len(word) > 2 && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		word = strings.TrimSuffix(word, "s")
	}
	return strings.TrimSuffix(word, "e")
}

func stems(name string) []string {
	words := Words(name)
	for i, word := range words {
		words[i] = NounStem(word)
	}
	return words
}

// TypeName is what the name of a type, a variable or a heading says.
type TypeName struct {
	// Nouns are the stems that say what it describes.
	Nouns []string
	Verb  string
	// Direction is set if it is named like a request or a response.
	Direction fact.Direction
	// IsOptions marks the parameters of a function, which may hold more than is sent.
	IsOptions bool
	// IsState marks a lifecycle.
	IsState bool
}

// ParseTypeName takes a name apart.
func ParseTypeName(name string) TypeName {
	var t TypeName
	words := stems(name)
	hasNoun := slices.ContainsFunc(words, func(word string) bool {
		_, isVerb := verbs[word]
		return !isVerb && !slices.Contains(neutralWords, word)
	})
	for i, word := range words {
		verb, isVerb := verbs[word]
		isVerb = isVerb && (hasNoun || word != "list" && word != "post") // as in CreatePostRequest
		t.IsState = slices.Contains(stateWords, word)
		switch {
		case isVerb:
			t.Verb += verb
		case word == "respons" && slices.ContainsFunc(words[i+1:], namesSide): // as in ResponseNewParams
			t.Nouns = append(t.Nouns, word)
		case slices.Contains(requestWords, word):
			t.Direction = fact.InRequests
		case slices.Contains(responseWords, word):
			t.Direction = fact.InResponses
		case slices.Contains(optionWords, word):
			t.IsOptions = true
		case !slices.Contains(neutralWords, word):
			t.Nouns = append(t.Nouns, word)
		}
	}
	return t
}

func namesSide(word string) bool {
	return word == "respons" || slices.Contains(requestWords, word) || slices.Contains(optionWords, word)
}

// Key is shared by CreateSandboxRequest, SandboxCreateParams and NewSandbox.
func (t TypeName) Key() string {
	return strings.TrimSpace(strings.Join(slices.Sorted(slices.Values(t.Nouns)), " ") + " " + t.Verb)
}

// EndsWith reports whether the name describes the same thing as the other, as mySandbox does SandboxView.
func (t TypeName) EndsWith(other TypeName) bool {
	return len(other.Nouns) > 0 && slices.Equal(t.Nouns[max(0, len(t.Nouns)-len(other.Nouns)):], other.Nouns)
}

// NounOf is the stem by which text names a resource.
func NounOf(resource string) string {
	if words := stems(resource); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

// IsOutcome reports whether a status says how a request went, and not what state a resource is in.
func IsOutcome(value string) bool {
	return slices.Contains([]string{"success", "fail", "error", "ok", "fulfilled"}, value)
}
