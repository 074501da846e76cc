package mesh

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// fence is the boundary as proposals meet it. The gaps in its report are what kept it from being learned in full.
type fence struct {
	*check
	boundary *boundary
	// published holds the names of each public repo that has been asked, as publishedBy writes them.
	published map[*member][]byte
	isKnown   map[string]bool
}

// GuardProposal checks all that a proposal would write: its files, patch, branch name, commit message, title and body.
// It words each hit for the audience, and fails if the guard cannot run in full.
func (m *Mesh) GuardProposal(ctx context.Context, p *propose.Proposal, files []propose.File) (hits []string, err error) {
	row := m.member(p.Repo)
	if row == nil {
		return nil, m.noSuchRepo(p.Repo)
	}
	if row.Visibility != config.Public {
		return nil, nil
	}
	f, err := m.learnFence(ctx)
	if err != nil {
		return nil, err
	}
	if len(f.report.Gaps) > 0 {
		return nil, errors.New(strings.Join(f.report.Gaps, "; "))
	}
	return describeHits(f.hits(row, f.leaksIn(ctx, row, p, files))), ctx.Err()
}

func (m *Mesh) learnFence(ctx context.Context) (*fence, error) {
	if m.fence != nil {
		return m.fence, nil
	}
	kinds := m.kinds
	m.kinds = sharedKinds()
	defer func() { m.kinds = kinds }()
	f := &fence{check: m.newCheck()}
	var err error
	// It is wary because nobody has read what a proposal takes from a description.
	if f.boundary, err = f.learnBoundary(ctx, true, func(row *member) bool {
		return row.Path+row.URL == "" && strings.HasPrefix(row.Contract, config.BuiltinPrefix) // all that there is of it is public
	}); err != nil {
		return nil, err
	}
	m.fence = f
	return f, nil
}

// leaksIn finds what a proposal would add to a public repo, or quote from it, that the guard objects to.
func (f *fence) leaksIn(ctx context.Context, row *member, p *propose.Proposal, files []propose.File) []leaks.Leak {
	guard := f.guardOf(row, f.boundary)
	var found, quoted []leaks.Leak
	add := func(where string, matches []leakguard.Match) {
		for _, m := range matches {
			found = append(found, leaks.Leak{Match: m, File: where, Blotted: where})
		}
	}
	inBranch, _ := guard.ScanName(p.Branch)
	add("(branch name)", inBranch)
	add("(commit message)", guard.Scan("", []byte(p.Message)))
	add("(pull request title)", guard.Scan("", []byte(p.Title)))
	add("(pull request body)", guard.Scan("", []byte(p.Body)))
	for _, file := range files {
		found, quoted = append(found, leaks.AddedTo(guard, file.Path, file.Before, file.After)...), append(quoted, f.quotedBy(ctx, row, p.Patch, file)...)
		if f.privateParts(row)(file.Path) {
			add("(patch)", []leakguard.Match{{Rule: leakguard.PrivateTerm, Text: file.Path, What: "a file of a private folder"}})
		}
	}
	return append(f.unexcused(ctx, row, found), quoted...)
}

// quotedBy finds the leaks that a file has already, in its name or on a line that a patch shows.
func (f *fence) quotedBy(ctx context.Context, row *member, patch string, file propose.File) []leaks.Leak {
	lines := leaks.LinesIn(file.Before)
	found := slices.DeleteFunc(leaks.AddedTo(f.guardOf(row, f.boundary), file.Path, nil, file.Before), func(leak leaks.Leak) bool {
		line, _, _ := strings.Cut(strings.ToValidUTF8(lines(leak.Line), "\x00"), "\x00")
		return leak.Rule == leakguard.Wording || !strings.Contains(patch, line)
	})
	for i := range found {
		found[i].What += " that is there already, and that the patch would quote"
	}
	return f.unexcused(ctx, row, found)
}

// scan finds the leaks in a text that is bound for a public row.
func (f *fence) scan(ctx context.Context, row *member, text string) (matches []leakguard.Match) {
	var found []leaks.Leak
	for _, m := range f.guardOf(row, f.boundary).Scan("", []byte(text)) {
		found = append(found, leaks.Leak{Match: m})
	}
	for _, leak := range f.unexcused(ctx, row, found) {
		matches = append(matches, leak.Match)
	}
	return matches
}

// unexcused drops what is already public. Nothing is, if the row cannot be read.
func (f *fence) unexcused(ctx context.Context, row *member, found []leaks.Leak) []leaks.Leak {
	if len(found) == 0 {
		return nil
	}
	history, err := source.OpenHistory(ctx, row.spec())
	if err != nil {
		return found
	}
	defer history.Close()
	g := &guarded{row: row, Scanner: leaks.Scanner{History: history, Result: leaks.Result{Leaks: found}}}
	f.dropPublic(ctx, []*guarded{g}, f.boundary)
	return g.Leaks
}

// hits words the leaks that no waiver accepts. Each is an error, since wording blocks a proposal too.
func (c *check) hits(row *member, found []leaks.Leak) []report.Finding {
	scratch := &check{Mesh: c.Mesh, surveys: map[*member]*survey{}, report: report.New()}
	for _, row := range scratch.judgeLeaks(&guarded{row: row, Scanner: leaks.Scanner{Result: leaks.Result{Leaks: found}}}) {
		for _, use := range scratch.surveys[row].judged {
			scratch.noteFinding(row, &use, nil)
		}
	}
	findings := scratch.report.Findings
	for _, gap := range scratch.report.Gaps {
		findings = append(findings, report.Finding{Rule: string(leaks.Unscanned), Repo: row.Name, File: "(patch)", Message: gap})
	}
	for i := range findings {
		findings[i].Severity = report.Error
	}
	return findings
}

func describeHits(findings []report.Finding) (hits []string) {
	for _, finding := range findings {
		hits = append(hits, fact.Place{File: finding.File, Line: finding.Line}.String()+": "+finding.Message+" ["+finding.Rule+"]")
	}
	return report.Distinct(hits)
}
