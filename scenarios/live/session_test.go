package live_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/createos"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

func TestNoRouteOfTheContractReachesABystander(t *testing.T) {
	w := newWorld(t)
	_, c := w.join(w.open())
	calls, tried := len(w.fake.Calls()), 0
	for _, endpoint := range must(contract.Read("bundled", createos.Contract)).Endpoints {
		collection, below, _ := strings.Cut(endpoint.Path, "/{id}")
		bystander, ok := w.bystanders[collection]
		if !ok || collection == endpoint.Path {
			continue
		}
		for _, ref := range []string{bystander.ID, bystander.Name} {
			tried++
			err := c.Do(t.Context(), endpoint.Method, collection+"/"+ref+strings.NewReplacer("{", "", "}", "").Replace(below), nil, nil)
			if status := client.StatusOf(err); status != 404 && status != 403 {
				t.Errorf("%s with %s: %v", endpoint, ref, err)
			}
		}
	}
	if sent := w.fake.Calls()[calls:]; len(sent) > 0 || tried < 100 {
		t.Errorf("of %d requests, these were sent on: %v", tried, sent)
	}
}

func TestBodiesCannotNameABystander(t *testing.T) {
	w := newWorld(t)
	_, c := w.join(w.open())
	box, device := w.create(c, client.Sandboxes, "mine").ID, w.create(c, client.Devices, "mine").ID
	for _, ref := range []func(string) string{func(string) string { return "bystander" }, func(kind string) string { return w.bystanders[kind].ID }} {
		w.want(c, 404, `POST /v1/sandboxes/%s/networks {"id": %q}`, box, ref(client.Networks))
		w.want(c, 404, `POST /v1/devices/%s/networks {"network_id": %q}`, device, ref(client.Networks))
		w.want(c, 404, `DELETE /v1/sandboxes/%s/networks/%s`, box, ref(client.Networks))
		w.want(c, 404, `POST /v1/sandboxes/%s/disks {"disk_id": %q, "mount_path": "/mnt"}`, box, ref(client.Disks))
		w.want(c, 404, `POST /v1/sandboxes {"shape": "s-1vcpu-1gb", "disks": [{"disk_id": %q, "mount_path": "/mnt"}]}`, ref(client.Disks))
		w.want(c, 400, `POST /v1/sandboxes {"shape": "s-1vcpu-1gb", "rootfs": %q}`, ref(client.Templates))
		w.want(c, 200, `POST /v1/sandboxes {"shape": "s-1vcpu-1gb", "networks": [{"id": %q}]}`, ref(client.Networks)) // but it does not join
	}
	w.want(c, 403, `POST /v1/sandboxes/%s/networks {"ID": "bystander"}`, box)
	w.want(c, 403, `POST /v1/sandboxes {"shape": "s-1vcpu-1gb", "networks": [{"Id": "bystander"}]}`)
	w.want(c, 403, `POST /v1/sandboxes {"shape": "s-1vcpu-1gb", "snapshot_id": "x"}`)
	w.want(c, 400, `POST /v1/sandboxes []`)
	w.want(c, 400, `GET /v1/sandboxes/%s/processes/a%%2Fb`, box)
	w.want(c, 409, `POST /v1/templates %s`, body(client.Templates, "bystander"))
	for _, route := range []string{"POST /v1/sandboxes/" + box + "/access-token", "POST /v1/sandboxes/" + box + "/bandwidth/recharge", "GET /v1/metrics", "GET /_fake/state", "GET /v2/new"} {
		w.want(c, 403, "%s", route)
	}
	if members := w.fake.State().Networks[0].Members; len(members) > 0 {
		t.Errorf("the bystander network has the members %v", members)
	}
}

