package propose_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// An edit, made in a file however it is saved and carried through a patch, gives what saving the edited text would.
func TestEditsKeepHowAFileIsSaved(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"a", "b ", "\n", "\n", "é", "-- ", "+", "\\", "@@ "}
	text := func(most int) (parts []string) {
		for range random.IntN(most) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		return parts
	}
	for range 2000 {
		codec := []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		}[random.IntN(4)]
		lineEnd := []string{"\n", "\r\n", "\r"}[random.IntN(3)]
		save := func(text string) []byte {
			raw, _ := codec.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", lineEnd)))
			return raw
		}
		before, after := "top\n", "top\n"
		var edits []propose.Edit
		for range 1 + random.IntN(3) {
			kept, old, with := "k"+strings.Join(text(30), ""), strings.Join(text(4), ""), strings.Join(text(4), "")
			edits = append(edits, propose.Edit{Start: len(before + kept), End: len(before + kept + old), New: with})
			before, after = before+kept+old, after+kept+with
		}
		file := propose.File{Path: []string{"a.md", "a b/é.md", "say \"a\".md"}[random.IntN(3)], Before: save(before)}
		var err error
		if file.After, err = propose.Splice(file.Before, edits); err != nil || !bytes.Equal(file.After, save(after)) {
			t.Fatalf("%q with %+v: got %q, %v", file.Before, edits, file.After, err)
		}
		if before == after {
			continue
		}
		proposal := propose.Proposal{Patch: file.Diff(random.IntN(4))}
		files, err := proposal.Files(func(string) ([]byte, error) { return file.Before, nil })
		if err != nil || len(files) != 1 || files[0].Path != file.Path || !bytes.Equal(files[0].After, file.After) {
			t.Fatalf("%q with %q: got %+v, %v", file.Before, proposal.Patch, files, err)
		}
	}
}

func TestSplice(t *testing.T) {
	for _, c := range []struct {
		file, raw, old, with, want string
	}{
		{"a.md", "caf\xe9 old\n", "old", "né", "caf\xe9 n\xe9\n"},
		{"a.md", "a\nold\r\nb\n", "old", "x\ny", "a\nx\r\ny\r\nb\n"},
		{"a.go", "package a\r\n\r\ntype T struct {\r\n\tA int\r\n}\r\n", "}", "\tLong int\n}", "package a\r\n\r\ntype T struct {\r\n\tA    int\r\n\tLong int\r\n}\r\n"},
		{"a.go", "package  a\nvar old=1\n", "old", "x", "package  a\nvar x=1\n"},
	} {
		at := bytes.Index(source.Decode([]byte(c.raw)), []byte(c.old))
		edit := propose.Edit{File: c.file, Start: at, End: at + len(c.old), New: c.with}
		if got, err := propose.Splice([]byte(c.raw), []propose.Edit{edit, edit}); err != nil || string(got) != c.want {
			t.Errorf("%q: got %q, %v", c.raw, got, err)
		}
	}
	if _, err := propose.Splice([]byte("abc"), []propose.Edit{{End: 2, New: "x"}, {Start: 1, End: 3}}); !errors.Is(err, propose.ErrOverlap) {
		t.Errorf("got %v", err)
	}
}

func TestStrip(t *testing.T) {
	for text, want := range map[string]string{
		"Its size,\ne.g. small. Ask BAD.":       "Its size, e.g. small.",
		"Its size (see BAD), in MiB.":           "Its size, in MiB.",
		"Its size; BAD sets it. At most 4.":     "Its size. At most 4.",
		"BAD sets it; then it holds. Rounded.":  "Rounded.",
		"Its size.\n\nWhy we need it.":          "Its size.",
		"Its size. TODO(a): drop it. Then more": "Its size.",
		"Its size (internal: from the rack)":    "Its size",
		"BAD":                                   "",
	} {
		if got := propose.Strip(text, func(part string) bool { return strings.Contains(part, "BAD") }); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAStoredPlan(t *testing.T) {
	cache, file := t.TempDir(), filepath.Join(t.TempDir(), "plan.json")
	plan := &propose.Plan{Repos: []propose.Proposal{{Repo: "docs", Base: "abc", Patch: "open"}, {Repo: "ops", Private: true, Patch: "hidden"}}}
	if err := plan.Write(file, cache); err != nil {
		t.Fatal(err)
	}
	stored, _ := os.ReadFile(file)
	if again, err := propose.Read(file, cache); err != nil || again.Repos[1].Patch != "hidden" || again.Digest() != plan.Digest() || bytes.Contains(stored, []byte("hidden")) {
		t.Fatalf("got %+v, %v from %s", again, err, stored)
	}
	if _, err := propose.Read(file, t.TempDir()); err == nil || !strings.Contains(err.Error(), "ops is private") {
		t.Errorf("with another cache: got %v", err)
	}
	for _, c := range [][3]string{
		{"open", "other", "edited"}, {"abc", "abd", "edited"}, {`"branch"`, `"twig"`, "edited"}, {`"version": 1`, `"version": 2`, "version 2"}, {"{", "", "not a plan"},
	} {
		if err := os.WriteFile(file, bytes.Replace(stored, []byte(c[0]), []byte(c[1]), 1), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := propose.Read(file, cache); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s for %s: got %v", c[1], c[0], err)
		}
	}
}
