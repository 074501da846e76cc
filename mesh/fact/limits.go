package fact

import "github.com/meshcheck/meshcheck/mesh/amount"

// Limits is what a repo says of limits and defaults.
type Limits struct {
	Figures []Figure
}

// Bounds is a set of the things that a figure may be.
type Bounds uint8

// The bounds.
const (
	Default Bounds = 1 << iota
	Maximum
	Minimum
)

// AllBounds lists each bound.
var AllBounds = []Bounds{Default, Maximum, Minimum}

func (b Bounds) String() string {
	return map[Bounds]string{Default: "default", Maximum: "maximum", Minimum: "minimum"}[b]
}

// Figure is a value that is said to be a maximum, a minimum or a default.
type Figure struct {
	Text   string
	Place  Place
	As     As
	Bounds Bounds
	// Amount is nil for a default that is no number. Counts is the noun after it, as in "20 disks".
	Amount *amount.Amount
	Counts string
	// Names are the identifiers that it is said of, Words those of its clause, and Context those of the headings above it.
	Names, Words, Context []string
	// Holder is the type that a copy of the API's description gives it to.
	Holder *string
	// Options are the flags that its row or its sentence names.
	Options []Option
	// IsInEntry says that it stands in the row, the list item or the description that defines the first of Names.
	IsInEntry bool
	// IsOwnDefault says that it is plainly the default of the option that its row defines.
	IsOwnDefault bool
	// IsConstant says that it is the value of a constant, whose name is the one of Names.
	IsConstant bool
}