func TestASessionSeesOnlyItsOwn(t *testing.T) {
	w := newWorld(t)
	p := w.open()
	_, c := w.join(p)
	_, other := w.join(p)
	for collection := range bodies {
		mine := w.create(c, collection, "mine")
		if rows := must(client.List[resource](t.Context(), c, collection)); len(rows) != 1 || rows[0] != mine {
			t.Errorf("%s lists %v", collection, rows)
		}
		if rows := must(client.List[resource](t.Context(), other, collection)); len(rows) != 0 {
			t.Errorf("%s lists %v to another session", collection, rows)
		}
		w.want(other, 404, "DELETE %s/%s", collection, mine.ID)
	}
	second := w.create(c, client.Sandboxes, "second")
	page := must(client.Get[client.Page[client.Sandbox]](t.Context(), c, client.Sandboxes+"?status=running&limit=1&offset=1"))
	if len(page.Data) != 1 || page.Data[0].Name != "mine" || page.Data[0].Labels != nil || page.Pagination.Total != 2 {
		t.Errorf("the second page is %+v", page)
	}
	if who := string(must(client.Get[json.RawMessage](t.Context(), c, "/v1/whoami"))); !strings.Contains(who, `"running":2,"total":2`) {
		t.Errorf("whoami says %s", who)
	}
	w.want(c, 200, "GET /v1/sandboxes/by-ip/%s", second.IP)
	w.want(c, 404, "GET /v1/sandboxes/by-ip/%s", w.bystanders[client.Sandboxes].IP)

	joiner := w.create(w.owner, client.Sandboxes, "joiner").ID
	w.want(w.owner, 200, `POST /v1/sandboxes/%s/networks {"id": "mine"}`, joiner)
	w.want(c, 200, `POST /v1/sandboxes/%s/networks {"id": "mine"}`, second.ID)
	if network := must(client.Get[client.Network](t.Context(), c, "/v1/networks/mine")); len(network.Members) != 1 || network.MemberCount != 1 {
		t.Errorf("the network is %+v", network)
	}
	w.want(w.owner, 200, "DELETE /v1/sandboxes/%s", joiner)
	w.fake.Settle()

	for _, key := range []string{"", w.fake.Key, other.Header.Get(client.KeyHeader)} {
		w.want(must(client.New(c.URL(), key)), 401, "GET /v1/sandboxes")
	}
	w.want(must(client.New(c.URL(), "")), 200, "GET /v1/shapes")
}

func TestTheCapHoldsAcrossSessionsAndForks(t *testing.T) {
	w := newWorld(t)
	p := w.open()
	_, c := w.join(p)
	source := w.create(c, client.Sandboxes, "source").ID
	w.want(c, 200, "POST /v1/sandboxes/%s/pause", source)
	must(c.Await(t.Context(), source, "paused"))
	w.want(c, 400, `POST /v1/sandboxes {"shape": "nope"}`) // takes no place

	var made, refused atomic.Int32
	var group sync.WaitGroup
	for i := range 8 {
		_, racer := w.join(p)
		group.Go(func() {
			if err := racer.Do(t.Context(), "POST", client.Sandboxes, body(client.Sandboxes, fmt.Sprint("r", i)), nil); err == nil {
				made.Add(1)
			} else if client.StatusOf(err) == 429 {
				refused.Add(1)
			}
		})
	}
	if group.Wait(); made.Load() != 2 || refused.Load() != 6 {
		t.Fatalf("%d were made and %d refused", made.Load(), refused.Load())
	}
	w.want(c, 429, "POST /v1/sandboxes/%s/fork", source)

	// A place is free again even if the proxy did not see the sandbox go.
	w.want(w.owner, 200, "DELETE /v1/sandboxes/%s", w.fake.State().Sandboxes[0].ID)
	w.want(c, 200, "POST /v1/sandboxes/%s/fork", source)
	if err := p.Close(t.Context()); err != nil {
		t.Error(err)
	}
	w.wantExtra()
}

func TestTheKeyGoesNowhereElse(t *testing.T) {
	w := newWorld(t)
	key := w.fake.Key
	elsewhere := w.serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		switch {
		case r.URL.Path == "/v1/egress/presets": // echoes the key, in two pieces
			rw.Header().Set("X-Request-Id", key)
			rw.Header().Set("Set-Cookie", key)
			fmt.Fprint(rw, "<"+key[:9])
			rw.(http.Flusher).Flush()
			fmt.Fprint(rw, key[9:]+key[:3]+">"+key[:4])
		case r.URL.Path == client.Disks:
			http.Error(rw, "bad key "+key, http.StatusUnauthorized)
		case r.URL.Path == client.Devices || r.URL.Path == "/v1/rootfs":
			http.Redirect(rw, r, elsewhere, http.StatusTemporaryRedirect)
		case r.URL.Path == "/v1/shapes" && r.Header.Get(client.KeyHeader) != "":
			t.Error("an open route was sent a key")
		default:
			next.ServeHTTP(rw, r)
		}
	})
	s, c := w.join(w.open())
	stars := strings.Repeat("*", len(key))
	for path, want := range map[string]string{
		"/v1/egress/presets": "<" + stars + key[:3] + ">" + key[:4], client.Disks: "bad key " + stars, client.Devices: "307", "/v1/rootfs": "redirect", "/v1/shapes": "success",
	} {
		request := must(http.NewRequest("GET", c.URL()+path, nil))
		request.Header.Set(client.KeyHeader, s.Key)
		reply := must(http.DefaultClient.Do(request)) //nolint:bodyclose // on the next line
		text := fmt.Sprint(reply.Header, string(must(io.ReadAll(reply.Body))), reply.Body.Close())
		if strings.Contains(text, key) || !strings.Contains(text, want) {
			t.Errorf("%s gave %s", path, text)
		}
	}
}

