// Package leaks applies a leak guard to what a repo would publish: all of it, a range of commits, or the index.
package leaks

import (
	"cmp"
	"context"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Unscanned is the rule of a file whose content cannot be looked at.
const Unscanned leakguard.Rule = "unscanned-file"

// Leak is a match, and where it is.
type Leak struct {
	leakguard.Match
	// File is a path, or in brackets a commit message or the branch's name.
	File string
	// Blotted is File with whatever is private in it hidden.
	Blotted string
	// Commit is set if the leak is only in the history.
	Commit string
	// Before counts the same matches that the file had before the change.
	Before int
	// IsPublished marks the message of a commit that the remote's default branch has.
	IsPublished bool
}

// Result is what a scan found.
type Result struct {
	Leaks []Leak
	// Files and Commits count what was scanned. Binaries lists the binary files, of which only the strings were.
	Files, Commits int
	Binaries       []string
}

// Scanner scans one repo.
type Scanner struct {
	Guard   *leakguard.Guard
	History *source.History
	// Skips reports whether a file is not this repo's to publish.
	Skips func(file string) bool
	// IsPart says that the files are the public part of a private repo, whose messages and branches are not published.
	IsPart bool
	Result
}

// Whole scans every file and every commit message, and each commit that is not on the default branch.
func (s *Scanner) Whole(ctx context.Context) error {
	h := s.History
	files, err := h.Newest(ctx)
	if s.step(files); err != nil || h.Head == "" {
		return err
	}
	s.branch(ctx)
	tip, isRemote := h.DefaultBranch(ctx)
	since := h.Head
	if tip != "" {
		if since, _, err = h.MergeBase(ctx, tip); err != nil {
			since = h.Head
		}
	}
	older, err := h.Messages(ctx, "", since)
	for _, step := range older {
		s.message(step, isRemote && tip != "")
	}
	return cmp.Or(err, s.commits(ctx, since, true))
}

// Since scans what has been added since a commit, commit by commit, and then in the work tree.
func (s *Scanner) Since(ctx context.Context, base string) error {
	if s.branch(ctx); s.History.HasWorkTree {
		step, err := s.History.Uncommitted(ctx)
		if s.step(step); err != nil {
			return err
		}
	}
	return s.commits(ctx, base, false)
}

// Staged scans what a commit would add.
func (s *Scanner) Staged(ctx context.Context, isHooksRepo bool) error {
	step, err := s.History.Staged(ctx, isHooksRepo)
	s.branch(ctx)
	s.step(step)
	return err
}

// Message scans the message of a commit that is being made.
func (s *Scanner) Message(text string) {
	// git drops these parts, and the diff below the scissors shows what is taken out too.
	text, _, _ = strings.Cut(text, "# ------------------------ >8 ------------------------")
	if strings.Contains(text, "# Please enter the commit message") {
		text = comment().ReplaceAllString(text, "")
	}
	s.message(source.Step{Message: text}, false)
}

var comment = lazy.Regexp(`(?m)^#.*`)

func (s *Scanner) message(step source.Step, isPublished bool) {
	if s.Commits++; s.IsPart {
		return
	}
	where := "(commit message)"
	if step.Commit != "" {
		where = "(message of " + step.Commit[:7] + ")"
	}
	for _, m := range s.Guard.Scan("", []byte(step.Message)) {
		if !isPublished || m.Rule != leakguard.Wording {
			s.Leaks = append(s.Leaks, Leak{Match: m, File: where, Blotted: where, IsPublished: isPublished})
		}
	}
}

func (s *Scanner) branch(ctx context.Context) {
	if !s.History.HasWorkTree || s.IsPart {
		return
	}
	matches, _ := s.Guard.ScanName(s.History.Branch(ctx))
	for _, m := range matches {
		s.Leaks = append(s.Leaks, Leak{Match: m, File: "(branch name)", Blotted: "(branch name)"})
	}
}
