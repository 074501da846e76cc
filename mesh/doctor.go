package mesh

import (
	"context"
	"fmt"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/report"
)

// Health is what meshcheck can make of one repo.
type Health struct {
	Repo       string `json:"repo"`
	Role       string `json:"role"`
	Visibility string `json:"visibility"`
	Readable   bool   `json:"readable"`
	Optional   bool   `json:"optional,omitempty"`
	Commit     string `json:"commit,omitempty"`
	Date       string `json:"date,omitempty"`
	// Found sums up its files and declarations.
	Found    string   `json:"found,omitempty"`
	Problems []string `json:"problems,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}

// Doctor opens every repo and reads its declarations.
func (m *Mesh) Doctor(ctx context.Context) ([]Health, error) {
	if err := m.load(ctx, m.members); err != nil {
		return nil, err
	}
	c := m.newCheck()
	var all []Health
	for _, member := range m.members {
		health := Health{Repo: member.Name, Role: string(member.Role), Visibility: string(member.Visibility), Optional: member.Optional}
		c.report.Gaps, c.report.Notes = nil, nil
		c.pinsOf(ctx, member)
		c.noteReadability(member)
		health.Readable, health.Problems, health.Notes = member.unreadable() == nil, c.report.Gaps, c.report.Notes
		if !m.hides(member.Name) {
			health.Commit, health.Date = member.commit()
			health.Found = member.summary()
		}
		all = append(all, health)
	}
	return all, nil
}

func (m *member) summary() string {
	var parts []string
	if m.tree != nil {
		parts = append(parts, report.Plural(len(m.tree.Files()), "file"))
	}
	var symbols []string
	for _, kind := range m.ownedKinds() {
		if count := len(m.symbols.surface.Symbols(kind)); count > 0 {
			symbols = append(symbols, report.Plural(count, strings.TrimSuffix(kind.Noun(), "s")))
		}
	}
	if m.declared == nil || m.declared.surface == nil {
		return strings.Join(append(parts, symbols...), ", ")
	}
	surface := m.declared.surface
	if surface.HasCLI() && (m.ownsCLI() || m.Contract != "") {
		flags, incomplete := len(surface.GlobalFlags), min(1, len(surface.Incomplete))
		for _, command := range surface.Commands {
			flags, incomplete = flags+len(command.Flags), incomplete+min(1, len(command.Incomplete))
		}
		part := fmt.Sprintf("%s with %s and %s", m.programNames()[0], report.Plural(len(surface.Commands), "command"), report.Plural(flags, "flag"))
		if incomplete > 0 {
			part += fmt.Sprintf(" (%d known only in part)", incomplete)
		}
		parts = append(parts, part)
	}
	if len(surface.Endpoints) > 0 {
		parts = append(parts, report.Plural(len(surface.Endpoints), "endpoint"))
	}
	parts = append(parts, symbols...)
	if m.declared.file != "" {
		parts = append(parts, "from "+m.declared.file)
	}
	return strings.Join(parts, ", ")
}
