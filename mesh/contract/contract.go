package contract

import (
	"reflect"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// Kind is a kind of shared surface.
type Kind string

// The kinds.
const (
	CommandKind  Kind = "command"
	FlagKind     Kind = "flag"
	EndpointKind Kind = "endpoint"
	FieldKind    Kind = "field"
	ErrorKind    Kind = "error"
	StateKind    Kind = "state"
	LimitKind    Kind = "limit"
	MethodKind   Kind = "method"
	ToolKind     Kind = "tool"
	EnvKind      Kind = "env"
	// FileKind is no shared surface. It stands for the faults that a file has by itself.
	FileKind Kind = "file"
)

// ID identifies a surface: a command by its path, a flag by its command and
// name, an endpoint by its Key, and a Symbol by its owner, package, type and name.
type ID struct {
	Kind    Kind
	Program string
	Command string
	Name    string

	Owner, Package, Type string
}

// Program is a CLI that one repo owns.
type Program struct {
	Owner string
	Names []string // what it is run by; the first identifies it
	CLI   *CLI     // nil if its declarations could not be read
}

// Contract is all declarations of a mesh.
type Contract struct {
	Programs []*Program
	API      *API // nil if none could be read
	// APIOwner is the repo that declares the API, or would.
	APIOwner string
	Symbols

	indexes lazy.Table // by their type
}

// Index builds an index of the contract once for all repos. Neither may be changed afterwards.
func Index[T any](c *Contract, build func(*Contract) T) T {
	return lazy.Get(&c.indexes, reflect.TypeFor[T](), func() T { return build(c) })
}

// Program returns the program that is run by the name, or nil.
func (c *Contract) Program(name string) *Program {
	for _, program := range c.Programs {
		if slices.Contains(program.Names, name) {
			return program
		}
	}
	return nil
}

// CommandID identifies a command of the program.
func (p *Program) CommandID(path string) ID {
	return ID{Kind: CommandKind, Program: p.Names[0], Command: path}
}

// FlagID identifies a flag that a command of the program declares.
func (p *Program) FlagID(path, name string) ID {
	return ID{Kind: FlagKind, Program: p.Names[0], Command: path, Name: name}
}

// ID identifies the endpoint.
func (e Endpoint) ID() ID { return ID{Kind: EndpointKind, Name: e.Key()} }
