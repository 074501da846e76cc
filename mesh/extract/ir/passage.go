package ir

// PassageForm says what part of a document a Passage is.
type PassageForm uint8

// The forms.
const (
	Paragraph PassageForm = iota
	Heading
	// Item is the paragraph that opens a list item.
	Item
	Row
	Fence
)

// Extent is a part of a passage's text, by its offsets.
type Extent struct{ Start, End int }

// Passage is one block of a document's text, with what it stands under.
type Passage struct {
	Form PassageForm
	// Source is its text as it is written, markup included.
	Source *Source
	// Codes are its code spans, less their backticks.
	Codes []Extent
	// Cells and Columns are a row's cells, and the plain titles of those.
	Cells   []Extent
	Columns []string
	// Level is a heading's, and Language a fence's.
	Level    int
	Language string
	// Under is the heading of its section. Lead is the heading or paragraph that its list, table or fence follows.
	Under, Lead *Passage
	// Parent is the item that an item's list follows and is nested in.
	Parent *Passage
	// Group is shared by the rows of one table, and by the items of one list.
	Group int
	// Past marks what the document says was removed, is planned, or does not work.
	Past bool
}

// Text returns a part of the passage.
func (p *Passage) Text(part Extent) string { return p.Source.String()[part.Start:part.End] }
