package mesh

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// subject is a surface whose matrix is to be drawn.
type subject struct {
	report.Surface
	// targets are its declarations: one flag name may have several.
	targets []target
	// ids are those of the targets, and of what is not or no longer declared.
	ids []contract.ID
	// within limits a flag to these commands and groups.
	within []string
	// holder limits a symbol to the types and packages of that name.
	holder string
	// isGuess marks a kind that a name was not asked for as, and is only tried.
	isGuess bool
	// programs limits it to the programs of these names.
	programs []string
	// asked holds the one endpoint that counts as the product's even if nothing declares it.
	asked *contract.API
	// counterparts are the surfaces that the config says are the same thing, and aliases their names.
	counterparts []*subject
	aliases      []string
	// typed is how a query spelled a command or flag, which may be by an alias.
	typed string
	// retired is a flag's name that the change leaves on no command.
	retired string
	// byClient marks a change in what a repo uses, as opposed to what it declares.
	byClient bool
}

// target is one declaration.
type target struct {
	id    contract.ID
	owner string
	// qualified says that the mesh has several programs, so a title must name its own.
	qualified bool
	places    []fact.Place
	program   *contract.Program
	command   *contract.Command
	flag      *contract.Flag
	endpoint  *contract.Endpoint
	symbol    contract.Symbol
}

// add makes the subject cover a surface, whether the contract declares it or not.
func (s *subject) add(c *contract.Contract, id contract.ID) {
	if slices.Contains(s.ids, id) {
		return
	}
	s.ids = append(s.ids, id)
	t := target{id: id, program: c.Program(id.Program), qualified: len(c.Programs) > 1}
	switch {
	case id.Kind.IsNamed():
		if t.symbol = c.Symbol(id); t.symbol == nil {
			return
		}
		t.owner, t.places = id.Owner, []fact.Place{t.symbol.Base().Place}
	case id.Kind == contract.EndpointKind && c.API != nil:
		if t.endpoint = c.API.Find(id.Name); t.endpoint == nil {
			return
		}
		t.owner, t.places = t.endpoint.Owner, append([]fact.Place{t.endpoint.Place}, t.endpoint.Also...)
	case t.program == nil || t.program.CLI == nil || t.program.CLI.Command(id.Command) == nil:
		return
	default:
		t.owner, t.command = t.program.Owner, t.program.CLI.Command(id.Command)
		t.places = []fact.Place{t.command.Place}
		if id.Kind == contract.FlagKind {
			if t.flag = t.command.Flag(id.Name); t.flag == nil {
				return
			}
			t.places = []fact.Place{t.flag.Place}
		}
	}
	s.targets = append(s.targets, t)
}

func (s *subject) ask(endpoint contract.Endpoint) {
	s.asked = contract.NewAPI(&contract.Surface{Endpoints: []contract.Endpoint{endpoint}})
}

func (s *subject) covers(program *contract.Program) bool {
	return len(s.programs) == 0 || slices.Contains(s.programs, program.Names[0])
}

// concerns reports whether a use bears on the subject.
func (s *subject) concerns(ref *usage.Ref) bool {
	if ref.ID.Kind != s.Kind || (ref.Program != nil && !s.covers(ref.Program)) {
		return false
	}
	isPlaced := ref.At != nil
	switch {
	case s.Kind.IsNamed():
		return s.concernsSymbol(ref)
	case s.Kind == contract.FlagKind && isPlaced && len(s.within) > 0 &&
		!slices.ContainsFunc(s.within, func(group string) bool { return contract.Within(ref.At.Path, group) }):
		return false
	case slices.Contains(s.ids, ref.ID):
		return true
	case ref.Verdict == usage.Valid && !isHiddenFromHelp(ref):
		return false
	case s.Kind == contract.FlagKind:
		return contract.Dashed(ref.Written) == s.Name || contract.Dashed(ref.Written) == s.Previous
	case s.Kind == contract.CommandKind:
		// With no declarations, a call is only a row of words.
		return s.Change == change.Queried && (ref.Program.CLI == nil || len(s.targets) == 0) &&
			strings.Contains(" "+ref.ID.Command+" ", " "+s.Name+" ") && ref.Written != ""
	}
	method, path, _ := strings.Cut(ref.Written, " ")
	if method == contract.AnyMethod {
		method = ""
	}
	return s.asked != nil && s.asked.Match(method, path).Endpoint != nil
}

// words are the spellings by which text mentions the subject.
func (s *subject) words() []string {
	var words []string
	for _, name := range []string{s.Name, s.Previous} {
		if s.Kind == contract.EndpointKind && name != "" {
			segments := contract.ParseRoute(name[strings.IndexByte(name, ' ')+1:]).Segments
			segments = slices.DeleteFunc(segments, func(segment string) bool { return strings.ContainsAny(segment, "{*") })
			name = ""
			if len(segments) > 0 {
				name = "/" + segments[len(segments)-1]
			}
		}
		if name != "" && (s.Kind == contract.FieldKind || s.Kind == contract.MethodKind) {
			words = append(words, contract.Spellings(name)...)
		} else if name != "" {
			words = append(words, name)
		}
	}
	return words
}

// title names a target among the subject's others.
func (t *target) title() string {
	if t.endpoint != nil {
		return t.endpoint.String()
	}
	if t.symbol != nil {
		return cmp.Or(holderOf(t.symbol.Base()), t.owner)
	}
	if t.qualified {
		return strings.TrimSpace(t.id.Program + " " + t.command.Path)
	}
	return t.program.CLI.Title(t.command)
}

// resource is what a target acts on: an endpoint's first segment, or the innermost group of a command.
func (t *target) resource() string {
	if t.endpoint != nil {
		return contract.ParseRoute(t.endpoint.Path).Resource()
	}
	if t.symbol != nil {
		return t.symbol.Base().Resource
	}
	if parent := t.program.CLI.Parent(t.command); parent != nil && parent.Path != "" && len(t.program.CLI.Children(t.command)) == 0 {
		return parent.Name()
	}
	return t.command.Name()
}

// isRelated reports whether a valid use shows that its repo works with what the target belongs to.
func (t *target) isRelated(ref *usage.Ref) bool {
	if t.endpoint != nil {
		return ref.Endpoint != nil && contract.ParseRoute(ref.Endpoint.Path).Resource() == t.resource()
	}
	switch {
	case t.symbol != nil:
		return worksWith(ref, t.symbol.Base())
	case ref.Command == nil || ref.ID.Program != t.id.Program || ref.Trust > fact.Loose || ref.Passing:
		return false
	case t.flag == nil:
		return t.command.ParentPath() != "" && contract.Within(ref.Command.Path, t.command.ParentPath())
	case t.flag.Inherited || t.command.Path == "":
		return contract.Within(ref.Command.Path, t.command.Path)
	}
	return ref.Command.Path == t.command.Path
}

// isAnnounced reports whether the target is meant to be taken up.
func (t *target) isAnnounced() bool {
	if t.endpoint != nil {
		return !t.endpoint.Deprecated && !t.endpoint.Internal
	}
	if t.symbol != nil {
		return !t.symbol.Base().Hidden && !t.symbol.Base().Deprecated
	}
	for command := t.command; command != nil; command = t.program.CLI.Parent(command) {
		if command.Hidden || command.Deprecated != "" {
			return false
		}
	}
	return t.flag == nil || (!t.flag.Hidden && t.flag.Deprecated == "")
}
