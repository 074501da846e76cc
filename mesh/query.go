package mesh

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// symbolKind is the kind of a name that was asked for as any kind, and is none.
const symbolKind contract.Kind = "symbol"

// Query names surfaces. With Flags, Commands narrow those and are not asked about themselves.
type Query struct {
	Flags, Commands, Endpoints, Symbols []string
	// Named holds the names of each of contract.NamedKinds.
	Named map[contract.Kind][]string
}

// IsEmpty reports whether the query names nothing.
func (q Query) IsEmpty() bool {
	return len(q.names()) == 0
}

func (q Query) names() []string {
	return slices.Concat(q.Flags, q.Commands, q.Endpoints, q.Symbols, slices.Concat(slices.Collect(maps.Values(q.Named))...))
}

// kinds lists the named kinds that the query may be about.
func (q Query) kinds() []contract.Kind {
	return slices.DeleteFunc(slices.Clone(contract.NamedKinds), func(kind contract.Kind) bool { return len(q.Named[kind])+len(q.Symbols) == 0 })
}

// question is one name of a query, and the surfaces that it may mean.
type question struct {
	kind     contract.Kind
	name     string
	subjects []*subject
}

// Query draws the matrix of each named surface.
func (m *Mesh) Query(ctx context.Context, q Query) (*report.Report, error) {
	m.kinds = q.kinds()
	m.skipRouters = !slices.ContainsFunc(m.kinds, contract.Kind.IsOfWire) && !slices.ContainsFunc(slices.Concat(q.Endpoints, q.Symbols, slices.Concat(m.config.Same...)), func(name string) bool { return strings.Contains(name, "/") })
	m.isIdle = func(row *member) bool { return !m.needsSurface(q, row) }
	return m.recall(ctx, func() (*report.Report, error) { return finished(m.checkQuery(ctx, q)) }, "query", q)
}

func (m *Mesh) checkQuery(ctx context.Context, q Query) (*check, error) {
	if err := q.validate(); err != nil {
		return nil, err
	}
	if err := m.load(ctx, m.members); err != nil {
		return nil, err
	}
	c := m.newCheck()
	questions := c.questions(q)
	var subjects []*subject
	for _, question := range questions {
		subjects = append(subjects, question.subjects...)
	}
	c.survey(ctx, subjects)
	for _, question := range questions {
		found := false
		for _, s := range question.subjects {
			found = c.draw(s) || found
		}
		if !found {
			c.subjects = slices.DeleteFunc(c.subjects, func(s *subject) bool { return slices.Contains(question.subjects, s) })
			c.notFound(question)
		}
	}
	return c, nil
}

func (q Query) validate() error {
	for _, name := range q.names() {
		if strings.Trim(name, "-.$() ") == "" {
			return usageErrorf("%q names no surface; write, say, --flag --egress or --command \"sandbox edit\"", name)
		}
	}
	for _, endpoint := range q.Endpoints {
		if _, ok := parseEndpoint(endpoint); !ok {
			return usageErrorf("--endpoint %q: write a method and a path, such as \"POST /v1/things/:id\", or a path alone for all its methods", endpoint)
		}
	}
	return nil
}

func parseEndpoint(text string) (contract.Endpoint, bool) {
	words := strings.Fields(text)
	if len(words) == 1 {
		words = []string{contract.AnyMethod, words[0]}
	}
	if len(words) != 2 || !strings.Contains(words[1], "/") {
		return contract.Endpoint{}, false
	}
	_, path := contract.SplitURL(words[1])
	endpoint := contract.Endpoint{Method: strings.ToUpper(words[0]), Path: contract.SpellPath(path)}
	return endpoint, contract.IsMethod(endpoint.Method) || endpoint.Method == contract.AnyMethod
}

