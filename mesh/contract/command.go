package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Parser names the library whose rules a CLI reads its arguments by.
type Parser string

// The parsers. With none given, flags are accepted anywhere after their command.
const (
	Cobra     Parser = "cobra"
	UrfaveV1  Parser = "urfave-v1"
	UrfaveV2  Parser = "urfave-v2"
	UrfaveV3  Parser = "urfave-v3"
	GoFlag    Parser = "flag"
	Commander Parser = "commander"
	Click     Parser = "click" // and typer, which is built on it
	Argparse  Parser = "argparse"
)

// ofScripts reports whether the parser is one that counts dashes, bundles short flags, and gives a flag its optional value from the next word.
func (p Parser) ofScripts() bool { return p == Commander || p == Click || p == Argparse }

// spell gives a flag its dashes. Where they count, those that are written stay: -name is not --name.
func (p Parser) spell(name string) string {
	if p.ofScripts() && strings.HasPrefix(name, "-") {
		return name
	}
	return Dashed(name)
}

// Gap names a list of a declaration that may lack entries. Nothing is reported as unknown within a gap.
type Gap string

// The gaps.
const (
	MoreCommands       Gap = "commands"
	MoreFlags          Gap = "flags"
	MoreInheritedFlags Gap = "inherited-flags"
)

// Command is a subcommand. Its Path leaves out the program.
type Command struct {
	Path       string   `json:"path"`
	Aliases    []string `json:"aliases"`
	Usage      string   `json:"usage,omitempty"`
	Hidden     bool     `json:"hidden,omitempty"`
	Deprecated string   `json:"deprecated,omitempty"`
	Flags      []Flag   `json:"flags"`
	Args       []Arg    `json:"args,omitempty"`
	Parsing
	IgnoresExtraArgs bool       `json:"ignores_extra_args,omitempty"`
	LateFlags        *LateFlags `json:"late_flags,omitempty"`
	Bundling         bool       `json:"short_option_bundling,omitempty"`
	Incomplete       []Gap      `json:"incomplete,omitempty"`
	Place            fact.Place `json:"-"`
}

// Parsing is how a command, or the program itself, reads its words.
type Parsing struct {
	ExactArgs      bool   `json:"exact_args,omitempty"`
	ArgsFromHelp   bool   `json:"args_from_help,omitempty"`    // so nothing may enforce Required
	AfterDashes    string `json:"after_dashes,omitempty"`      // the Arg that takes another program's words
	DefaultCommand string `json:"default_command,omitempty"`   // gets the words that name no other
	Abbreviates    bool   `json:"abbreviated_flags,omitempty"` // the start of a long flag will do, if it is unique
	// SuppliesFlags says that a required flag, here or below, may get its value elsewhere, as from a file or a prompt.
	SuppliesFlags bool `json:"supplies_flags,omitempty"`
}

// Flag is an option. Its names carry their dashes.
type Flag struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
	// Type is bool, count, string, int, float, duration or list. Without one it is not known whether a value follows.
	Type       string     `json:"type,omitempty"`
	Default    string     `json:"default,omitempty"`
	Usage      string     `json:"usage,omitempty"`
	Env        []string   `json:"env,omitempty"`
	Enum       []string   `json:"enum,omitempty"`
	ItemEnum   []string   `json:"item_enum,omitempty"`
	IgnoreCase bool       `json:"ignore_case,omitempty"`
	Range      []string   `json:"range,omitempty"` // the least and the greatest number or duration
	Format     string     `json:"format,omitempty"`
	NoSplit    bool       `json:"no_split,omitempty"`
	Optional   bool       `json:"optional_value,omitempty"` // in Go's parsers, only after =
	Values     int        `json:"values,omitempty"`         // how many words follow, if more than one
	Variadic   bool       `json:"variadic,omitempty"`       // takes every word up to the next flag
	Required   bool       `json:"required,omitempty"`
	Confirms   bool       `json:"needed_without_terminal,omitempty"` // it answers a prompt
	Inherited  bool       `json:"inherited,omitempty"`               // subcommands accept it too
	Hidden     bool       `json:"hidden,omitempty"`
	Deprecated string     `json:"deprecated,omitempty"`
	Place      fact.Place `json:"-"`
}

// Arg is a positional argument.
type Arg struct {
	Name     string   `json:"name"`
	Required bool     `json:"required,omitempty"`
	Variadic bool     `json:"variadic,omitempty"`
	Format   string   `json:"format,omitempty"`
	Enum     []string `json:"enum,omitempty"`
}

// LateFlags says what a command that stops parsing at its first positional does with flags after it.
type LateFlags struct {
	Honoured []string `json:"honoured,omitempty"`
	Others   string   `json:"others"` // Dropped, Positional or Rejected
}

// What becomes of a late flag that is not honoured.
const (
	Dropped    = "dropped"
	Positional = "positional"
	Rejected   = "rejected"
)

// Names returns the flag's name and its aliases.
func (f *Flag) Names() []string { return append([]string{f.Name}, f.Aliases...) }

// Has reports whether the flag goes by that name, however many dashes it is written with.
func (f *Flag) Has(name string) bool {
	bare := strings.TrimLeft(name, "-")
	return strings.TrimLeft(f.Name, "-") == bare ||
		slices.ContainsFunc(f.Aliases, func(alias string) bool { return strings.TrimLeft(alias, "-") == bare })
}

// Dashed spells a flag's name as manuals do.
func Dashed(name string) string {
	if name = strings.TrimLeft(name, "-"); len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// Name is the last word of the command's path.
func (c *Command) Name() string { return c.Path[strings.LastIndexByte(c.Path, ' ')+1:] }

// ParentPath is the path of the group that holds the command.
func (c *Command) ParentPath() string { return c.Path[:max(0, strings.LastIndexByte(c.Path, ' '))] }

// Flag returns the command's own flag of that name, or nil.
func (c *Command) Flag(name string) *Flag {
	for i := range c.Flags {
		if c.Flags[i].Has(name) {
			return &c.Flags[i]
		}
	}
	return nil
}

// Lacks reports whether the command's declaration has the gap.
func (c *Command) Lacks(gap Gap) bool { return slices.Contains(c.Incomplete, gap) }

// parsers are those that a surface file may name.
var parsers = []Parser{Cobra, UrfaveV1, UrfaveV2, UrfaveV3, GoFlag, Commander, Click, Argparse}

// Doubt gives the program and each command a gap. A command with none of its own is not taken to lack any.
func (s *Surface) Doubt(gap Gap) {
	add := func(gaps *[]Gap, path string) {
		isGroup := slices.ContainsFunc(s.Commands, func(c Command) bool { return c.ParentPath() == path })
		if !slices.Contains(*gaps, gap) && (gap != MoreCommands || isGroup || path == "") {
			*gaps = append(slices.Clip(*gaps), gap)
		}
	}
	add(&s.Incomplete, "")
	for i := range s.Commands {
		add(&s.Commands[i].Incomplete, s.Commands[i].Path)
	}
}
