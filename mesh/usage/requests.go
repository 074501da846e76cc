package usage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// straysPerMatch is how many unknown endpoints a client of the API may call for each known one.
const straysPerMatch = 3

// client is one sender of requests to one host and version.
type client struct{ name, host, base string }

func clientOf(request fact.Request) client {
	return client{request.Client, request.Host, strings.Join(contract.ParseRoute(request.Path).Base, "/")}
}

func resolveRequests(requests []fact.Request, c *contract.Contract, asked []contract.Endpoint) []Ref {
	api, wanted := c.API, contract.NewAPI(&contract.Surface{Endpoints: asked})
	if api == nil {
		api = contract.NewAPI(&contract.Surface{})
	}
	requests = slices.DeleteFunc(slices.Clone(requests), func(r fact.Request) bool { return isForeign(r, api) })
	matches := make([]contract.Match, len(requests))
	// A client is the API's if a fair share of its requests are. One may match by chance.
	balance := map[client]int{}
	for i, request := range requests {
		matches[i] = api.Match(request.Method, request.Path)
		if found := matches[i].Endpoint; found != nil && contract.ParseRoute(found.Path).Resource() != "" {
			balance[clientOf(request)] += straysPerMatch + 1
		} else if !matches[i].Unsure {
			balance[clientOf(request)]--
		}
	}
	var refs []Ref
	var chains [][]fact.Place
	for i, request := range requests {
		written := contract.Endpoint{Method: cmp.Or(request.Method, contract.AnyMethod), Path: contract.SpellPath(request.Path)}
		ref := Ref{ID: written.ID(), Written: written.String(), Place: request.Place, As: request.As, Trust: request.Trust, Others: matches[i].Others, Host: request.Host}
		route := contract.ParseRoute(request.Path)
		versioned := len(route.Base) > 0 && (request.Host == "" || slices.Contains(api.Hosts, request.Host))
		isAsked := wanted.Match(request.Method, request.Path).Endpoint != nil
		resembles := versioned && api.Resembles(route)
		isOurs := isAsked || (versioned && api.Serves(route)) || (resembles && request.Dedicated) ||
			(balance[clientOf(request)] > 0 && (len(route.Base) > 0 || api.Serves(route)))
		switch {
		case matches[i].Endpoint != nil:
			ref.Endpoint, ref.ID = matches[i].Endpoint, matches[i].Endpoint.ID()
		case c.API == nil && (isAsked || (versioned && c.APIOwner != "")):
			ref.Verdict, ref.Why = Unverified, "no declaration of the API could be read"
		case !isOurs && (!resembles || request.Relay || request.As != fact.Used):
			continue // another service's
		case !isOurs:
			ref.Verdict, ref.Trust, ref.Why = Unverified, fact.Guessed, "the API has no such resource in that version, so it may go to another service"
		case request.Relay && (matches[i].Unsure || request.Method == "" || isPrefix(request, requests)):
			continue
		case isEmptied(request, requests):
			continue
		case matches[i].Unsure || request.Method == "":
			ref.Verdict, ref.Why = Unverified, "part of the request is computed, or the endpoints there are not all known"
		default:
			ref.Verdict = Wrong
		}
		refs, chains = append(refs, doubted(ref)), append(chains, request.Chain)
	}
	return withoutCallers(refs, chains)
}

// isPrefix reports whether a wrapper's callers fill the end of its path with more than one segment.
func isPrefix(wrapper fact.Request, requests []fact.Request) bool {
	return strings.HasSuffix(wrapper.Path, fact.Hole) && slices.ContainsFunc(requests, func(caller fact.Request) bool {
		return len(caller.Chain) > 1 && slices.Contains(caller.Chain[1:], wrapper.Chain[0]) &&
			len(contract.ParseRoute(caller.Path).Segments) > len(contract.ParseRoute(wrapper.Path).Segments)
	})
}

// isEmptied reports whether a request is another with "" for a parameter, as a helper returns beside an error.
func isEmptied(request fact.Request, requests []fact.Request) bool {
	filled := strings.ReplaceAll(request.Path, "//", "/"+fact.Hole+"/")
	if strings.HasSuffix(filled, "/") {
		filled += fact.Hole
	}
	return filled != request.Path && slices.ContainsFunc(requests, func(other fact.Request) bool {
		return other.Path == filled && other.Method == request.Method && slices.Equal(other.Chain, request.Chain)
	})
}

// withoutCallers drops a request that is made through a function which is itself a use of that endpoint.
func withoutCallers(refs []Ref, chains [][]fact.Place) []Ref {
	type origin struct {
		place   fact.Place
		id      contract.ID
		verdict Verdict
	}
	origins := map[origin]bool{}
	for i, ref := range refs {
		if len(chains[i]) > 0 {
			origins[origin{chains[i][0], ref.ID, ref.Verdict}] = true
			origins[origin{place: chains[i][0], verdict: ref.Verdict}] = ref.Verdict != Valid
		}
	}
	var kept []Ref
	for i, ref := range refs {
		if len(chains[i]) == 0 || !slices.ContainsFunc(chains[i][1:], func(at fact.Place) bool {
			return origins[origin{at, ref.ID, ref.Verdict}] || origins[origin{place: at, verdict: ref.Verdict}]
		}) {
			kept = append(kept, ref)
		}
	}
	return kept
}

// isForeign reports whether a request's literal host shows that it goes to another service.
func isForeign(request fact.Request, api *contract.API) bool {
	if request.Host == "" || slices.ContainsFunc(api.Hosts, func(host string) bool { return domainOf(host) == domainOf(request.Host) }) {
		return false
	}
	// Any server may have a /health.
	if route := contract.ParseRoute(request.Path); len(route.Base)+len(route.Segments) < 2 {
		return true
	}
	return !isStandIn(request.Host) && slices.ContainsFunc(api.Hosts, func(host string) bool { return !isStandIn(host) })
}

func domainOf(host string) string {
	labels := strings.Split(host, ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

// isStandIn reports whether a host is one that examples and development use for any server.
func isStandIn(host string) bool {
	return !strings.Contains(host, ".") || host == "127.0.0.1" || host == "0.0.0.0" || strings.HasPrefix(domainOf(host), "example.")
}
