package markdown

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// Whatever tags and HTML are dropped or respelled, the words that remain keep their lines.
func TestTemplatesKeepLines(t *testing.T) {
	pieces := []string{
		"\n", "\n", " ", " \\\n", "\n```\n", "<%= a\nb %>", "<% if x %>", "<% else %>", "<% end %>", "<%", "{{ x }}", "{{#if x}}", "{{/if}}", "{{", "{{}}",
		"{% comment %}", "{% endcomment %}", "{% highlight sh %}", "{{< tab >}}", "{# a\nb #}", "<pre>", "</pre>", "<code>", "</code>", "<br>", "<li>", "<b\n>", "&lt;", "<!--\n-->", "<",
	}
	random, word, kept := rand.New(rand.NewPCG(1, 2)), regexp.MustCompile(`line(\d+);`), 0
	for range 2000 {
		page := ""
		for range 12 {
			if page += pieces[random.IntN(len(pieces))]; random.IntN(2) == 0 {
				page += fmt.Sprintf("line%d;", 1+strings.Count(page, "\n"))
			}
		}
		s := &summarizer{}
		s.prepare(page, dialect{isFlat: true, isTemplate: true, isHTML: random.IntN(2) == 0})
		for _, match := range word.FindAllSubmatchIndex(s.text, -1) {
			isInTag := strings.LastIndex(string(s.text[:match[0]]), "{{") > strings.LastIndex(string(s.text[:match[0]]), "}}")
			if got, want := fmt.Sprint(s.source.At(match[0]).Line), string(s.text[match[2]:match[3]]); got != want && !isInTag {
				t.Fatalf("the word of line %s is placed on line %s in %q", want, got, page)
			}
			kept++
		}
	}
	if kept < 5000 {
		t.Errorf("only %d words were kept", kept)
	}
}
