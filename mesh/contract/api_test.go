package contract_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func boxesAPI() *contract.API {
	surface := &contract.Surface{OpenPaths: []string{"/v1/plugins"}}
	for _, route := range []string{
		"GET /v1/boxes", "POST /v1/boxes", "GET /v1/boxes/{id}", "GET /v1/boxes/stats", "POST /v1/boxes/{id}/fork",
		"POST /v1/jobs/{id}:cancel", "GET /v1/files/*", "ANY /v1/proxy",
	} {
		method, path, _ := strings.Cut(route, " ")
		surface.Endpoints = append(surface.Endpoints, contract.Endpoint{Method: method, Path: path})
	}
	return contract.NewAPI(surface)
}

func TestMatch(t *testing.T) {
	api := boxesAPI()
	for request, want := range map[string]string{
		"GET /v1/boxes/":               "GET /v1/boxes",
		"GET /v1/boxes?next=/a/b":      "GET /v1/boxes",
		"GET /v1/boxes${query}":        "GET /v1/boxes",
		"GET /boxes":                   "GET /v1/boxes",
		"HEAD /v1/boxes":               "GET /v1/boxes",
		"GET /v1/boxes/bx_1":           "GET /v1/boxes/{id}",
		"GET /v1/boxes/stats":          "GET /v1/boxes/stats",
		"GET /v1/boxes/:id":            "GET /v1/boxes/{id}",
		"POST /v1/jobs/7:cancel":       "POST /v1/jobs/{id}:cancel",
		"GET /v1/files/a/b":            "GET /v1/files/*",
		"PUT /v1/proxy":                "ANY /v1/proxy",
		" /v1/boxes/1/fork":            "POST /v1/boxes/{id}/fork",
		" /v1/boxes":                   "unsure",
		"POST /v1/boxes/:id/${action}": "unsure",
		"GET /v1/plugins/x":            "unsure",
		"DELETE /v1/boxes":             "takes GET POST",
		"GET /v1/boxes/1/fork":         "takes POST",
		"GET /v2/boxes":                "takes",
		"GET /v1/files":                "takes",
		"POST /v1/jobs/7:retry":        "takes",
		"POST /v1/boxes/1/forks":       "takes",
		"POST /v1/boxes/1/fork/now":    "takes",
	} {
		method, path, _ := strings.Cut(request, " ")
		match, got := api.Match(method, path), "takes"
		for _, other := range match.Others {
			got += " " + other.Method
		}
		if match.Endpoint != nil {
			got = match.Endpoint.String()
		} else if match.Unsure {
			got = "unsure"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", request, got, want)
		}
	}
}

func TestSpellingsOfOnePathAgree(t *testing.T) {
	spellings := []string{
		":id", ":id<int>", "{id}", "{box_id}", "{id:[0-9]{2}}", "{{ id }}", "${id}", "${encodeURIComponent(box.id)}", "#{id}", "$ID",
		"<id>", "<box id>", "<int:id>", "[id]", "%s", "%d", "%[1]s", fact.Hole,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		written, want := "", ""
		for range 1 + random.IntN(5) {
			if name := []string{"boxes", "v1", "a.b", "disk_quota"}[random.IntN(4)]; random.IntN(2) == 0 {
				written, want = written+"/"+name, want+"/"+name
			} else {
				written, want = written+"/"+spellings[random.IntN(len(spellings))], want+"/{}"
			}
		}
		written += []string{"", "/", "?a=%s", "#top"}[random.IntN(4)]
		for _, path := range []string{written, contract.SpellPath(written)} {
			if got := contract.ParseRoute(path).String(); got != want {
				t.Fatalf("%q: got %q, want %q", path, got, want)
			}
		}
	}
}

func TestSplitURL(t *testing.T) {
	for url, want := range map[string][2]string{
		"https://API.acme.dev:8443/v1/boxes": {"api.acme.dev", "/v1/boxes"},
		"https://me:key@api.acme.dev/v1":     {"api.acme.dev", "/v1"},
		"localhost:8080/v1":                  {"localhost", "/v1"},
		"https://<host>/v1":                  {"", "/v1"},
		fact.Hole + "/v1":                    {"", "/v1"},
		"boxes/1":                            {"", "/boxes/1"},
	} {
		if host, path := contract.SplitURL(url); [2]string{host, path} != want {
			t.Errorf("%q: got %q and %q, want %q", url, host, path, want)
		}
	}
}

func TestClosestEndpoint(t *testing.T) {
	for key, want := range map[string]string{
		"POST /v1/boxes/{}/forks": "POST /v1/boxes/{id}/fork",
		"POST /v1/boxs":           "POST /v1/boxes",
		"POST /v1/boxes/{}/clone": "",
	} {
		if got := boxesAPI().Closest(key); got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
}

func TestARouteMayBeChangedByItsCaller(t *testing.T) {
	clear(contract.ParseRoute("/v1/boxes/:id").Segments)
	if got := contract.ParseRoute("/v1/boxes/:id").String(); got != "/v1/boxes/{}" {
		t.Errorf("the second parse gave %s", got)
	}
}
