package api

import (
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"
)

func (f *fixture) inject(fault Fault) {
	f.t.Helper()
	if err := f.Inject(fault); err != nil {
		f.t.Fatal(err)
	}
}

func TestStatusFault(t *testing.T) {
	f := withoutGuests(t)
	f.want(200, "POST /_fake/faults", object{"route": "GET /v1/sandboxes", "contains": "paused", "status": 429, "skip": 1, "times": 2})
	f.with("User-Agent", ObserverAgent).want(200, "GET /v1/sandboxes?status=paused", nil)
	f.want(200, "GET /v1/sandboxes", nil)
	for i, status := range []int{200, 429, 429, 200} {
		f.equal(len(f.Unfired()) == 1, i < 2)
		f.want(status, "GET /v1/sandboxes?status=paused", nil)
	}
	f.equal(views(f.Calls(), func(c Call) int { return c.Status }), "[200 200 429 429 200]")

	f.inject(Fault{Route: "GET /v1/whoami", Status: 503, Times: -1})
	f.want(503, "GET /v1/whoami", nil, `"code":503`, `"status":"error"`)
	f.want(503, "GET /v1/whoami", nil)
	f.want(200, "DELETE /_fake/faults", nil)
	f.want(200, "GET /v1/whoami", nil)
}

func TestFaultsThatCannotWorkAreRefused(t *testing.T) {
	f := withoutGuests(t)
	for _, fault := range []object{
		{"route": "GET /v1/none", "status": 500}, {"route": createRoute}, {"route": createRoute, "status": 200}, {"route": createRoute, "staus": 500},
		{"route": createRoute, "status": 503, "after_bytes": 1}, {"route": "GET /v1/whoami", "fail": true}, {"route": createRoute, "delay": "soon"},
	} {
		f.want(400, "POST /_fake/faults", fault)
	}
	f.want(400, "POST /_fake/clock", object{"advance": "-1s"})
}

func TestUploadBreaksOff(t *testing.T) {
	f := withoutGuests(t)
	file := f.create(nil) + "/files?path=/tmp/a"
	f.inject(Fault{Route: "PUT /v1/sandboxes/:id/files", Status: 503, AfterBytes: 3})
	f.want(503, "PUT "+file, strings.Repeat("x", 4<<20), `"status":"error"`)
	f.equal(f.send("GET "+file, nil).text, "xxx")
}

func TestDroppedStream(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	f.inject(Fault{Route: "POST " + box + "/exec", Drop: true, AfterBytes: 5})
	r, err := f.open("POST "+box+"/exec?stream=true", script("touch /root/ran; echo hi; sleep 999"))
	if err != nil {
		t.Fatal(err)
	}
	defer r.Body.Close()
	text, err := io.ReadAll(r.Body)
	f.equal(string(text), `{"std`)
	f.equal(errors.Is(err, io.ErrUnexpectedEOF), true)
	f.equal(f.sh(box, "ls /root/ran"), "/root/ran")
}

func TestSlowStart(t *testing.T) {
	f := withoutGuests(t)
	f.want(200, "POST /_fake/faults", object{"route": createRoute, "delay": "1h", "times": 2})
	var creating sync.WaitGroup
	begin := func(status, count int) {
		creating.Go(func() { f.want(status, createRoute, createBody(nil)) })
		f.until("it is listed", func() bool { return len(f.State().Sandboxes) == count })
	}
	begin(200, 1)
	f.Advance(59 * time.Minute)
	f.equal(f.send("GET /v1/sandboxes", nil).get("data.0.status"), "creating")
	f.Advance(time.Minute)
	creating.Wait()
	begin(409, 2)
	f.want(200, "DELETE /v1/sandboxes/"+f.State().Sandboxes[0].ID, nil)
	creating.Wait()
}

func TestLateFailures(t *testing.T) {
	f := withoutGuests(t)
	box := f.create(object{"envs": object{"A": "1"}})
	for _, route := range []string{createRoute, "POST " + box + "/fork", "POST " + box + "/resume"} {
		f.inject(Fault{Route: route, Fail: true})
	}
	f.want(502, createRoute, createBody(nil))
	f.move(box, "pause")
	f.move(box, "fork")
	f.move(box, "resume")
	f.equal(views(f.State().Sandboxes, func(s SandboxState) string { return s.Status }), "[failed failed error]")
	f.want(200, "DELETE /v1/sandboxes/"+f.State().Sandboxes[0].ID, nil, `"status":"failed"`)
	f.move(box, "resume")
	state := f.want(200, "GET /_fake/state", nil)
	f.equal(state.get("sandboxes.2.status")+state.get("sandboxes.2.env.A"), "running1")
	f.equal(f.send("GET /_fake/calls", nil).get("2.route"), "POST /v1/sandboxes/{id}/pause")
}
