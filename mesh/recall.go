package mesh

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/meshcheck/meshcheck/mesh/cache"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// answer is a report, with all that was read for it.
type answer struct {
	Versions []versionRead
	// Files holds the source.Outcome of each file outside the trees.
	Files  map[outsideFile][sha256.Size]byte
	Report *report.Report
}

// versionRead is how a member was found.
type versionRead struct {
	Repo, Ref string
	IsExtra   bool
	Unread    string
	// Whole is nil unless the check looked beyond the member's own part of its repo.
	Own, Whole *source.State
}

type outsideFile struct {
	Path  string
	Limit int64
}

// recall returns the report that check gave for the same question, if nothing that it read has changed since.
// So check must depend only on the question, on what settings lists, on the members' trees and on readOutside.
func (m *Mesh) recall(ctx context.Context, check func() (*report.Report, error), question ...any) (*report.Report, error) {
	if m.reportStore() == nil {
		return check()
	}
	name := memo.Digest("answer", m.settings(), question)
	if known, found := memo.Load[answer](m.results, name); found && m.stillGives(ctx, &known) {
		return known.Report, nil
	}
	r, err := check()
	if err == nil && ctx.Err() == nil {
		if read := m.whatWasRead(); read != nil {
			read.Report = r
			memo.Save(m.results, name, *read)
		}
	}
	return r, err
}

// reportStore is nil where no verdict may be kept. What a binary says may depend on any file.
func (m *Mesh) reportStore() *cache.Store {
	if m.options.Gate != nil || slices.ContainsFunc(m.members, (*member).hasBinary) {
		return nil
	}
	return m.results
}

// settings lists the config, the options, and how the report spells paths.
func (m *Mesh) settings() []any {
	paths := []string{m.relative(m.config.File)}
	for _, row := range m.members {
		paths = append(paths, row.folder())
		for _, file := range []string{row.Contract, row.Snapshot} {
			if file != "" {
				paths = append(paths, m.relative(file))
			}
		}
	}
	return []any{m.config, m.options.Refs, m.options.Public, m.options.ListUnverified, paths}
}

// whatWasRead returns nil if any of it may have changed during the check.
func (m *Mesh) whatWasRead() *answer {
	read := &answer{Files: map[outsideFile][sha256.Size]byte{}}
	for _, row := range slices.Concat(m.members, m.extra) {
		if !row.opened {
			continue
		}
		version, isSteady := row.asRead()
		if !isSteady {
			return nil
		}
		read.Versions = append(read.Versions, version)
	}
	for file, content := range m.outside.Range {
		read.Files[file.(outsideFile)] = source.Outcome(content.(func() ([]byte, error))())
	}
	return read
}

func (m *member) asRead() (read versionRead, isSteady bool) {
	isSteady = m.wholeErr == nil
	stateOf := func(tree *source.Tree) (state *source.State) {
		if tree != nil {
			state = tree.State()
			isSteady = isSteady && state != nil
		}
		return state
	}
	read = versionRead{m.Name, m.ref, slices.Contains(m.mesh.extra, m), fmt.Sprint(m.unread), stateOf(m.tree), stateOf(m.whole)}
	return read, isSteady
}

func (m *Mesh) stillGives(ctx context.Context, known *answer) bool {
	for file, was := range known.Files {
		if source.Outcome(m.readOutside(file.Path, file.Limit)) != was {
			return false
		}
	}
	var rows []*member
	for _, was := range known.Versions {
		row := m.member(was.Repo)
		if was.IsExtra {
			row = m.at(row, was.Ref)
		}
		rows = append(rows, row)
	}
	var differs atomic.Bool
	each(rows, func(row *member) {
		if row.open(ctx); !row.isAsRead(ctx, &known.Versions[slices.Index(rows, row)]) {
			differs.Store(true)
		}
	})
	return !differs.Load()
}

func (m *member) isAsRead(ctx context.Context, was *versionRead) bool {
	if m.tree == nil || was.Own == nil {
		return fmt.Sprint(m.unread) == was.Unread
	}
	if !m.tree.IsIn(was.Own) {
		return false
	}
	if was.Whole == nil {
		return true
	}
	whole, err := m.wholeTree(ctx)
	return err == nil && whole.IsIn(was.Whole)
}
