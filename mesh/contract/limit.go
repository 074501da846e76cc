package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/amount"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// InCode is the Package of a limit that code declares. It may hold on when its name is gone, as a constant that is inlined does.
const InCode = "."

// Limit is the maximum, minimum and default of a field, a parameter or a flag, or one of them in a constant.
// The Type of a flag's is its command.
type Limit struct {
	Named
	// Each is a number, an amount such as 30m or 64 KiB, or for Default any text.
	Max     string `json:"max,omitempty"`
	Min     string `json:"min,omitempty"`
	Default string `json:"default,omitempty"`
	// Unit is that of a bare number, such as seconds, MiB, characters or items.
	Unit string `json:"unit,omitempty"`
	// Constant says that the words of its name tell what it limits.
	Constant bool `json:"constant,omitempty"`
}

// Kind implements Symbol.
func (*Limit) Kind() Kind { return LimitKind }

// Traits implements Symbol.
func (l *Limit) Traits() [][2]string {
	return [][2]string{{"max", l.Max}, {"min", l.Min}, {"default", l.Default}}
}

// IsOfFlag reports whether a flag has the limit.
func (l *Limit) IsOfFlag() bool { return strings.HasPrefix(l.Name, "-") }

// GoesBy reports whether a query may mean the limit: by its name or, for a constant such as maxPageSize, by page_size.
func (l *Limit) GoesBy(name string) bool {
	bounds, asked := BoundsIn(name)
	own, subject := BoundsIn(l.Name)
	return Fold(name) == Fold(l.Name) || l.Constant && len(asked) > 0 && slices.Equal(asked, subject) && (bounds == 0 || bounds&own != 0)
}

// Value returns one of the limit's bounds, or "".
func (l *Limit) Value(bound fact.Bounds) string {
	return map[fact.Bounds]string{fact.Maximum: l.Max, fact.Minimum: l.Min, fact.Default: l.Default}[bound]
}

// Set is the reverse of Value.
func (l *Limit) Set(bound fact.Bounds, value string) {
	*map[fact.Bounds]*string{fact.Maximum: &l.Max, fact.Minimum: &l.Min, fact.Default: &l.Default}[bound] = value
}

var (
	boundWords = map[string]fact.Bounds{
		"max": fact.Maximum, "maximum": fact.Maximum, "min": fact.Minimum, "minimum": fact.Minimum, "default": fact.Default,
	}
	measureWords = []string{"len", "length", "size", "count", "num", "number", "per", "of", "in", "allowed"}
)

// BoundsIn reads the name of a constant. subject is its words less those for bounds, measures and units, if that leaves any.
func BoundsIn(name string) (bounds fact.Bounds, subject []string) {
	words := Words(name)
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return boundWords[word] != 0 })
	for _, word := range words {
		bounds |= boundWords[word]
	}
	switch {
	case bounds == 0 && (slices.Contains(words, "timeout") || slices.Contains(words, "ttl")):
		bounds = fact.Maximum | fact.Default
	case bounds == 0 && (slices.Contains(words, "limit") || slices.Contains(words, "cap")):
		bounds, rest = fact.Maximum, slices.DeleteFunc(rest, func(word string) bool { return len(words) > 1 && (word == "limit" || word == "cap") })
	}
	subject = slices.DeleteFunc(slices.Clone(rest), func(word string) bool {
		return slices.Contains(measureWords, word) || amount.UnitNamed(word).Of != amount.Unknown
	})
	if len(subject) == 0 {
		return bounds, rest
	}
	return bounds, subject
}

var timeWords = strings.Fields("timeout ttl interval duration delay age wait after period lifetime expiry expiration expires retention grace time window")

// IsAboutTime reports whether a name is that of a span of time.
func IsAboutTime(name string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(timeWords, word) })
}

// Stem is the start that a word shares with its plural and its short form, as env does with environment.
func Stem(word string) string { return word[:min(len(word), 3)] }
