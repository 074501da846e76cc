package markdown_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
)

// Any text is summarised, and whatever is found in it keeps its line.
func TestRandomTextKeepsItsLines(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", " ", " ", "\t", "    ", "`", "`", "```", "\n```\n", "\n```sh\n", "\n```diff\n", "\n```make\n", "\n```docker\n", "\n```cmd\n", "~~~",
		"## ", "Options", "- ", "> ", "$ ", "|", "\n|a|b|\n|-|-|\n", "---\n", "<!--", "-->", "{/*", "<dt>", "<", ">", "[", "]", "(", ")", "{", "}", "\\", "\\\n",
		`"`, "'", "=", ":", "...", "# wrong", "unknown flag", "acme box", " --flag", " --flag", "[flags]", "GET", " /v1/boxes", "/", "RUN ", "CMD [\"", "$$", "é", "\xff", "\uE000",
	}
	random := rand.New(rand.NewPCG(1, 2))
	found := 0
	for i := range 8000 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		lines := strings.Split(text.String(), "\n")
		check := func(token string, line int) {
			if found++; line < 1 || line > len(lines) || !strings.Contains(lines[line-1], token) {
				t.Fatalf("%q is not on line %d of %q", token, line, text.String())
			}
		}
		summarize := []func([]byte) *ir.Document{markdown.Summarize, markdown.SummarizeMDX, shell.Makefile, shell.Dockerfile}[i%4]
		document := summarize([]byte(text.String()))
		for _, option := range document.Options {
			check(option.Flag.Text, option.Flag.Place.Line)
		}
		for _, request := range document.Requests {
			check("/", request.Place.Line)
		}
		for _, snippet := range document.Snippets {
			code, _ := shell.SummarizeExample(snippet.Source)
			code.Walk(func(n *ir.Node) bool {
				if n.Op == ir.Str && n.Text == "--flag" {
					check(n.Text, n.Place.Line)
				}
				return true
			})
		}
	}
	if found < 100 {
		t.Fatalf("only %d tokens were found, so the texts test too little", found)
	}
}
