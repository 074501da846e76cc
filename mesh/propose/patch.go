package propose

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// File is one file that a proposal changes, in its own bytes. Before is nil if it is new, and After if it is deleted.
type File struct {
	Path          string
	Before, After []byte
	// Executable is for a new file. Any other keeps its mode.
	Executable bool
}

// CheckPath refuses a path that leaves the repo or enters .git, in any spelling that a file system takes for it.
func CheckPath(path string) error {
	if !fs.ValidPath(strings.ToValidUTF8(strings.ReplaceAll(path, `\`, "/"), "?")) || path == "." || strings.Contains(path, "\x00") {
		return fmt.Errorf("the path %q leaves the repo", path)
	}
	if !utf8.ValidString(path) || strings.Contains(path, `\`) {
		return fmt.Errorf("the path %q has a backslash or is not UTF-8; rename the file, or list it under `exclude`", path)
	}
	for part := range strings.SplitSeq(strings.ToLower(path), "/") {
		part, _, _ = strings.Cut(strings.Map(dropIgnorable, part), ":")
		if part = strings.TrimRight(part, ". "); part == ".git" || part == "git~1" {
			return fmt.Errorf("the path %q enters .git", path)
		}
	}
	return nil
}

// dropIgnorable drops the characters that HFS+ ignores in a name.
func dropIgnorable(r rune) rune {
	if (r >= 0x200c && r <= 0x200f) || (r >= 0x202a && r <= 0x202e) || (r >= 0x206a && r <= 0x206f) || r == 0xfeff {
		return -1
	}
	return r
}

// Diff is the file's part of a patch, with so many lines of context.
func (f *File) Diff(context int) string {
	diff := gitdiff.File{OldName: f.Path, NewName: f.Path}
	switch {
	case f.Before == nil && f.Executable:
		diff = gitdiff.File{NewName: f.Path, IsNew: true, NewMode: 0o100755}
	case f.Before == nil:
		diff = gitdiff.File{NewName: f.Path, IsNew: true, NewMode: 0o100644}
	case f.After == nil:
		diff = gitdiff.File{OldName: f.Path, IsDelete: true, OldMode: 0o100644}
	}
	charset := charsetOf(f.Before)
	before := charset.decode(f.Before)
	// udiff's own headers miscount a side that has no lines. Its edits always fit.
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, charset.decode(f.After)), context)
	var grown int64
	for _, hunk := range unified.Hunks {
		fragment := &gitdiff.TextFragment{}
		for _, line := range hunk.Lines {
			op := map[udiff.OpKind]gitdiff.LineOp{udiff.Delete: gitdiff.OpDelete, udiff.Insert: gitdiff.OpAdd, udiff.Equal: gitdiff.OpContext}[line.Kind]
			if fragment.Lines = append(fragment.Lines, gitdiff.Line{Op: op, Line: line.Content}); op != gitdiff.OpAdd {
				fragment.OldLines++
			}
			if op != gitdiff.OpDelete {
				fragment.NewLines++
			}
		}
		above := int64(hunk.FromLine) - 1
		fragment.OldPosition, fragment.NewPosition = above+min(1, fragment.OldLines), above+grown+min(1, fragment.NewLines)
		diff.TextFragments, grown = append(diff.TextFragments, fragment), grown+fragment.NewLines-fragment.OldLines
	}
	return diff.String()
}

// IsPatchable reports whether Diff can say what happens to the file.
func (f *File) IsPatchable() bool {
	charset := charsetOf(f.Before)
	text := charset.decode(f.After)
	again, _ := charset.encode(text)
	return bytes.Equal(again, f.After) && utf8.ValidString(text) && !strings.Contains(charset.decode(f.Before)+text, "\x00")
}

// Files applies the patch. For each path, once it has passed CheckPath, read returns the bytes of
// the regular file at the base, fs.ErrNotExist if nothing is there, or another error.
func (p *Proposal) Files(read func(path string) ([]byte, error)) ([]File, error) {
	diffs, _, err := gitdiff.Parse(strings.NewReader(p.Patch))
	if err != nil {
		return nil, fmt.Errorf("the patch cannot be read: %w", err)
	}
	var files []File
	for _, diff := range diffs {
		file, err := applyDiff(diff, read)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(files, func(other File) bool { return other.Path == file.Path }) {
			return nil, fmt.Errorf("the patch has %s twice", file.Path)
		}
		files = append(files, file)
	}
	return files, nil
}

func applyDiff(diff *gitdiff.File, read func(string) ([]byte, error)) (File, error) {
	file := File{Path: diff.NewName, Executable: diff.IsNew && diff.NewMode&0o100 != 0}
	if diff.IsDelete {
		file.Path = diff.OldName
	}
	if err := CheckPath(file.Path); err != nil {
		return file, err
	}
	isPlain := diff.NewMode == 0 || (diff.IsNew && diff.NewMode&^0o777 == 0o100000)
	if diff.IsBinary || !isPlain || (!diff.IsNew && diff.OldName != file.Path) {
		return file, fmt.Errorf("the patch does more to %s than change its text", file.Path)
	}
	before, err := read(file.Path)
	switch {
	case diff.IsNew && err == nil:
		return file, fmt.Errorf("the patch adds %s, which is there already", file.Path)
	case err == nil:
		file.Before = append([]byte{}, before...)
	case !diff.IsNew || !errors.Is(err, fs.ErrNotExist):
		return file, fmt.Errorf("%s: %w", file.Path, err)
	}
	charset := charsetOf(before)
	for _, fragment := range diff.TextFragments {
		if fragment.OldLines == 0 && len(before) > 0 { // git names the line above an insertion, and gitdiff takes it for the one below
			fragment.OldPosition++
		}
	}
	var after bytes.Buffer
	if err := gitdiff.Apply(&after, strings.NewReader(charset.decode(before)), diff); err != nil {
		return file, fmt.Errorf("the patch does not fit %s: %w", file.Path, err)
	}
	if !diff.IsDelete {
		file.After, err = charset.encode(after.String())
	}
	return file, err
}