func (c *check) questions(q Query) []question {
	var questions []question
	ask := func(kind contract.Kind, name string, subjects ...*subject) {
		if !slices.ContainsFunc(questions, func(q question) bool { return q.kind == kind && q.name == name }) {
			questions = append(questions, question{kind, name, subjects})
		}
	}
	var within, programs []string
	for _, name := range q.Commands {
		s := c.commandSubject(name)
		// A command that narrows flags has a matrix only if it does not exist.
		if len(q.Flags) == 0 || (len(s.targets) == 0 && c.isDeclared(contract.CommandKind) && !c.options.Public) {
			ask(contract.CommandKind, s.typed, s)
		}
		within, programs = append(within, s.Name), append(programs, s.programs...)
		for _, t := range s.targets {
			within = append(within, t.command.Path)
		}
	}
	for _, name := range q.Flags {
		s := c.flagSubject(name, within, programs)
		ask(contract.FlagKind, s.Name, s)
	}
	for _, name := range q.Endpoints {
		endpoint, _ := parseEndpoint(name)
		ask(contract.EndpointKind, strings.TrimPrefix(endpoint.String(), contract.AnyMethod+" "), c.endpointSubjects(endpoint)...)
	}
	for _, kind := range contract.NamedKinds {
		for _, name := range q.Named[kind] {
			ask(kind, name, c.namedSubject(kind, name))
		}
	}
	for _, name := range q.Symbols {
		ask(symbolKind, name, c.symbolSubjects(name)...)
	}
	return questions
}

func queried(kind contract.Kind, name string) *subject {
	return &subject{Surface: report.Surface{Kind: kind, Name: name, Change: change.Queried}, typed: name}
}

func (c *check) flagSubject(name string, within, programs []string) *subject {
	name, _, _ = strings.Cut(strings.TrimSpace(name), "=")
	s := queried(contract.FlagKind, contract.Dashed(name))
	s.within, s.programs = within, programs
	for _, program := range c.programsOf(s) {
		for _, command := range program.CLI.Declaring(name) {
			flag := command.Flag(name)
			if len(within) == 0 || slices.ContainsFunc(within, func(path string) bool {
				return contract.Within(command.Path, path) || (flag.Inherited && contract.Within(path, command.Path))
			}) {
				s.add(c.contract, program.FlagID(command.Path, flag.Name))
			}
		}
	}
	return s
}

func (c *check) commandSubject(name string) *subject {
	words := strings.Fields(name)
	var programs []string
	if program := c.contract.Program(words[0]); program != nil && len(words) > 1 {
		words, programs = words[1:], program.Names
	}
	s := queried(contract.CommandKind, strings.Join(words, " "))
	s.programs = programs
	for _, program := range c.programsOf(s) {
		command, rest := program.CLI.Descend(program.CLI.Root, words)
		if len(rest) == 0 {
			s.add(c.contract, program.CommandID(command.Path))
			continue
		}
		s.add(c.contract, program.CommandID(strings.TrimSpace(command.Path+" "+rest[0])))
		for _, command := range program.CLI.Commands() {
			if strings.HasSuffix(command.Path, " "+s.typed) {
				s.add(c.contract, program.CommandID(command.Path))
			}
		}
	}
	if len(s.targets) == 1 {
		s.Name = s.targets[0].command.Path
	}
	return s
}

func (c *check) endpointSubjects(asked contract.Endpoint) []*subject {
	var declared []*contract.Endpoint
	if c.contract.API != nil {
		match := c.contract.API.Match(asked.Method, asked.Path)
		if match.Endpoint != nil {
			declared = append(declared, match.Endpoint)
		} else if asked.Method == contract.AnyMethod {
			declared = match.Others
		}
	}
	if len(declared) == 0 {
		declared = []*contract.Endpoint{&asked}
	}
	var subjects []*subject
	for _, endpoint := range declared {
		s := queried(contract.EndpointKind, strings.TrimPrefix(endpoint.String(), contract.AnyMethod+" "))
		s.typed = ""
		s.ask(*endpoint)
		s.add(c.contract, endpoint.ID())
		subjects = append(subjects, s)
	}
	return subjects
}

func (c *check) symbolSubjects(name string) []*subject {
	if endpoint, ok := parseEndpoint(name); ok {
		return c.endpointSubjects(endpoint)
	}
	if strings.HasPrefix(name, "-") {
		return []*subject{c.flagSubject(name, nil, nil)}
	}
	if strings.Contains(name, " ") {
		return []*subject{c.commandSubject(name)}
	}
	subjects := []*subject{c.commandSubject(name), c.flagSubject(strings.Join(contract.Words(name), "-"), nil, nil)}
	for _, kind := range c.kinds {
		s := c.namedSubject(kind, name)
		s.isGuess, subjects = true, append(subjects, s)
	}
	return subjects
}

func (c *check) readablePrograms() []*contract.Program {
	return slices.DeleteFunc(slices.Clone(c.contract.Programs), func(p *contract.Program) bool { return p.CLI == nil })
}

func (c *check) programsOf(s *subject) []*contract.Program {
	return slices.DeleteFunc(c.readablePrograms(), func(p *contract.Program) bool { return !s.covers(p) })
}
