package propose

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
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
	if !fs.ValidPath(path) || path == "." || strings.ContainsAny(path, "\\\x00") {
		return fmt.Errorf("the path %q leaves the repo", path)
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
	from, to := quotePath("a/"+f.Path), quotePath("b/"+f.Path)
	header := "diff --git " + from + " " + to + "\n"
	switch {
	case f.Before == nil && f.Executable:
		header, from = header+"new file mode 100755\n", "/dev/null"
	case f.Before == nil:
		header, from = header+"new file mode 100644\n", "/dev/null"
	case f.After == nil:
		header, to = header+"deleted file mode 100644\n", "/dev/null"
	}
	charset := charsetOf(f.Before)
	before := charset.decode(f.Before)
	hunks, _ := udiff.ToUnified(from, to, before, udiff.Lines(before, charset.decode(f.After)), context) // its own edits always fit
	return header + hunks
}

// IsPatchable reports whether Diff can say what happens to the file.
func (f *File) IsPatchable() bool {
	charset := charsetOf(f.Before)
	text := charset.decode(f.After)
	again, _ := charset.encode(text)
	return bytes.Equal(again, f.After) && utf8.ValidString(text) && !strings.Contains(charset.decode(f.Before)+text, "\x00")
}

func quotePath(path string) string {
	if strings.ContainsAny(path, "\"\t\n\r") {
		return strconv.Quote(path)
	}
	return path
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
	var after bytes.Buffer
	if err := gitdiff.Apply(&after, strings.NewReader(charset.decode(before)), diff); err != nil {
		return file, fmt.Errorf("the patch does not fit %s: %w", file.Path, err)
	}
	if !diff.IsDelete {
		file.After, err = charset.encode(after.String())
	}
	return file, err
}
