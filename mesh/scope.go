package mesh

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// scope says what to look for in each repo for the sake of the subjects.
func (c *check) scope(subjects []*subject) extract.Scope {
	scope := extract.Scope{}
	scope.Sieve = c.sieve(subjects)
	scope.Resources = map[string]bool{}
	for _, s := range subjects {
		if s.Kind.IsNamed() {
			c.addSymbols(&scope, s)
			continue
		}
		scope.Words = append(scope.Words, s.words()...)
		switch s.Kind {
		case contract.EndpointKind:
			for _, id := range s.ids {
				_, path, _ := strings.Cut(id.Name, " ")
				scope.Resources[contract.ParseRoute(path).Resource()] = true
			}
		case contract.FlagKind:
			scope.Fields = append(append(scope.Fields, s.Name), s.aliases...)
			fallthrough
		default:
			c.addPrograms(&scope)
		}
	}
	scope.Only = flagSpellings(subjects)
	if len(scope.Words) > 0 && scope.Commands != nil {
		scope.Paths = c.tellingPaths(subjects)
	}
	slices.Sort(scope.Words)
	scope.Words = slices.Compact(scope.Words)
	scope.Mentioned = slices.DeleteFunc(report.Distinct(scope.Mentioned), func(word string) bool { return slices.Contains(scope.Words, word) })
	if c.before != nil {
		scope.Names = nil // a change may outdate what does not spell its name, such as a count
		if slices.ContainsFunc(subjects, func(s *subject) bool { return !s.byClient }) {
			c.addKinds(&scope, contract.ToolKind)
		}
	}
	return scope
}

// addKinds makes the uses of named kinds wanted.
func (c *check) addKinds(scope *extract.Scope, kinds ...contract.Kind) {
	if scope.Declared == nil {
		scope.Declared = &extract.Declared{Symbols: map[contract.Kind][]contract.Symbol{}}
		for _, version := range slices.Concat(c.members, c.extra) {
			for _, kind := range contract.NamedKinds {
				if version.symbols != nil {
					scope.Declared.Symbols[kind] = append(scope.Declared.Symbols[kind], version.symbols.surface.Symbols(kind)...)
				}
			}
		}
	}
	scope.Kinds = slices.Compact(slices.Sorted(slices.Values(slices.Concat(scope.Kinds, kinds))))
}

func (c *check) addSymbols(scope *extract.Scope, s *subject) {
	// Only a declared limit has uses.
	if s.Kind != contract.LimitKind || s.Change != change.Queried || len(s.targets) > 0 {
		c.addKinds(scope, s.Kind)
	}
	scope.Names, scope.Mentioned = append(scope.Names, s.Name), append(scope.Mentioned, s.words()...)
	for _, t := range s.targets {
		if resource := t.symbol.Base().Resource; resource != "" && scope.Sieve == nil {
			scope.Resources[resource] = true
		}
	}
	// The change of a field or a limit may outdate a request or a command line.
	if s.Kind.IsOfWire() && s.Change != change.Queried {
		c.addPrograms(scope)
	}
}

func (c *check) addPrograms(scope *extract.Scope) {
	if scope.Commands != nil {
		return
	}
	scope.Commands = map[string]string{}
	for _, program := range c.programsOfBothSides() {
		scope.Programs = append(scope.Programs, program.Names...)
		if program.CLI == nil {
			continue
		}
		for _, command := range program.CLI.Children(program.CLI.Root) {
			for _, name := range callNames(command) {
				scope.Commands[name] = program.Names[0]
			}
		}
	}
	slices.Sort(scope.Programs)
	scope.Programs = slices.Compact(scope.Programs)
}

// tellingPaths lists the words by which a call is known without its program: the first two of a command, or a whole one that a subject is or is on.
// A flag may be given to any command, but a command is used only within its group.
func (c *check) tellingPaths(subjects []*subject) map[string]bool {
	paths, asked := map[string]bool{}, map[string]bool{}
	for _, s := range subjects {
		for _, id := range s.ids {
			first, _, _ := strings.Cut(id.Command, " ")
			asked[first] = true
		}
	}
	isAnyAsked := len(asked) == 0 || slices.ContainsFunc(subjects, func(s *subject) bool { return s.Kind != contract.CommandKind })
	for _, program := range c.programsOfBothSides() {
		if program.CLI == nil {
			continue
		}
		for _, group := range program.CLI.Children(program.CLI.Root) {
			commands := program.CLI.Children(group)
			for _, first := range callNames(group) {
				if len(commands) == 0 && asked[group.Name()] {
					paths[first] = true
				}
				for _, command := range commands {
					for _, second := range callNames(command) {
						paths[first+" "+second] = paths[first+" "+second] || isAnyAsked || asked[group.Name()]
					}
				}
			}
		}
	}
	return paths
}

func callNames(command *contract.Command) []string {
	return append([]string{command.Name()}, command.Aliases...)
}

func (c *check) programsOfBothSides() []*contract.Program {
	if c.before == nil {
		return c.contract.Programs
	}
	return slices.Concat(c.contract.Programs, c.before.Programs)
}

// wholeScope takes in every command and endpoint, and requests to a versioned path that is not declared.
func (c *check) wholeScope() extract.Scope {
	scope := extract.Scope{Target: c.wholeTarget()}
	c.addKinds(&scope, contract.NamedKinds...)
	return scope
}

func (c *check) wholeTarget() calls.Target {
	scope := extract.Scope{}
	c.addPrograms(&scope)
	starts := []string{"api", "v1", "v2", "v3"}
	if c.contract.API != nil {
		starts = c.contract.API.Starts()
	}
	scope.Resources = map[string]bool{}
	for _, segment := range starts {
		if segment != "" && c.contract.APIOwner != "" {
			scope.Resources[segment] = true
		}
	}
	return scope.Target
}

// flagSpellings lists the text by which the subjects can be used, if they are all flags that were asked about.
func flagSpellings(subjects []*subject) []string {
	var spellings []string
	for _, s := range subjects {
		if s.Kind != contract.FlagKind || s.Change != change.Queried {
			return nil
		}
		names := []string{s.Name}
		for _, t := range s.targets {
			names = append(names, t.flag.Names()...)
		}
		for _, name := range names {
			// One letter may stand anywhere in a bundle such as -it.
			spellings = append(spellings, strings.TrimLeft(name, "-"))
		}
	}
	return spellings
}
