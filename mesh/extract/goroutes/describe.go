package goroutes

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/eval"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// maxPrefixes bounds the places of a router that is mounted within routers that are each mounted many times.
const maxPrefixes = 256

var (
	// A computed name of a parameter changes nothing about the route.
	computedParameter = lazy.Regexp(`/:\x{E000}|\{\x{E000}\}`)
	// net/http's "[METHOD ][host]/path".
	muxPattern = lazy.Regexp(`^([A-Z]+|\x{E000})\s+[\w.-]*(/.*|\x{E000}.*)$`)
)

func variantsOf(v eval.Value) []*eval.Text { return eval.ToText(v).Variants(nil) }

// prefixes lists the paths at which a router is served.
func (d *description) prefixes(r *router) []string {
	if all, done := d.served[r]; done {
		return all
	}
	d.served[r] = nil // a router that is mounted within itself
	var all []string
	for _, at := range r.mounts {
		for _, outer := range d.prefixes(at.parent) {
			for _, prefix := range variantsOf(at.prefix) {
				all = append(all, joinPath(outer, prefix.String()))
			}
		}
	}
	slices.Sort(all)
	switch all = slices.Compact(all); {
	case len(all) > maxPrefixes || (len(all) == 0 && r.adrift && d.isProgram):
		all = []string{fact.Hole}
	case len(all) == 0:
		all = []string{""}
	}
	d.served[r] = all
	return all
}

func joinPath(prefix, path string) string {
	if path == "" {
		return prefix
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
}

type description struct {
	contract.Surface
	seen   map[string]int // positions in Endpoints
	served map[*router][]string
	// isProgram is false for a library, whose exported groups are as near the root as it gets.
	isProgram bool
}

// placed is a route at one of its full paths.
type placed struct {
	*route
	methods []string
	path    string
}

func describe(routes []*route, isProgram bool) *contract.Surface {
	d := &description{seen: map[string]int{}, served: map[*router][]string{}, isProgram: isProgram}
	var all []placed
	known := map[fact.Place][]string{}
	for _, r := range routes {
		for _, prefix := range d.prefixes(r.router) {
			if r.path == nil {
				d.open(prefix)
				continue
			}
			for _, path := range variantsOf(r.path) {
				p := place(r, prefix, path.String())
				if all = append(all, p); !strings.Contains(p.path, fact.Hole) {
					known[r.place] = append(known[r.place], p.path)
				}
			}
		}
	}
	for _, p := range all {
		// Code that was run on its own lacks a prefix that it was seen with elsewhere.
		rest, lacksPrefix := strings.CutPrefix(strings.TrimPrefix(p.path, "/"), fact.Hole)
		isExplained := func(path string) bool { return strings.HasSuffix(path, strings.TrimLeft(rest, "/"+fact.Hole)) }
		if !lacksPrefix || p.entry == nil || p.entry.Text == "main" || !slices.ContainsFunc(known[p.place], isExplained) {
			d.add(p)
		}
	}
	return &d.Surface
}

func place(r *route, prefix, path string) placed {
	methods := r.methods
	if parts := muxPattern().FindStringSubmatch(path); parts != nil {
		methods, path = methodsOf(eval.Literal(parts[1], r.place)), parts[2]
	}
	if r.router.isMux && strings.HasSuffix(path, "/") {
		path += "*"
	}
	path = computedParameter().ReplaceAllStringFunc(joinPath(prefix, path), func(found string) string {
		return strings.Replace(found, fact.Hole, "id", 1)
	})
	return placed{r, methods, path}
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

func (d *description) add(r placed) {
	methods, path := r.methods, r.path
	if strings.Contains(path, fact.Hole) {
		d.open(path)
		// A configured base path hides nothing of what follows it.
		if path = strings.TrimLeft(path, "/"+fact.Hole); path == "" || strings.Contains(path, fact.Hole) {
			return
		}
	}
	paths := []string{path}
	if subtree, isSubtree := strings.CutSuffix(path, "*"); isSubtree && slices.Contains(methods, contract.AnyMethod) {
		// Its handler dispatches by hand, unless it is the one that answers all that is not found.
		if contract.SpellPath(subtree) != "/" {
			d.open(subtree)
		}
		return
	} else if isSubtree && r.router.isMux {
		paths = []string{subtree, path}
	}
	if required, optional := strings.CutSuffix(path, "?"); optional {
		paths = []string{required, required[:max(0, strings.LastIndexByte(required, '/'))]}
	}
	for _, method := range methods {
		for _, path := range paths {
			endpoint := contract.Endpoint{Method: method, Path: contract.SpellPath(path), Handler: r.handler, Place: r.place}
			if at, seen := d.seen[endpoint.Key()]; !seen {
				d.seen[endpoint.Key()], d.Endpoints = len(d.Endpoints), append(d.Endpoints, endpoint)
			} else if known := &d.Endpoints[at]; known.Place != r.place && !slices.Contains(known.Also, r.place) {
				known.Also = append(known.Also, r.place)
			}
		}
	}
}
