package mesh

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/change"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// check is one run over the mesh.
type check struct {
	*Mesh
	contract *contract.Contract
	// before is the contract at the base of the change, and changes what its owner did to it.
	before  *contract.Contract
	changes map[contract.ID]ownChange
	asked   []contract.Endpoint
	surveys map[*member]*survey
	report  *report.Report
	checked int // uses, in hidden repos too
}

type ownChange struct {
	change.Change
	origin string
}

func (m *Mesh) newCheck() *check {
	c := &check{Mesh: m, contract: contractOf(m.members), changes: map[contract.ID]ownChange{}, surveys: map[*member]*survey{}, report: report.New()}
	c.report.Notes = slices.Clone(m.config.Warnings)
	return c
}

// isDeclared reports whether the declarations of a kind could all be read.
func (c *check) isDeclared(kind contract.Kind) bool {
	if kind == contract.EndpointKind {
		return c.contract.API != nil
	}
	return len(c.readablePrograms()) == len(c.contract.Programs)
}

// scope says what to look for in each repo for the sake of the subjects.
func (c *check) scope(subjects []*subject) extract.Scope {
	scope := extract.Scope{}
	scope.Resources = map[string]bool{}
	for _, s := range subjects {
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
	slices.Sort(scope.Words)
	scope.Words = slices.Compact(scope.Words)
	return scope
}

func (c *check) addPrograms(scope *extract.Scope) {
	if scope.Commands != nil {
		return
	}
	scope.Commands = map[string]string{}
	for _, version := range []*contract.Contract{c.contract, c.before} {
		if version == nil {
			continue
		}
		for _, program := range version.Programs {
			scope.Programs = append(scope.Programs, program.Names...)
			if program.CLI == nil {
				continue
			}
			for _, command := range program.CLI.Children(program.CLI.Root) {
				for _, name := range append([]string{command.Name()}, command.Aliases...) {
					scope.Commands[name] = program.Names[0]
				}
			}
		}
	}
	slices.Sort(scope.Programs)
	scope.Programs = slices.Compact(scope.Programs)
}

// survey finds and judges, in every repo at once, the uses that bear on the subjects.
func (c *check) survey(ctx context.Context, subjects []*subject) {
	all := slices.Clone(subjects)
	for _, s := range subjects {
		c.findCounterparts(s)
		all = append(all, s.counterparts...)
		if s.asked != nil {
			c.asked = append(c.asked, *s.asked)
		}
	}
	c.surveyRepos(ctx, c.members, c.scope(all))
}

// wholeScope takes in every command and endpoint, and requests to a versioned path that is not declared.
func (c *check) wholeScope() extract.Scope {
	scope := extract.Scope{}
	c.addPrograms(&scope)
	if c.contract.APIOwner != "" {
		scope.Resources = map[string]bool{"api": true, "v1": true, "v2": true, "v3": true}
	}
	if c.contract.API != nil {
		for _, resource := range c.contract.API.Resources() {
			scope.Resources[resource] = resource != ""
		}
	}
	return scope
}

func (c *check) surveyRepos(ctx context.Context, members []*member, scope extract.Scope) {
	for _, m := range members {
		c.surveys[m] = &survey{pins: c.pinsOf(ctx, m)}
	}
	each(members, func(m *member) {
		if m.tree == nil {
			return
		}
		own := scope
		if m.Role != config.ControlPlane && m.Role != config.SDK {
			own.Fields = nil
		}
		c.surveys[m].uses = m.uses(own)
		c.judge(c.surveys[m])
	})
}

func (m *member) uses(scope extract.Scope) fact.Uses {
	scope.ServesAPI = m.Role == config.ControlPlane
	return m.repo.Uses(scope)
}

// findCounterparts applies the config's `same` groups.
func (c *check) findCounterparts(s *subject) {
	for _, group := range c.config.Same {
		at := slices.IndexFunc(group, func(name string) bool { return sameName(name, s.Name) })
		for i, name := range group {
			if at >= 0 && i != at {
				s.aliases, s.counterparts = append(s.aliases, name), append(s.counterparts, c.symbolSubjects(name)...)
			}
		}
	}
}

// sameName reports whether a name from the config is that of a surface.
func sameName(written, name string) bool {
	a, isEndpoint := parseEndpoint(written)
	if b, ok := parseEndpoint(name); isEndpoint && ok {
		return (a.Method == b.Method || a.Method == contract.AnyMethod) && contract.ParseRoute(a.Path).String() == contract.ParseRoute(b.Path).String()
	}
	return contract.Fold(written) == contract.Fold(name)
}

// finish adds the coverage, and puts everything in a stable order.
func (c *check) finish() *report.Report {
	r := c.report
	for _, m := range c.members {
		if m.tree != nil && c.surveys[m] != nil {
			c.cover(m)
		}
	}
	position := func(repo string) int { return slices.Index(c.members, c.member(repo)) }
	slices.SortStableFunc(r.Findings, func(a, b report.Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), position(a.Repo)-position(b.Repo), strings.Compare(a.File, b.File), a.Line-b.Line,
			strings.Compare(a.Message, b.Message))
	})
	r.Findings, r.Gaps, r.Notes = slices.Compact(r.Findings), distinct(r.Gaps), distinct(r.Notes)
	return r
}

func (c *check) cover(m *member) {
	coverage := report.Coverage{Repo: m.Name, Files: len(m.tree.Files())}
	for _, use := range c.surveys[m].judged {
		switch {
		case use.Passing || use.Verdict == usage.Incidental:
		case use.Verdict != usage.Unverified:
			coverage.Checked++
		default:
			if coverage.Unverified++; c.options.ListUnverified && !c.hides(m.Name) {
				entry := report.Unverified{Repo: m.Name, File: use.Place.File, Line: use.Place.Line, Reason: use.Why}
				if use.ID.Kind != contract.CommandKind {
					entry.Subject = use.Written
				}
				if c.hides(c.ownerOf(&use.Ref)) {
					entry.Reason = "it cannot be matched with a declaration"
				}
				c.report.Unverified = append(c.report.Unverified, entry)
			}
		}
	}
	if c.checked += coverage.Checked; !c.hides(m.Name) {
		c.report.Coverage, c.report.Folders[m.Name] = append(c.report.Coverage, coverage), m.folder()
	}
}

// ownerOf names the repo whose declarations a use is judged by.
func (c *check) ownerOf(ref *usage.Ref) string {
	if ref.Program != nil {
		return ref.Program.Owner
	}
	if c.contract.API != nil {
		for _, endpoint := range c.contract.API.Endpoints {
			if c.hides(endpoint.Owner) {
				return endpoint.Owner
			}
		}
	}
	return c.contract.APIOwner
}

func distinct(lines []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		repeated := seen[line]
		seen[line] = true
		return repeated
	})
}
