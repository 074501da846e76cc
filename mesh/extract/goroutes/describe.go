package goroutes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxMounts bounds routers that are mounted inside each other.
const maxMounts = 16

var (
	// A computed name of a parameter changes nothing about the route.
	computedParameter = regexp.MustCompile(`/:\x{E000}|\{\x{E000}\}`)
	// net/http's "[METHOD ][host]/path".
	muxPattern = regexp.MustCompile(`^([A-Z]+|\x{E000})\s+[\w.-]*(/.*|\x{E000}.*)$`)
)

func variantsOf(v eval.Value) []*eval.Text { return eval.ToText(v).Variants(nil) }

func (r *router) prefixes(depth int) []string {
	if r == nil || len(r.mounts) == 0 || depth > maxMounts {
		return []string{""}
	}
	var all []string
	for _, at := range r.mounts {
		for _, outer := range at.parent.prefixes(depth + 1) {
			for _, prefix := range variantsOf(at.prefix) {
				all = append(all, joinPath(outer, prefix.String()))
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func joinPath(prefix, path string) string {
	if path == "" {
		return prefix
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
}

type description struct {
	contract.Surface
	seen     map[string]bool
	subtrees []string
}

func describe(routes []*route) *contract.Surface {
	d := &description{seen: map[string]bool{}}
	for _, r := range routes {
		for _, prefix := range r.router.prefixes(0) {
			if r.path == nil {
				d.open(prefix)
				continue
			}
			for _, path := range variantsOf(r.path) {
				d.add(r, prefix, path)
			}
		}
	}
	for _, subtree := range d.subtrees {
		// With routes of its own below it, it is a mux behind middleware, and not a dispatcher.
		if !slices.ContainsFunc(d.Endpoints, func(e contract.Endpoint) bool { return strings.HasPrefix(e.Path, subtree+"/") }) {
			d.open(subtree)
		}
	}
	return &d.Surface
}

// open notes that there may be more endpoints below the known start of a path.
func (d *description) open(path string) {
	if known, _, computed := strings.Cut(path, fact.Hole); computed {
		path = known[:strings.LastIndexByte(known, '/')+1]
	}
	if path = contract.SpellPath(path); !slices.Contains(d.OpenPaths, path) {
		d.OpenPaths = append(d.OpenPaths, path)
	}
}

func (d *description) add(r *route, prefix string, text *eval.Text) {
	methods, path := r.methods, text.String()
	if parts := muxPattern.FindStringSubmatch(path); parts != nil {
		methods, path = methodsOf(eval.Literal(parts[1], r.place)), parts[2]
	}
	isSubtree := strings.HasSuffix(path, "*") || (strings.HasSuffix(path, "/") && len(r.router.mounts) == 0)
	path = computedParameter.ReplaceAllStringFunc(joinPath(prefix, path), func(found string) string {
		return strings.Replace(found, fact.Hole, "id", 1)
	})
	if strings.Contains(path, fact.Hole) {
		d.open(path)
		// A configured base path hides nothing of what follows it.
		if path = strings.TrimLeft(path, "/"+fact.Hole); path == "" || strings.Contains(path, fact.Hole) {
			return
		}
	}
	if isSubtree && methods[0] == contract.AnyMethod {
		if subtree := contract.SpellPath(strings.TrimSuffix(path, "*")); subtree != "/" {
			d.subtrees = append(d.subtrees, subtree)
		}
		return
	}
	paths := []string{path}
	if required, optional := strings.CutSuffix(path, "?"); optional {
		paths = []string{required, required[:max(0, strings.LastIndexByte(required, '/'))]}
	}
	for _, method := range methods {
		for _, path := range paths {
			endpoint := contract.Endpoint{Method: method, Path: contract.SpellPath(path), Handler: r.handler, Place: r.place}
			if !d.seen[endpoint.Key()] {
				d.seen[endpoint.Key()] = true
				d.Endpoints = append(d.Endpoints, endpoint)
			}
		}
	}
}
