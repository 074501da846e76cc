package markdown

import (
	"html"
	"regexp"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

const (
	verb     = `(?:GET|POST|PUT|PATCH|DELETE|HEAD)`
	emphasis = `[*_\x60"' ]*`
	verbs    = `(` + verb + `(?:` + emphasis + `(?:,|/|\\?\||or|and)` + emphasis + verb + `)*)`
	// The path may follow a host, or a variable that holds one.
	target = `((?:https?://|\$\{?\w+\}?|\{\{?\w+\}?\})?[\w.:-]*/(?:<\w+ \w+>|\\[{}<>_]|[^\s\x60"'|*)\\])*\*?)`
)

var (
	route = lazy.Regexp(`\b` + verbs + `(?:[*_\x60"'|\[ ]|(?:path|url|endpoint)=|</?\w+[^>]*>|/?>)+` + target)
	// A table row or a component may give the path first, and a component its method in lower case.
	pathThenVerb = lazy.Regexp(`(?:^` + emphasis + `|\b(?:path|url|endpoint)=["'])` + target + emphasis + `(?:\||method=)` + emphasis + `(?i:` + verbs + `)` + emphasis + `(?:\||/?>|\w+=|$)`)
	verbProperty = lazy.Regexp(`\bmethod=["'](?i:` + verbs + `)["']\s+(?:path|url|endpoint)=["']` + target)
	routeMethod  = lazy.Regexp(verb)
	// Where markup or an optional part follows a path.
	afterPath = lazy.Regexp(`\]\(|\]\[|</|<br\b|\[[/?]|\(`)
)

// routesOf reads the routes in running text.
func (s *summarizer) routesOf(in *span) {
	if !holdsVerb(in.text) {
		return
	}
	lines, offset, inCode, carried := strings.SplitAfter(in.text, "\n"), in.start, false, ""
	for i, line := range lines {
		start, at, text := offset-len(carried), s.source.At(offset), carried+line
		at.Col -= len(carried)
		offset, inCode, carried = offset+len(line), inCode != (strings.Count(line, "`")%2 == 1), ""
		// A code span may wrap after the method, or after a slash.
		if tail := strings.TrimSpace(line[strings.LastIndexByte(line, '`')+1:]); inCode && contract.IsMethod(tail) {
			carried = tail + " "
		} else if inCode && strings.HasSuffix(tail, "/") && i+1 < len(lines) {
			rest, _, _ := strings.Cut(strings.TrimSpace(lines[i+1]), "`")
			text = strings.TrimRight(text, " \n") + rest
		}
		s.routesIn(text, at, func(column int) fact.Trust { return s.trustAt(in, min(start+column, in.end), fact.Loose) })
	}
}

// routes reads the routes in a code block. Among commands, only a line that opens with one counts.
func (s *summarizer) routes(source *ir.Source, trust fact.Trust, amongCommands bool) {
	offset := 0
	for line := range strings.Lines(source.String()) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if contract.IsMethod(first) || (!amongCommands && !strings.Contains(line, "curl")) {
			s.routesIn(line, source.At(offset), func(int) fact.Trust { return trust })
		}
		offset += len(line)
	}
}

func holdsVerb(line string) bool {
	return holdsAny(line, []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "method="})
}

// routesIn reads `POST /v1/things`, however it is dressed.
func (s *summarizer) routesIn(line string, at fact.Place, trustAt func(column int) fact.Trust) {
	if !strings.Contains(line, "/") || !holdsVerb(line) {
		return
	}
	for _, pattern := range []*regexp.Regexp{route(), verbProperty(), pathThenVerb()} {
		matches := pattern.FindAllStringSubmatchIndex(line, -1)
		for _, match := range matches {
			methods, written := match[2:4], match[4:6]
			if pattern == pathThenVerb() {
				methods, written = written, methods
			}
			url := urlOf(line[written[0]:written[1]])
			if url == "" {
				continue
			}
			request := fact.Request{Place: fact.Place{Line: at.Line, Col: at.Col + written[0]}, As: fact.Documented, Trust: trustAt(match[0])}
			request.Host, request.Path = contract.SplitURL(url)
			for _, request.Method = range routeMethod().FindAllString(strings.ToUpper(line[methods[0]:methods[1]]), -1) {
				s.Requests = append(s.Requests, request)
			}
		}
		if len(matches) > 0 {
			return
		}
	}
}

// urlOf strips the markup from a route. It returns "" for one that stands for many.
func urlOf(written string) string {
	if end := afterPath().FindStringIndex(written); end != nil {
		written = written[:end[0]]
	}
	if strings.HasSuffix(written, "/*") || strings.Contains(written, "...") || strings.Contains(written, "…") {
		return ""
	}
	url := strings.TrimRight(html.UnescapeString(strings.ReplaceAll(written, `\`, "")), ".,;:!*_")
	if !strings.Contains(url, "[") {
		url = strings.TrimRight(url, "]")
	}
	slash := strings.IndexByte(url, '/')
	switch {
	case slash < 0:
		return ""
	case url[0] == '$' || url[0] == '{':
		return url[slash:]
	}
	return url
}
