package tooldocs

import (
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
)

var (
	toolWords = strings.Fields("tool tools command commands")
	// Words for other things that have such names.
	dataWords = strings.Fields("field fields parameter parameters param params argument arguments arg args variable variables key keys property properties " +
		"option options setting settings config error errors code event events metric metrics column columns attribute flag flags state status value values " +
		"returns prompt prompts resource resources function functions method methods module file folder directory table label labels scope scopes toolset toolsets type")
	// How the names of data end.
	dataEndings = strings.Fields("id ids name names url uri path dir key token type count size ms mib mb seconds at error failed found enabled mode timeout limit")
	// Verbs whose object is a tool.
	usingWords = strings.Fields("use using call calling calls invoke run prefer see try via")
	// Words of a sentence about a tool that is not, or not yet, to be had, and further ones of a title over such tools.
	absentWords  = strings.Fields("planned future upcoming proposed legacy former removed deprecated renamed hypothetical soon longer replaced retired consolidated")
	absentTitles = append(strings.Fields("old previous before migrating migration alias aliases todo roadmap"), absentWords...)
	// What the hosts have by themselves.
	builtIn = strings.Fields("bash read write edit grep find ls glob list patch task webfetch websearch todowrite todoread skill question apply_patch " +
		"/help /init /clear /compact /model /login /logout /new /resume /reload /settings /config /plugin /mcp /agents /review /share /export /exit /quit " +
		"/tree /fork /session /undo /redo /status /memory /hooks /permissions /doctor /reload-plugins /skills")
)

// isCalledTool reports whether the word "tool" stands right beside the token.
func isCalledTool(t *token) bool {
	const marks = "`*() \n"
	return strings.HasPrefix(strings.TrimLeft(t.after(), marks), "tool") && firstWords(t.after(), 1) == "tool" ||
		strings.HasSuffix(strings.TrimRight(t.before(), marks+":"), "ool") && lastWords(t.before(), 1) == "tool"
}

// isWrittenAlike reports whether two names have the same separators and case.
func isWrittenAlike(a, b string) bool {
	style := func(name string) [5]bool {
		return [5]bool{contract.IsSlash(name), strings.Contains(name, "_"), strings.Contains(name, "-") && !contract.IsSlash(name), strings.Contains(name, "."), name == strings.ToLower(name)}
	}
	return style(a) == style(b)
}

// titleOf is what says what a token's column or list holds.
func titleOf(t *token) string {
	if cell := cellAt(t.in, t.start); cell >= 0 && !strings.EqualFold(t.in.Columns[cell], "name") {
		return t.in.Columns[cell]
	}
	above := t.in.Under
	for _, lead := range []*ir.Passage{t.in.Lead, t.in.Parent} {
		if lead != nil && t.in.Form != ir.Heading && t.in.Form != ir.Paragraph && strings.HasSuffix(strings.Trim(lead.Source.String(), "* \n"), ":") {
			above = lead
		}
	}
	if above == nil {
		return ""
	}
	return above.Source.String()
}

func headingsOver(in *ir.Passage) (all string) {
	for ; in.Under != nil; in = in.Under {
		all += " " + in.Under.Source.String()
	}
	return all
}

// nearby bounds the text that a few words are taken from.
const nearby = 80

func lastWords(text string, count int) string {
	all := words(text[max(0, len(text)-nearby):])
	return strings.Join(all[max(0, len(all)-count):], " ")
}

func firstWords(text string, count int) string {
	all := words(text[:min(len(text), nearby)])
	return strings.Join(all[:min(len(all), count)], " ")
}
