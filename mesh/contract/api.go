package contract

import (
	"maps"
	"slices"
	"strings"
)

// API is a set of endpoints, ready for look-ups.
type API struct {
	Endpoints []Endpoint
	Hosts     []string

	routes     []Route
	byResource map[string][]int
	byKey      map[string]*Endpoint
	open       []Route
	// byStart holds the routes that may fit a path by its first segment, and anyStart those that may fit any.
	byStart       map[string][]int
	anyStart, all []int
}

// NewAPI indexes a surface.
func NewAPI(s *Surface) *API {
	api := &API{Endpoints: s.Endpoints, Hosts: s.Hosts, byResource: map[string][]int{}, byKey: map[string]*Endpoint{}}
	for i, endpoint := range s.Endpoints {
		route := ParseRoute(endpoint.Path)
		api.routes, api.byKey[endpoint.Key()] = append(api.routes, route), &s.Endpoints[i]
		api.byResource[route.Resource()] = append(api.byResource[route.Resource()], i)
	}
	api.indexStarts()
	for _, prefix := range s.OpenPaths {
		api.open = append(api.open, ParseRoute(prefix+"/"+wildcard))
	}
	return api
}

func (a *API) indexStarts() {
	a.byStart = map[string][]int{}
	for i, route := range a.routes {
		if a.all = append(a.all, i); len(route.Segments) == 0 || route.Segments[0] == wildcard || strings.Contains(route.Segments[0], param) {
			a.anyStart = append(a.anyStart, i)
		} else {
			a.byStart[route.Segments[0]] = append(a.byStart[route.Segments[0]], i)
		}
	}
	for start, own := range a.byStart {
		a.byStart[start] = append(own, a.anyStart...)
		slices.Sort(a.byStart[start])
	}
}

// candidates lists, in order, the routes that may fit a use.
func (a *API) candidates(use Route) []int {
	if len(use.Segments) == 0 || strings.Contains(use.Segments[0], param) {
		return a.all
	}
	if own, has := a.byStart[use.Segments[0]]; has {
		return own
	}
	return a.anyStart
}

// Match is what a request reaches.
type Match struct {
	Endpoint *Endpoint
	// Others are the endpoints at that path, when none has the request's method.
	Others []*Endpoint
	// Unsure says that a computed part, or a gap in the declaration, may hide the endpoint.
	Unsure bool
}

// Match finds the endpoint that serves a request. An empty method is one that is not known.
func (a *API) Match(method, path string) Match {
	use := ParseRoute(path)
	var match Match
	best, bestOther := -1, -1
	for _, i := range a.candidates(use) {
		route, endpoint := a.routes[i], &a.Endpoints[i]
		result, score := route.fit(use)
		if result == noFit {
			continue
		}
		answers := endpoint.Method == method || endpoint.Method == AnyMethod || (method == "HEAD" && endpoint.Method == "GET")
		switch {
		case result == mayFit:
			match.Unsure = match.Unsure || answers || method == ""
		case route.Resource() == "" && use.Resource() != "":
		case answers && score > best:
			match.Endpoint, best = endpoint, score
		case !answers && score > bestOther:
			match.Others, bestOther = []*Endpoint{endpoint}, score
		case !answers && score == bestOther:
			match.Others = append(match.Others, endpoint)
		}
	}
	switch {
	case match.Endpoint != nil:
		return Match{Endpoint: match.Endpoint}
	case method == "" && len(match.Others) == 1:
		return Match{Endpoint: match.Others[0]}
	}
	match.Unsure = match.Unsure || (method == "" && len(match.Others) > 0) || a.MayHaveMore(path)
	return match
}

// MayHaveMore reports whether a path lies where the declaration may lack endpoints.
func (a *API) MayHaveMore(path string) bool {
	use := ParseRoute(path)
	return slices.ContainsFunc(a.open, func(prefix Route) bool {
		if result, _ := prefix.fit(use); result != noFit {
			return true
		}
		prefix.Segments = prefix.Segments[:len(prefix.Segments)-1]
		result, _ := prefix.fit(use)
		return result != noFit
	})
}

// Find returns the endpoint with that Key, or nil.
func (a *API) Find(key string) *Endpoint {
	return a.byKey[key]
}

// Resembles reports whether the API has the route's resource in some version, or other resources under its base.
func (a *API) Resembles(use Route) bool {
	return len(a.byResource[use.Resource()]) > 0 || slices.ContainsFunc(a.routes, func(route Route) bool { return slices.Equal(route.Base, use.Base) })
}

// Serves reports whether the API has endpoints for the route's resource, in the route's version.
func (a *API) Serves(use Route) bool {
	return slices.ContainsFunc(a.byResource[use.Resource()], func(i int) bool {
		return a.routes[i].sharesBase(use) && len(use.Base) <= len(a.routes[i].Base)
	})
}

// Starts lists the segments that the API's paths start with: its resources, and the last part of each base.
func (a *API) Starts() []string {
	starts := slices.Collect(maps.Keys(a.byResource))
	for _, route := range a.routes {
		starts = append(starts, route.Base[max(0, len(route.Base)-1):]...)
	}
	return starts
}

// Closest returns the shared endpoint that a Key is most likely a slip for, or "".
func (a *API) Closest(key string) string {
	_, path, _ := strings.Cut(key, " ")
	use := ParseRoute(path)
	best := ""
	for i, route := range a.routes {
		slips := 0
		for j := range min(len(route.Segments), len(use.Segments)) {
			if Closest(use.Segments[j], route.Segments[j:j+1]) != "" {
				slips++
			} else if route.Segments[j] != use.Segments[j] && route.Segments[j] != param {
				slips += 2
			}
		}
		if endpoint := a.Endpoints[i]; !endpoint.Internal && route.Resource() != "" && len(route.Segments) == len(use.Segments) && slips <= 1 {
			if best == "" || (strings.HasPrefix(key, endpoint.Method) && !strings.HasPrefix(best, endpoint.Method)) {
				best = endpoint.String()
			}
		}
	}
	return best
}
