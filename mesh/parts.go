package mesh

import (
	"slices"

	"github.com/meshcheck/meshcheck/mesh/report"
)

// Names lists the repos in the config's order.
func (m *Mesh) Names() (names []string) {
	for _, repo := range m.config.Repos {
		names = append(names, repo.Name)
	}
	return names
}

func namesOf(members []*member) []string {
	names := []string{}
	for _, member := range members {
		names = append(names, member.Name)
	}
	return names
}

// Shares lists the repos by which the audit or the leak guard can be split.
func (m *Mesh) Shares(check string) []string {
	if check == report.LeaksCheck {
		rows, _ := m.leakTargets(LeakCheck{}) // with none, there is no share
		return namesOf(rows)
	}
	// Every part reads a repo that is only a surface file.
	return namesOf(slices.DeleteFunc(slices.Clone(m.members), func(row *member) bool { return row.Path+row.URL == "" && row.declares() }))
}

// conclude finishes the audit or the leak guard. Where repos were named, the report is a part.
func (c *check) conclude(check string, named []string) *report.Report {
	r := c.finish()
	part := r.Conclude(check, c.tally)
	if len(named) == 0 {
		return r
	}
	part.Of, part.Repos = c.Shares(check), c.Names()
	part.Covers = slices.DeleteFunc(slices.Clone(part.Of), func(share string) bool {
		return !slices.ContainsFunc(named, func(name string) bool {
			return name == share || (check == report.LeaksCheck && c.member(name).sharesCheckout(c.member(share)))
		})
	})
	r.Part = part
	return r
}

// Commits returns the commit of each repo that has been read.
func (m *Mesh) Commits() map[string]string {
	commits := map[string]string{}
	for _, row := range m.members {
		if row.tree != nil {
			commits[row.Name] = row.tree.Commit
		}
	}
	return commits
}
