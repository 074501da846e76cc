package leakguard

import (
	"slices"
	"strings"
)

// route is an internal path. A parameter is "", and isPrefix stands for all that is below it.
type route struct {
	segments []string
	isPrefix bool
	source   string
}

// AddRoute marks a path as internal. It writes a parameter {name} or :name, and may end in *.
func (p *Private) AddRoute(source, pattern string) {
	path, isPrefix := strings.CutSuffix(strings.ToLower(pattern), "*")
	r := route{segments: segmentsOf(strings.TrimRight(path, "*")), isPrefix: isPrefix, source: source}
	// A lone /metrics is any server's.
	if literals := slices.DeleteFunc(slices.Clone(r.segments), func(segment string) bool { return segment == "" }); len(literals) < 2 && !isPrefix || len(literals) == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.routes = append(p.routes, r); !isPrefix { // the exact ones come first
		p.routes = slices.Insert(p.routes[:len(p.routes)-1], 0, r)
	}
}

func segmentsOf(path string) []string {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	for i, segment := range segments {
		if strings.ContainsAny(segment, ":{<$%*") {
			segments[i] = ""
		}
	}
	return segments
}

func (r *route) serves(segments []string) bool {
	if len(segments) < len(r.segments) || (!r.isPrefix && len(segments) > len(r.segments)) {
		return false
	}
	for i, segment := range r.segments {
		if segment != "" && segment != segments[i] {
			return false
		}
	}
	return len(segments) > 1
}

func (p *Private) routesIn(t *text) (found []Match) {
	if len(p.routes) == 0 {
		return nil
	}
	firsts := map[string]bool{}
	for _, r := range p.routes {
		firsts[r.segments[0]] = true
	}
	for start := range t.each("/") {
		if !firsts[t.lower[start+1:t.while(start+1, isDotted)]] || !t.startsRoute(start) {
			continue
		}
		end := t.while(start, func(c byte) bool { return isPath(c) || strings.IndexByte(":{}<>$%*", c) >= 0 })
		written := strings.TrimRight(t.lower[start:end], ".:<>")
		segments := segmentsOf(written)
		if at := slices.IndexFunc(p.routes, func(r route) bool { return r.serves(segments) }); at >= 0 {
			if !p.routes[at].isPrefix {
				segments = p.routes[at].segments
			}
			found = append(found, Match{Rule: PrivateName, What: "an internal route", Source: p.routes[at].source, Key: "/" + strings.Join(segments, "/"), start: start, end: start + len(written)})
		}
	}
	return found
}

// startsRoute reports whether a slash follows nothing, a host or a base URL, and not a folder.
func (t *text) startsRoute(slash int) bool {
	before := t.back(slash, isDotted)
	return before == slash || strings.HasSuffix(t.lower[:before], "://") || t.at(before-1) == ':' || t.at(before-1) == '$' || t.at(before-1) == '%'
}
