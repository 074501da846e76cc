// Package contract holds what repos declare, and matches uses against it.
package contract

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Version is the format of surface files that this release writes.
const Version = 1

// Parser names the library whose rules a CLI reads its arguments by.
type Parser string

// The parsers. With none given, flags are accepted anywhere after their command.
const (
	Cobra    Parser = "cobra"
	UrfaveV1 Parser = "urfave-v1"
	UrfaveV2 Parser = "urfave-v2"
	UrfaveV3 Parser = "urfave-v3"
	GoFlag   Parser = "flag"
)

// Gap names a list of a declaration that may lack entries. Nothing is reported as unknown within a gap.
type Gap string

// The gaps.
const (
	MoreCommands       Gap = "commands"
	MoreFlags          Gap = "flags"
	MoreInheritedFlags Gap = "inherited-flags"
)

// Surface is what one repo declares. It is also the format of a surface file.
type Surface struct {
	Version int    `json:"version"`
	Program string `json:"program,omitempty"`
	Parser  Parser `json:"parser,omitempty"`
	// Traverses says that cobra lets each group read its own flags on the way to a command.
	Traverses   bool      `json:"traverse_children,omitempty"`
	GlobalFlags []Flag    `json:"global_flags,omitempty"`
	Args        []Arg     `json:"args,omitempty"`
	Incomplete  []Gap     `json:"incomplete,omitempty"`
	Commands    []Command `json:"commands,omitempty"`

	Hosts     []string   `json:"hosts,omitempty"`
	Endpoints []Endpoint `json:"endpoints,omitempty"`
	// OpenPaths are prefixes under which there may be more endpoints.
	OpenPaths []string `json:"open_paths,omitempty"`
	Fields    []Field  `json:"fields,omitempty"`
}

// Command is a subcommand. Its Path leaves out the program.
type Command struct {
	Path             string     `json:"path"`
	Aliases          []string   `json:"aliases"`
	Usage            string     `json:"usage,omitempty"`
	Hidden           bool       `json:"hidden,omitempty"`
	Deprecated       string     `json:"deprecated,omitempty"`
	Flags            []Flag     `json:"flags"`
	Args             []Arg      `json:"args,omitempty"`
	ExactArgs        bool       `json:"exact_args,omitempty"`
	IgnoresExtraArgs bool       `json:"ignores_extra_args,omitempty"`
	ArgsFromHelp     bool       `json:"args_from_help,omitempty"` // so nothing may enforce Required
	AfterDashes      string     `json:"after_dashes,omitempty"`   // the Arg that takes another program's words
	LateFlags        *LateFlags `json:"late_flags,omitempty"`
	Bundling         bool       `json:"short_option_bundling,omitempty"`
	Incomplete       []Gap      `json:"incomplete,omitempty"`
	Place            fact.Place `json:"-"`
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
	Optional   bool       `json:"optional_value,omitempty"` // takes a value only after =
	Required   bool       `json:"required,omitempty"`
	Confirms   bool       `json:"needed_without_terminal,omitempty"` // it answers a prompt
	Inherited  bool       `json:"inherited,omitempty"`               // subcommands accept it too
	Hidden     bool       `json:"hidden,omitempty"`
	Deprecated string     `json:"deprecated,omitempty"`
	Place      fact.Place `json:"-"`
}

// Arg is a positional argument.
type Arg struct {
	Name     string `json:"name"`
	Required bool   `json:"required,omitempty"`
	Variadic bool   `json:"variadic,omitempty"`
	Format   string `json:"format,omitempty"`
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

// AnyMethod is the method of an endpoint that answers all of them.
const AnyMethod = "ANY"

// Endpoint is an HTTP route. Its parameters are written {name}.
type Endpoint struct {
	Method     string       `json:"method"`
	Path       string       `json:"path"`
	Deprecated bool         `json:"deprecated,omitempty"`
	Internal   bool         `json:"-"`
	Owner      string       `json:"-"`
	Handler    string       `json:"-"` // tells a moved route from a new one
	Also       []fact.Place `json:"-"` // where else it is declared
	Place      fact.Place   `json:"-"`
}

func (e Endpoint) String() string { return e.Method + " " + e.Path }

// Field is a member of a wire type.
type Field struct {
	Type     string     `json:"type"`
	Name     string     `json:"name"`
	Resource string     `json:"resource,omitempty"` // set where the type's name does not tell
	Endpoint string     `json:"-"`                  // the Key of an endpoint that carries it
	Place    fact.Place `json:"-"`
}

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

// HasCLI reports whether the surface describes a program.
func (s *Surface) HasCLI() bool { return len(s.Commands) > 0 || len(s.GlobalFlags) > 0 }

// Distrust marks every declaration as possibly lacking entries.
func (s *Surface) Distrust() {
	gaps := []Gap{MoreCommands, MoreFlags}
	s.Incomplete = gaps
	for i := range s.Commands {
		s.Commands[i].Incomplete = gaps
	}
}
