package api

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

type bundledContract struct {
	Endpoints []struct{ Method, Path string }
}

// TestRoutesFollowContract demands that each endpoint of the contract is served or declined by name, and that no other is.
func TestRoutesFollowContract(t *testing.T) {
	var contract bundledContract
	text, err := os.ReadFile("../../createos/createos.json")
	if testing.Short() && err != nil {
		t.Skip("the unprivileged run has no checkout")
	}
	if err != nil || json.Unmarshal(text, &contract) != nil || len(contract.Endpoints) < 100 {
		t.Fatal("cannot read the contract: ", err)
	}
	f := withoutGuests(t)
	box := f.create(nil)
	reached := map[*route]bool{}
	for _, e := range contract.Endpoints {
		r, _ := f.match(e.Method, e.Path)
		reached[r] = true
		leftOut := slices.ContainsFunc([]string{"swagger", "metrics", "snapshots", "checkpoints", "computer", "sessions"}, func(word string) bool { return strings.Contains(e.Path, word) })
		if leftOut {
			f.want(501, e.Method+" "+strings.Replace(e.Path, boxPath, box, 1), nil, "not faked")
		} else if r == nil || r.pattern != e.Method+" "+e.Path {
			t.Errorf("%s %s is routed to %v", e.Method, e.Path, r)
		}
	}
	for i, r := range f.routes {
		if !reached[&f.routes[i]] && !strings.Contains(r.pattern, " /_") && r.pattern != "GET /v1/users/me" {
			t.Errorf("%s is not in the contract", r.pattern)
		}
	}
	f.want(404, "POST "+box+"/resize", nil, "no route")
	f.want(404, "GET /v1/hosts", nil)
}

func TestAuth(t *testing.T) {
	f := withoutGuests(t)
	stranger := f.with("X-Api-Key", "")
	for _, path := range []string{"/healthz", "/readyz", "/v1/shapes", "/v1/rootfs"} {
		stranger.want(200, "GET "+path, nil, `"status":"success"`)
	}
	for _, path := range []string{"/v1/whoami", "/v1/egress/presets", "/unknown", "/_fake/state", "/v1/whoami?token=" + f.Key} {
		stranger.want(401, "GET "+path, nil, `{"data":{"auth":"invalid api key"},"status":"fail"}`)
	}
	stranger.with("Authorization", "Bearer "+f.Key).want(401, "GET /v1/whoami", nil)
	stranger.with("X-Access-Token", f.Key).want(200, "GET /v1/whoami", nil)
	f.with("X-Auth-Token", "wrong").want(401, "GET /v1/whoami", nil)
	f.with("X-Api-Key", withoutGuests(t).Key).want(401, "GET /v1/whoami", nil)
}

func TestSandboxToken(t *testing.T) {
	f := withoutGuests(t)
	own, other := f.create(nil), f.create(nil)
	f.want(404, "POST "+own+"/access-token/rotate", nil)
	token := f.want(200, "POST "+own+"/access-token", nil).get("token")
	f.want(409, "POST "+own+"/access-token", nil)
	f.equal(f.want(200, "GET "+own+"/access-token", nil, token[len(token)-4:]).get("token"), nil)
	holder := f.with("X-Api-Key", token)
	holder.want(200, "GET "+own, nil)
	holder.want(404, "GET "+other, nil)
	holder.want(403, "PUT "+own+"/egress", "{}")
	holder.want(403, "GET /_fake/state", nil)
	f.with("X-Access-Token", token).want(401, "GET "+own, nil)
	rotated := f.with("X-Api-Key", f.want(200, "POST "+own+"/access-token/rotate", nil).get("token"))
	holder.want(401, "GET "+own, nil)
	rotated.want(200, "GET "+own, nil)
	f.want(200, "DELETE "+own+"/access-token", nil, `"enabled":false`)
	rotated.want(401, "GET "+own, nil)
}

func TestBodies(t *testing.T) {
	f := withoutGuests(t)
	nested := func(depth int) string {
		return `{"name":"n","x":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
	}
	f.with("Content-Type", "text/plain").want(415, "POST /v1/networks", "{}", "content_type")
	f.want(413, "POST /v1/networks", object{"name": strings.Repeat("x", maxBody)}, "request body too large")
	f.want(400, "POST /v1/networks", "{", "invalid JSON")
	f.want(400, "POST /v1/networks", nested(33))
	f.want(200, "POST /v1/networks", nested(32))
}

func TestPaging(t *testing.T) {
	f := withoutGuests(t)
	for query, want := range map[string]string{
		"":                   "map[count:11 limit:50 offset:0 total:11]",
		"limit=4&offset=9":   "map[count:2 limit:4 offset:9 total:11]",
		"limit=-1&offset=-1": "map[count:11 limit:50 offset:0 total:11]",
		"limit=501&offset=x": "map[count:11 limit:500 offset:0 total:11]",
		"offset=99":          "map[count:0 limit:50 offset:99 total:11]",
	} {
		f.equal(f.send("GET /v1/shapes?"+query, nil).get("pagination"), want)
	}
	f.want(200, "GET /v1/sandboxes", nil, `"data":[]`)
}

func TestScrubbedEnv(t *testing.T) {
	kept := []string{"PATH=/bin", "CREATEOS_SANDBOX_SHAPE=s", "GIT_AUTHOR_NAME=a", "KEYBOARD=us"}
	dropped := strings.Fields("CREATEOS_PLAN_API_KEY=k CREATEOS_PLAN_API_URL=u GH_TOKEN=t AWS_SECRET_ACCESS_KEY=s https_proxy=p SSH_AUTH_SOCK=s XDG_CONFIG_HOME=h npm_config__authToken=t")
	if got := ScrubbedEnv(slices.Concat(dropped, kept)); !slices.Equal(got, kept) {
		t.Error(got)
	}
}
