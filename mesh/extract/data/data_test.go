package data_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

func TestAliasBombIsReadOnce(t *testing.T) {
	for _, level := range []string{"l%d: &l%[1]d [*l%d, *l%[2]d, *l%[2]d]\n", "l%d: &l%[1]d {a: *l%d, b: *l%[2]d, <<: *l%[2]d}\n"} {
		text := "l0: &l0 {run: acme box ls}\nloop: &loop [*loop]\n"
		for i := 1; i < 60; i++ {
			text += fmt.Sprintf(level, i, i-1)
		}
		if found := data.ParseYAML([]byte(text)).Commands(); len(found) != 1 || found[0].Source.String() != "acme box ls" {
			t.Errorf("got %d commands, want the one", len(found))
		}
	}
}

func TestSyntaxErrorHasItsLine(t *testing.T) {
	for format, file := range map[string]*data.File{
		"JSON": data.ParseJSON([]byte("{\n\"a\": 1,\n\"b\" 2}")),
		"YAML": data.ParseYAML([]byte("a: 1\nb: 2\nc: d: e\n")),
		"TOML": data.ParseTOML([]byte("a = 1\nb = 2\nc = = 3\n")),
	} {
		if file.Problem == nil || file.Problem.Place.Line != 3 {
			t.Errorf("%s: got %+v, want a problem on line 3", format, file.Problem)
		}
	}
}

// A damaged file gives a problem or commands, and a flag in those keeps its line.
func TestDamagedFilesKeepTheirLines(t *testing.T) {
	pieces := []string{"\n", " ", "  ", "\t", `"`, "'", "[", "]", "{", "}", "{{", ",", ":", "#", "\\", "|", "&a ", "*a", "- ", "=", ".", "é", "\xff", "\u2028", "\r"}
	random := rand.New(rand.NewPCG(1, 2))
	for sample, parse := range map[string]func([]byte) *data.File{
		"{\"run\": \"acme ls --flag\",\n\"command\": [\"acme\",\n\"--flag\"]}":                  data.ParseJSON,
		"run: |\n  acme ls\n  acme --flag\ncmd: acme\n  --flag\nargv:\n- acme\n- --flag\n":      data.ParseYAML,
		"[a]\nrun = '''\nacme ls\nacme --flag'''\ncmd = [\"acme\",\n\"--flag\"]\nb = {c = 1}\n": data.ParseTOML,
	} {
		found := 0
		for range 3000 {
			text := sample
			for range random.IntN(3) {
				at := random.IntN(len(text))
				text = text[:at] + pieces[random.IntN(len(pieces))] + text[at+random.IntN(2):]
			}
			lines := strings.Split(text, "\n")
			for _, snippet := range parse([]byte(text)).Commands() {
				at := strings.Index(snippet.Source.String(), "--flag")
				// YAML also counts these as line breaks.
				if at < 0 || strings.ContainsAny(text, "\r\u2028") {
					continue
				}
				line := snippet.Source.At(at).Line
				if found++; line < 1 || line > len(lines) || !strings.Contains(lines[line-1], "-flag") {
					t.Fatalf("the flag is not on line %d of %q", line, text)
				}
			}
		}
		if found == 0 {
			t.Errorf("no flag was found in any variant of %q", sample)
		}
	}
}
