package contract

import (
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// In a normalised path, a parameter is param and a catch-all is wildcard.
const (
	param    = "{}"
	wildcard = "*"
)

var (
	// :id, :id<int>, {id}, {id:[0-9]{2}}, ${id}, $ID, <id>, [id], %s and a hole.
	parameter = lazy.Regexp(`(?:^|/):([\w\x{E000}]+)(?:<[^>]*>)?|[$#]?\{\{?\s*([\w.\x{E000}-]*)(?:[^{}/]|\{[^{}]*\})*\}?\}|\$([\w]+)|<(?:\w+:)?([\w -]*)>|\[([\w-]+)\]|%(?:\[\d\])?[sdvq]|\x{E000}`)
	catchAll  = lazy.Regexp(`/(?:\*\w*|\+|\{\w*\.\.\.\}|\{\w+\+\}|\{\w+:\.[*+]\})$`)
	url       = lazy.Regexp(`^(?:(?:https?|wss?|\x{E000})://([^/]*)|(localhost(?::[^/]*)?|[\w-]+(?:\.[\w-]+)+(?::[^/]*)?)|\x{E000}+)?(/.*)?$`)
	baseShape = lazy.Regexp(`^(?:api|rest|v\d+(?:\.\d+)?(?:(?:alpha|beta)\d*)?)$`)
)

// IsMethod reports whether word is an HTTP method, in capitals.
func IsMethod(word string) bool {
	return slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE"}, word)
}

// SplitURL separates a literal host from the path. A computed start is taken for the base URL.
func SplitURL(text string) (host, path string) {
	parts := url().FindStringSubmatch(text)
	if parts == nil {
		return "", "/" + strings.TrimLeft(text, fact.Hole)
	}
	authority := parts[1] + parts[2]
	host, _, _ = strings.Cut(authority[strings.LastIndexByte(authority, '@')+1:], ":")
	if strings.ContainsAny(host, fact.Hole+"<{$") {
		host = ""
	}
	return strings.ToLower(host), parts[3]
}

// SpellPath writes every kind of path parameter as {name}, and drops a query and a last slash.
func SpellPath(path string) string {
	if spelled, isPlain := spellPlainPath(path); isPlain {
		return spelled
	}
	return spellAnyPath(path)
}

func spellAnyPath(path string) string {
	path = catchAll().ReplaceAllString(strings.TrimSuffix(path, "{$}"), "/"+wildcard)
	path = parameter().ReplaceAllStringFunc(path, func(found string) string {
		name := strings.Join(parameter().FindStringSubmatch(found)[1:], "")
		if name == "" || strings.Contains(name, fact.Hole) {
			name = "id"
		}
		if strings.HasPrefix(found, "/") {
			return "/{" + name + "}"
		}
		return "{" + name + "}"
	})
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	return "/" + strings.Join(strings.FieldsFunc(path, func(r rune) bool { return r == '/' }), "/")
}

// spellPlainPath spares the patterns most paths: those in which each segment is a word, a {name} or a hole.
func spellPlainPath(path string) (spelled string, isPlain bool) {
	rest, isRooted := strings.CutPrefix(path, "/")
	for segment := range strings.SplitSeq(rest, "/") {
		if name, opens := strings.CutPrefix(segment, "{"); opens && strings.HasSuffix(name, "}") {
			segment = name[:len(name)-1]
		} else if segment == fact.Hole {
			continue
		} else {
			segment = strings.ReplaceAll(segment, ".", "_")
		}
		if segment == "" || strings.ContainsFunc(segment, func(r rune) bool {
			return r != '_' && r != '-' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
		}) {
			return "", false
		}
	}
	return strings.ReplaceAll(path, fact.Hole, "{id}"), isRooted
}

var namedParameter = lazy.Regexp(`(?:\{[^}]*\})+`)

// Route is a path in the form in which two spellings of it are equal.
type Route struct {
	Base     []string // leading segments such as api and v1, which a client may keep in its base URL
	Segments []string
}

// routes holds each path that has been parsed, since every use is held against every declaration.
var routes sync.Map

// ParseRoute normalises a path.
func ParseRoute(path string) Route {
	known, isKnown := routes.Load(path)
	if !isKnown {
		known = parseRoute(path)
		routes.Store(path, known)
	}
	route := known.(Route)
	return Route{slices.Clone(route.Base), slices.Clone(route.Segments)}
}

func parseRoute(path string) Route {
	segments := strings.FieldsFunc(SpellPath(path), func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		if strings.LastIndexByte(segment, '{') == 0 && strings.IndexByte(segment, '}') == len(segment)-1 {
			segments[i] = param
		} else if strings.Contains(segment, "{") {
			segments[i] = namedParameter().ReplaceAllString(segment, param)
		}
	}
	base := 0
	for base < len(segments)-1 && baseShape().MatchString(segments[base]) {
		base++
	}
	return Route{segments[:base], segments[base:]}
}

func (r Route) String() string { return "/" + strings.Join(slices.Concat(r.Base, r.Segments), "/") }

// Resource is the first segment that names something.
func (r Route) Resource() string {
	for _, segment := range r.Segments {
		if name := strings.TrimSuffix(segment, param); name != "" && name != wildcard {
			return name
		}
	}
	return ""
}

// sharesBase allows for a base URL that holds the start of the base, and for a proxy that adds to it.
func (r Route) sharesBase(use Route) bool {
	shared := min(len(r.Base), len(use.Base))
	return slices.Equal(r.Base[len(r.Base)-shared:], use.Base[len(use.Base)-shared:])
}

// fit is how well a use's path agrees with a declared one.
type fit int

const (
	noFit fit = iota
	// mayFit has a computed part where the declaration has a literal.
	mayFit
	fits
)

// fit compares a use with the declared route r. Among those that fit, the higher score is the more specific.
func (r Route) fit(use Route) (result fit, score int) {
	if !r.sharesBase(use) {
		return noFit, 0
	}
	if slices.Equal(r.Base, use.Base) {
		score++
	}
	result = fits
	for i, declared := range r.Segments {
		if declared == wildcard && i == len(r.Segments)-1 && len(use.Segments) > i {
			return result, score
		}
		if i >= len(use.Segments) {
			// The last computed part may hold slashes.
			if i > 0 && strings.HasSuffix(use.Segments[i-1], param) && r.Segments[i-1] != param {
				return mayFit, 0
			}
			return noFit, 0
		}
		switch used := use.Segments[i]; {
		case used == declared:
			score += 4
		case i == len(use.Segments)-1 && i == len(r.Segments)-1 && used == declared+param:
			score += 3 // a computed query
		case strings.Contains(declared, param) && hasShape(used, declared):
			score += 2
		case strings.Contains(used, param) && hasShape(declared, used):
			result = mayFit
		default:
			return noFit, 0
		}
	}
	if len(use.Segments) > len(r.Segments) {
		return noFit, 0
	}
	return result, score
}

// hasShape reports whether a segment could be made from a pattern with parameters.
func hasShape(segment, pattern string) bool {
	first, last := strings.Index(pattern, param), strings.LastIndex(pattern, param)
	return strings.HasPrefix(segment, pattern[:first]) && strings.HasSuffix(segment, pattern[last+len(param):])
}

// Key identifies an endpoint however its parameters are named.
func (e Endpoint) Key() string { return e.Method + " " + ParseRoute(e.Path).String() }
