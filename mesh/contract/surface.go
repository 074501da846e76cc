// Package contract holds what repos declare, and matches uses against it.
package contract

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Version is the format of surface files that this release writes.
const Version = 1

// Surface is what one repo declares. It is also the format of a surface file.
type Surface struct {
	Version int    `json:"version"`
	Program string `json:"program,omitempty"`
	Parser  Parser `json:"parser,omitempty"`
	// Traverses says that cobra lets each group read its own flags on the way to a command.
	Traverses   bool   `json:"traverse_children,omitempty"`
	GlobalFlags []Flag `json:"global_flags,omitempty"`
	Args        []Arg  `json:"args,omitempty"`
	Incomplete  []Gap  `json:"incomplete,omitempty"`
	Parsing
	// Unplaced are flags and commands that the source knows, but not as any one command's.
	Unplaced []string  `json:"unplaced,omitempty"`
	Commands []Command `json:"commands,omitempty"`

	Hosts     []string   `json:"hosts,omitempty"`
	Endpoints []Endpoint `json:"endpoints,omitempty"`
	// OpenPaths are prefixes under which there may be more endpoints.
	OpenPaths []string `json:"open_paths,omitempty"`

	Fields  []Field  `json:"fields,omitempty"`
	Errors  []Error  `json:"errors,omitempty"`
	States  []State  `json:"states,omitempty"`
	Limits  []Limit  `json:"limits,omitempty"`
	Methods []Method `json:"methods,omitempty"`
	Tools   []Tool   `json:"tools,omitempty"`
	Env     []Env    `json:"env,omitempty"`
	// Partial lists where there may be more of these.
	Partial []Partial `json:"partial,omitempty"`
}

// AnyMethod is the method of an endpoint that answers all of them.
const AnyMethod = "ANY"

// Endpoint is an HTTP route. Its parameters are written {name}.
type Endpoint struct {
	Method     string       `json:"method"`
	Path       string       `json:"path"`
	Deprecated bool         `json:"deprecated,omitempty"`
	Internal   bool         `json:"-"`
	Owner      string       `json:"-"`
	Usage      string       `json:"-"`
	Handler    string       `json:"-"` // tells a moved route from a new one
	Also       []fact.Place `json:"-"` // where else it is declared
	Place      fact.Place   `json:"-"`
}

func (e Endpoint) String() string { return e.Method + " " + e.Path }

// RequiresFlags reports whether any flag is required.
func (s *Surface) RequiresFlags() bool {
	isRequired := func(flag Flag) bool { return flag.Required }
	return slices.ContainsFunc(s.GlobalFlags, isRequired) ||
		slices.ContainsFunc(s.Commands, func(command Command) bool { return slices.ContainsFunc(command.Flags, isRequired) })
}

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