func TestAReplyMayStartBeforeTheRequestHasEnded(t *testing.T) {
	w := newWorld(t)
	w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != "PUT" {
			next.ServeHTTP(rw, r)
			return
		}
		controller := http.NewResponseController(rw)
		_, _ = controller.EnableFullDuplex(), controller.Flush()
		_, _ = io.Copy(rw, r.Body)
	})
	_, c := w.join(w.open())
	content, sender := io.Pipe()
	defer time.AfterFunc(10*time.Second, func() { sender.Close() }).Stop()
	reply := must(c.Open(t.Context(), "PUT", client.SandboxPath(w.create(c, client.Sandboxes, "mine").ID, "files"), io.MultiReader(strings.NewReader("early "), content)))
	defer reply.Close()
	fmt.Fprint(sender, "late")
	sender.Close()
	if echo, err := io.ReadAll(reply); string(echo) != "early late" {
		t.Errorf("got %q, %v", echo, err)
	}
}

func TestOpenHasNoDefaults(t *testing.T) {
	w := newWorld(t)
	for want, change := range map[string]func(*live.Options){
		"URL must be http(s)": func(o *live.Options) { o.URL = "" },
		"must be https":       func(o *live.Options) { o.URL = strings.Replace(o.URL, "127.0.0.1", "0.0.0.0", 1) },
		"needs an API key":    func(o *live.Options) { o.Key = "" },
		"visible characters":  func(o *live.Options) { o.Key += "\n" },
		"invalid api key":     func(o *live.Options) { o.Key = "wrong-key" },
		"folder":              func(o *live.Options) { o.Dir = "" },
		"negative":            func(o *live.Options) { o.MaxSandboxes = -1 },
	} {
		options := w.options
		change(&options)
		if _, err := live.Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStreamsUpgradesAndIngressAreRelayed(t *testing.T) {
	isolatetest.Require(t)
	w := newWorld(t)
	s, c := w.join(w.open())
	box := w.create(c, client.Sandboxes, "mine").ID
	if err := c.Upload(t.Context(), box, "/work/page", strings.NewReader("hello")); err != nil {
		t.Fatal(err)
	}

	shell := must(c.Upgrade(t.Context(), client.SandboxPath(box, "shell")))
	defer shell.Close()
	keys := "cat /work/page; exit\n"
	must(shell.Write(append([]byte{0, 0, 0, 0, byte(len(keys))}, keys...)))
	if screen, _ := io.ReadAll(shell); !strings.Contains(string(screen), "hello") {
		t.Errorf("the shell showed %q", screen)
	}

	template := must(c.Sandbox(t.Context(), box)).IngressURLTemplate
	_ = c.Do(t.Context(), "GET", strings.Replace(strings.TrimPrefix(template, c.URL()), "<port>", "8000", 1)+"/a?b=c", nil, nil)
	if calls := w.fake.Calls(); !strings.HasPrefix(template, c.URL()) || !strings.HasSuffix(calls[len(calls)-1].Path, box[3:]+"-8000/a?b=c") {
		t.Errorf("%s led to %v", template, calls[len(calls)-1])
	}
	w.want(c, 404, "GET /_ingress/%s-8000/", w.bystanders[client.Sandboxes].ID[3:])

	// A frame arrives while the command runs, and the end of the session cuts the stream.
	var frames []string
	for frame, err := range client.Frames[client.ExecFrame](t.Context(), c, "POST", client.SandboxPath(box, "exec"), client.Command{Cmd: "sh", Args: []string{"-c", "echo a; sleep 100"}, Stream: true}) {
		if frames = append(frames, fmt.Sprint(frame.Stdout, err)); len(frames) == 1 {
			must(s.Close(t.Context()))
		}
	}
	if fmt.Sprint(frames) != "[a\n<nil> unexpected EOF]" {
		t.Errorf("the frames are %q", frames)
	}
}
