package fact

// Tools is what a repo's docs and descriptions say of agent tools.
type Tools struct {
	Names  []ToolName
	Counts []Count
}

// Package is a folder of a repo that declares tools.
type Package struct{ Owner, Folder string }

// ToolName is a place that names a tool or a slash command.
type ToolName struct {
	Name, Written string
	Place         Place
	Trust         Trust
	// In lists the packages that the text may be about.
	In []Package
}

// Counted is what a Count counts.
type Counted string

// The things that are counted, as a sentence calls them.
const (
	CountsTools     Counted = "tools"
	CountsSlash     Counted = "slash commands"
	CountsCommands  Counted = "commands"
	CountsEndpoints Counted = "endpoints"
)

// Precision says how a Count is to be compared.
type Precision uint8

// The precisions.
const (
	Exactly Precision = iota
	AtLeast
	About
)

// Count is a number that a document gives for things that are declared.
type Count struct {
	Number    int
	Precision Precision
	Of        Counted
	Written   string
	Place     Place
	// In lists the packages that it may be about. For commands, Program is set instead.
	In      []Package
	Program string
	// Prefix, if it is set, starts the names that are counted.
	Prefix string
	// Hints are words and file names nearby, each of which may single out what is counted.
	Hints []string
	// Listed are the names that stand with the number. Group says that it counts those, and not the whole package.
	Listed []string
	Group  bool
	// Tentative says that it may be about something else, which it is taken to be if it is far from the truth.
	Tentative bool
}
