package live_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

func TestMain(m *testing.M) {
	isolate.Main()
	if options := os.Getenv(doomedVar); options != "" {
		runUntilKilled(options)
	}
	os.Exit(m.Run())
}

// bodies create one of each kind, named NAME.
var bodies = map[string]string{
	client.Sandboxes: `{"name": "NAME", "shape": "s-1vcpu-1gb", "rootfs": "devbox:1", "ingress_enabled": true}`,
	client.Networks:  `{"name": "NAME"}`,
	client.Disks:     `{"name": "NAME", "kind": "s3", "config": {"bucket": "b", "endpoint": "http://s3.test"}, "credentials": {"access_key": "a", "secret_key": "s"}}`,
	client.Templates: `{"name": "NAME", "dockerfile": "FROM nodeops/sandbox:debian"}`,
	client.Devices:   `{"name": "NAME", "pubkey": "PUBKEY"}`,
}

func body(collection, name string) json.RawMessage {
	pubkey := (name + strings.Repeat("A", 43))[:43] + "="
	return json.RawMessage(strings.NewReplacer("NAME", name, "PUBKEY", pubkey).Replace(bodies[collection]))
}

type resource struct{ ID, Name, IP string }

// world is a control plane that holds a bystander of each kind.
type world struct {
	*testing.T
	fake       *api.Server
	owner      *client.Client // has the real key
	options    live.Options
	bystanders map[string]resource
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{T: t, fake: must(api.Start(api.Options{})), bystanders: map[string]resource{}}
	t.Cleanup(func() { w.fake.Close() })
	w.owner = must(client.New(w.fake.URL, w.fake.Key))
	w.options = live.Options{URL: w.fake.URL, Key: w.fake.Key, Dir: filepath.Join(t.TempDir(), "ledgers"), MaxSandboxes: 3}
	for collection := range bodies {
		w.bystanders[collection] = w.create(w.owner, collection, "bystander")
	}
	w.finishBuild(w.owner, w.bystanders[client.Templates].ID)
	before := w.bystanderState()
	t.Cleanup(func() {
		if after := w.bystanderState(); after != before {
			t.Errorf("the bystanders were\n%s\nand are\n%s", before, after)
		}
	})
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (w *world) finishBuild(c *client.Client, id string) {
	for _, err := range client.Frames[any](w.Context(), c, "GET", client.Path(client.Templates, id, "logs")+"?follow=true", nil) {
		if err != nil {
			w.Fatal(err)
		}
	}
}

func (w *world) bystanderState() string {
	s := w.fake.State() // newest first
	return string(must(json.Marshal([]any{s.Sandboxes[len(s.Sandboxes)-1], s.Networks[len(s.Networks)-1], s.Disks[len(s.Disks)-1], s.Templates[len(s.Templates)-1], s.Devices[len(s.Devices)-1]})))
}

// wantExtra checks the names of all that exists besides the bystanders.
func (w *world) wantExtra(want ...string) {
	w.Helper()
	var names []string
	for collection := range bodies {
		for _, r := range must(client.List[client.Sandbox](w.Context(), w.owner, collection)) {
			if r.ID != w.bystanders[collection].ID && !r.Gone() {
				names = append(names, r.Name)
			}
		}
	}
	if slices.Sort(names); !slices.Equal(names, want) {
		w.Errorf("besides the bystanders there are %q, want %q", names, want)
	}
}

func (w *world) create(c *client.Client, collection, name string) resource {
	w.Helper()
	r, err := client.Call[resource](w.Context(), c, "POST", collection, body(collection, name))
	if err != nil {
		w.Fatal(err)
	}
	return r
}

// want checks the status of a request, written "METHOD PATH [BODY]". Any success is 200.
func (w *world) want(c *client.Client, status int, format string, args ...any) {
	w.Helper()
	parts := strings.SplitN(fmt.Sprintf(format, args...), " ", 3)
	var content any
	if len(parts) == 3 {
		content = json.RawMessage(parts[2])
	}
	if err := c.Do(w.Context(), parts[0], parts[1], content, nil); (err == nil) != (status == 200) || (err != nil && client.StatusOf(err) != status) {
		w.Errorf("%s: got %v, want %d", parts, err, status)
	}
}

func (w *world) open() *live.Proxy {
	w.Helper()
	p, err := live.Open(w.Context(), w.options)
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { p.Close(w.Context()) })
	return p
}

// join starts a session, and returns the client that the code under test would have.
func (w *world) join(p *live.Proxy) (*live.Session, *client.Client) {
	s := p.Session()
	return s, must(client.New(w.serve(s), s.Key))
}

func (w *world) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	w.Cleanup(server.Close)
	return server.URL
}

// interpose puts a handler between the proxy and the control plane.
func (w *world) interpose(handle func(rw http.ResponseWriter, r *http.Request, next http.Handler)) {
	next := httputil.NewSingleHostReverseProxy(must(url.Parse(w.fake.URL)))
	w.options.URL = w.serve(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) { handle(rw, r, next) }))
}

func (w *world) ledgers() []string { return must(filepath.Glob(filepath.Join(w.options.Dir, "*"))) }
