package actions

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestAnnotate(t *testing.T) {
	var out strings.Builder
	long := Annotation{Level: "error", Title: "t", Message: "x" + strings.Repeat("é", maxMessage)}
	all := append(slices.Repeat([]Annotation{long}, 12), Annotation{Level: "warning", File: "a,b:c\n", Title: "5%", Message: "%0A\r\n::x ##[y]"})
	if err := Annotate(&out, all); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if len(lines) != maxAnnotations+1 || !utf8.ValidString(lines[0]) || len(lines[0]) > len("::error title=t::")+maxMessage {
		t.Fatalf("%d lines, the first of %d bytes", len(lines), len(lines[0]))
	}
	if want := "::warning file=a%2Cb%3Ac%0A,line=1,title=5%25::%250A%0D%0A::x ## [y]"; lines[maxAnnotations] != want {
		t.Errorf("got %s, want %s", lines[maxAnnotations], want)
	}
}

func TestInert(t *testing.T) {
	for text, want := range map[string]string{
		"a::b\n  ::error::x": "a::b\n  > ::error::x",
		"\u00a0\u200b::x":    "\u00a0\u200b> ::x",
		"a\r::x":             "a ::x",
		"see ###[group]":     "see ### [group]",
	} {
		if got := Inert(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

func TestAnOutputCannotSetAnother(t *testing.T) {
	file := filepath.Join(t.TempDir(), "output")
	t.Setenv("GITHUB_OUTPUT", file)
	if err := SetOutput("sarif", "a\nresult=pass"); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file)
	if ends := regexp.MustCompile(`^sarif<<(\w+)\na\nresult=pass\n(\w+)\n$`).FindStringSubmatch(string(text)); ends == nil || ends[1] != ends[2] {
		t.Errorf("the file holds %q", text)
	}
}
