package mesh

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/leaks"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// dropPublic takes out the leaks that being on a public repo's default branch excuses.
func (c *check) dropPublic(ctx context.Context, all []*guarded, b *boundary) {
	var matches []leakguard.Match
	for _, g := range all {
		for _, leak := range g.Leaks {
			matches = append(matches, leak.Match)
		}
	}
	guard := leakguard.New(leakguard.Policy{Terms: b.terms, Repos: b.repos, Private: b.private})
	// The checked repos come first, as they are the most likely to hold their own names.
	var rows []*member
	for _, g := range all {
		rows = append(rows, g.row)
	}
	for _, row := range c.members {
		if row.Visibility == config.Public && row.Path+row.URL != "" && !slices.ContainsFunc(rows, row.sharesCheckout) {
			rows = append(rows, row)
		}
	}
	var searchers []leakguard.Searcher
	for _, row := range rows {
		searchers = append(searchers, func(clues leakguard.Clues, read func(string, []byte)) {
			c.onPublicBranch(ctx, row, all, func(b publicBranch) { b.read(ctx, clues, read) })
		})
	}
	isExcused := guard.ExcuseBySearch(matches, searchers...)
	for _, g := range all {
		g.Leaks = slices.DeleteFunc(g.Leaks, func(leak leaks.Leak) bool { return isExcused(leak.Match) || c.isConfigsOwn(g.row, leak) })
	}
}

// isConfigsOwn reports whether a match is the config's own setting, which gets a warning of another kind.
func (c *check) isConfigsOwn(row *member, leak leaks.Leak) bool {
	if row.Path == "" || filepath.Join(row.Path, leak.File) != c.config.File || c.config.FromRepoMap {
		return false
	}
	settings := slices.Clone(c.config.Leakguard.Terms)
	for _, repo := range c.config.Repos {
		settings = append(settings, repo.Internal...)
	}
	return leak.Rule != leakguard.Secret && slices.ContainsFunc(settings, func(setting string) bool {
		return strings.Contains(strings.ToLower(setting), strings.ToLower(leak.Text))
	})
}

// publicBranch is what a public checkout has published.
type publicBranch struct {
	*guarded
	spec      source.Spec
	isPrivate func(file string) bool
}

// onPublicBranch works on the default branch of a public row, if it has one.
func (c *check) onPublicBranch(ctx context.Context, row *member, all []*guarded, work func(publicBranch)) {
	g := &guarded{}
	if at := slices.IndexFunc(all, func(g *guarded) bool { return g.row.sharesCheckout(row) }); at >= 0 {
		g = all[at]
	} else if g.History, _ = source.OpenHistory(ctx, row.spec()); g.History != nil {
		defer g.History.Close()
	} else {
		return
	}
	h := g.History
	tip, isRemote := h.DefaultBranch(ctx)
	if tip == "" && isRemote {
		c.report.Notes = append(c.report.Notes, "the default branch of "+row.Name+"'s remote is not fetched, so nothing there counts as already public; run git fetch and git remote set-head origin --auto")
	} else if tip == "" && h.Head != "" {
		c.report.Notes = append(c.report.Notes, row.Name+" has no remote and no branch such as main, so nothing there counts as already public")
	}
	if tip == "" {
		return
	}
	// A change that has reached the default branch does not vouch for itself.
	if g.base != "" {
		if fork, _, err := h.MergeBase(ctx, tip); err == nil && !h.Holds(ctx, g.base, fork) {
			tip = g.base
		}
	}
	spec := row.spec()
	spec.Dir, spec.Ref = h.Dir(), tip
	work(publicBranch{g, spec, c.privateParts(row)})
}

// manyClues is how many cost more to look up than it does to read every file.
const manyClues = 500

// read visits the list of the files, and then each: with clues, those that they point to and those that have leaks.
// It reports whether all could be read.
func (b publicBranch) read(ctx context.Context, clues leakguard.Clues, read func(string, []byte)) bool {
	files, err := b.History.Files(ctx, b.spec.Ref)
	files.Edits = slices.DeleteFunc(files.Edits, func(file source.Edit) bool { return b.isPrivate(file.Path) })
	var names strings.Builder
	for _, file := range files.Edits {
		names.WriteString(file.Path + "\n")
	}
	read("", []byte(names.String()))
	if len(clues) > 0 && len(clues) < manyClues {
		if wanted, err := holdersOf(ctx, b.spec, clues); err == nil {
			for _, leak := range b.Leaks {
				wanted[leak.File] = true // which may spell it in a way that no clue finds
			}
			files.Edits = slices.DeleteFunc(files.Edits, func(file source.Edit) bool { return !wanted[file.Path] })
		}
	}
	isMissed := iter.Map(files.Edits, func(file *source.Edit) bool {
		content, err := b.History.Read(file.Path, file.New)
		if err == nil {
			read(file.Path, content)
		}
		return err != nil && !errors.Is(err, source.ErrTooLarge)
	})
	return err == nil && !slices.Contains(isMissed, true)
}
