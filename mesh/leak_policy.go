package mesh

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// boundary is what the private repos keep from the public ones.
type boundary struct {
	terms, repos []string
	private      *leakguard.Private
}

// learnBoundary reads the private repos. One that cannot be read is noted, as a gap unless mayLack accepts it.
func (c *check) learnBoundary(ctx context.Context, isWary bool, mayLack func(*member) bool) (*boundary, error) {
	private := slices.DeleteFunc(slices.Clone(c.members), func(m *member) bool { return m.Visibility == config.Public })
	if err := c.load(ctx, private); err != nil {
		return nil, err
	}
	b := &boundary{terms: slices.Clone(c.config.Leakguard.Terms)}
	var product []string
	for _, m := range c.members {
		slugs := m.slugs(ctx)
		if product = slices.Concat(product, slugs, m.Program); m.Visibility != config.Public {
			b.repos = append(b.repos, slugs...)
		}
		if m.declared != nil && m.declared.surface != nil {
			for _, host := range m.declared.surface.Hosts {
				labels := strings.Split(host, ".")
				product = append(product, labels[max(0, len(labels)-2)])
			}
		}
	}
	b.private = leakguard.NewPrivate(product...)
	b.private.IsWary = isWary
	var courses []course
	for _, m := range private {
		rules, err := m.privateRules()
		if err != nil {
			return nil, usageErrorf("%s: %w", m.Name, err)
		}
		b.terms = append(b.terms, rules.Terms...)
		own := m.teach(b.private, rules.Internal)
		if m.tree == nil {
			c.noteUnguarded(m, mayLack(m))
			continue
		}
		courses = append(courses, own)
		if rest, err := m.rest(ctx); err != nil {
			c.gap(m, "could not be read in full", m.Name+" could not be read in full: "+err.Error())
		} else if rest.tree != nil {
			defer rest.tree.Close()
			courses = append(courses, rest)
		}
	}
	if len(courses) > 0 {
		key := memo.Digest("lessons", product, private[0].Path)
		learn(b.private, courses, c.Mesh.private, string(key[:]))
	}
	b.terms = report.Distinct(b.terms)
	return b, nil
}

func (c *check) noteUnguarded(m *member, mayLack bool) {
	said := m.Name + " could not be read, so these detectors did not run for it: the terms in its " + config.PrivateFile + ", learned names and copied passages"
	if mayLack {
		c.report.Notes = append(c.report.Notes, said)
	} else {
		c.gap(m, strings.TrimPrefix(said, m.Name+" "), said+" ("+cmp.Or(m.unread, errors.New("it has no path or url")).Error()+")")
	}
}

// slugs lists the member's names on a forge, as owner/name, or else its name alone.
func (m *member) slugs(ctx context.Context) (slugs []string) {
	urls := []string{source.Redact(m.URL)}
	// The private folder of a public repo has no remote of its own.
	if source.CheckFolder(m.Path) == nil && (m.Root == "" || len(m.mesh.rowsOf(m)) == 0) {
		remotes, _ := source.Remotes(ctx, m.Path)
		urls = append(urls, remotes...)
	}
	for _, address := range urls {
		parts := strings.FieldsFunc(strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git"), func(r rune) bool { return r == '/' || r == ':' })
		if isLocal := !strings.Contains(address, ":") || strings.HasPrefix(address, "file:"); len(parts) > 2 && !isLocal {
			slugs = append(slugs, strings.Join(parts[len(parts)-2:], "/"))
		}
	}
	// A repo that was renamed is still linked by the name that the mesh knows it by.
	for _, slug := range slugs {
		slugs = append(slugs, path.Dir(slug)+"/"+m.Name)
	}
	if len(slugs) == 0 {
		return []string{m.Name}
	}
	return report.Distinct(slugs)
}

// guardOf makes the guard of a public member.
func (c *check) guardOf(m *member, b *boundary) *leakguard.Guard {
	policy := leakguard.Policy{Terms: b.terms, Allow: c.config.Leakguard.Allow, Repos: b.repos, Private: b.private, Wording: map[string]string{}}
	policy.IgnoreAllowComments = c.options.Gate != nil || b.private.IsWary
	for _, row := range c.rowsOf(m) {
		for _, rule := range row.Wording {
			policy.Wording[rule.Word] = rule.Use
		}
	}
	return leakguard.New(policy)
}
