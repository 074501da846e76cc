package api

import (
	"crypto/ed25519"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

// TestCreateChecksInOrder starts with every fault at once, and mends the one that is reported.
func TestCreateChecksInOrder(t *testing.T) {
	f := start(t, Options{Strict: true, NoGuests: errors.New("none")})
	f.create(object{"name": "taken", "rootfs": "debian:13"})
	f.SetQuotas(Quotas{Shapes: []string{"s-1vcpu-1gb", "huge"}})
	steps := []struct {
		field  string
		wrong  any
		status int
		text   string
	}{
		{"host_id", "h", 403, "host_id"},
		{"egress", []string{"@nope"}, 400, "@nope"},
		{"rootfs", "", 400, "rootfs is required"},
		{"shape", "", 400, `"shape":"required"`},
		{"bandwidth_quota_bytes", 1, 400, "bandwidth_quota_bytes"},
		{"region", "mars", 400, "unknown region"},
		{"envs", object{"1A": ""}, 400, "envs"},
		{"labels", object{"a": strings.Repeat("x", 1025)}, 400, "labels"},
		{"ssh_pubkeys", []string{"ssh-ed25519 AAAA"}, 400, "ssh"},
		{"networks", []object{{"name": "n"}}, 400, "networks"},
		{"disks", []object{{"disk_id": "d", "mount_path": "/etc/"}}, 400, "mount_path"},
		{"name", strings.Repeat("a", 23), 400, "22"},
		{"name", "a_b", 400, "lower-case"},
		{"auto_pause_after_seconds", 59, 400, "auto_pause"},
		{"shape", "s-8vcpu-8gb", 403, "plan"},
		{"rootfs", "plan9", 400, "plan9"},
		{"shape", "huge", 400, `"shape":"unknown"`},
		{"name", "taken", 409, "in use"},
		{"disks", []object{{"disk_id": "d", "mount_path": "/mnt"}}, 404, "disk"},
		{"disk_mib", 1000, 400, "disk_mib"},
	}
	for i, step := range steps {
		body := createBody(object{"rootfs": "debian:13"})
		for j := len(steps) - 1; j >= i; j-- {
			body[steps[j].field] = steps[j].wrong
		}
		f.want(step.status, createRoute, body, step.text)
	}
	f.equal(len(f.State().Sandboxes), 1)
}

func TestCreateReply(t *testing.T) {
	f := withoutGuests(t)
	a := f.want(200, createRoute, createBody(object{"envs": object{"A": "hidden"}, "egress": []string{" @dns", "", "1.1.1.1:53"}, "networks": []object{{"id": "unknown"}}}),
		`"status":"running"`, `"rootfs":"devbox:1"`, `"egress":["1.1.1.1:53","8.8.8.8:53"]`, `"bandwidth_quota_bytes":53687091200`)
	f.equal(regexp.MustCompile(`^sb-[0-9a-hjkmnp-tv-z]{26}$`).MatchString(a.get("id")), true)
	f.equal(a.get("created_at"), nil)
	got := f.want(200, "GET /v1/sandboxes/by-ip/"+a.get("ip"), nil, `"envs":["A"]`, `"ingress_enabled":false`, a.get("id"))
	f.equal(strings.Contains(got.text, "hidden") || strings.Contains(got.text, "null"), false)
	f.want(404, "GET /v1/sandboxes/"+a.get("name"), nil, "sandbox not found")
	f.want(400, "GET /v1/sandboxes/by-ip/x", nil)
}

func TestLifecycle(t *testing.T) {
	f := withoutGuests(t)
	box := f.create(object{"name": "first", "ingress_enabled": true, "egress": []string{"a.test"}})
	address := f.send("GET "+box, nil).get("ip")
	f.want(200, "PUT "+box+"/files?path=/root/a", "kept")
	f.want(409, "POST "+box+"/resume", nil, "sandbox is running, expected paused or error")
	pausing := f.want(202, "POST "+box+"/pause", nil, `"status":"pausing"`)
	f.equal(pausing.header.Get("X-Poll-After")+pausing.get("ingress_url_template"), "2<nil>")
	f.want(202, "POST "+box+"/pause", nil)
	f.want(409, "POST "+box+"/fork", nil, "source must be paused")
	f.until("paused", func() bool { return f.status(box) == "paused" })
	f.want(409, "POST "+box+"/pause", nil, "sandbox is paused, expected running")
	f.want(409, "POST "+box+"/exec", script("true"), "paused")

	f.want(400, "POST /v1/sandboxes/none/fork", object{"bandwidth_quota_bytes": 0})
	f.want(404, "POST /v1/sandboxes/none/fork", nil)
	fork := "/v1/sandboxes/" + f.want(202, "POST "+box+"/fork", "{not json", `"status":"forking"`, `"egress":["a.test"]`, `"forked_from":"`+path.Base(box)).get("id")
	asleep := "/v1/sandboxes/" + f.want(202, "POST "+box+"/fork", object{"start_paused": true, "egress": []string{"@dns"}}, `"egress":["@dns"]`).get("id")
	f.move(box, "resume")
	f.equal([]string{f.status(box), f.status(fork), f.status(asleep)}, "[running running paused]")
	f.want(200, "GET "+fork+"/files?path=/root/a", nil, "kept")
	f.want(404, "GET /v1/sandboxes/by-ip/"+address, nil)
	f.equal(f.send("GET /v1/sandboxes?status=paused", nil).get("data.0.id"), path.Base(asleep))

	f.want(200, "DELETE "+box, nil, `"status":"destroying"`)
	f.want(409, createRoute, createBody(object{"name": "first"}))
	f.Settle()
	f.want(200, "DELETE "+box, nil, `"status":"destroyed"`)
	f.want(200, "GET "+box, nil, "destroyed_at")
	f.create(object{"name": "first"})
	f.equal(f.send("GET /v1/whoami", nil).get("stats"), "map[other:0 paused:1 running:2 total:4]")
}

func TestDeleteOvertakesTransition(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	f.move(box, "pause")
	fork := "/v1/sandboxes/" + f.want(202, "POST "+box+"/fork", nil).get("id")
	f.want(202, "POST "+box+"/resume", nil)
	f.want(200, "DELETE "+box, nil)
	f.Settle()
	f.equal(f.status(box)+" "+f.sh(fork, "echo forked"), "destroyed forked")
}

func TestAutoPause(t *testing.T) {
	f := withoutGuests(t)
	idle, busy, spared := f.create(object{"auto_pause_after_seconds": 600}), f.create(nil), f.create(object{"auto_pause_after_seconds": 60})
	f.want(400, "PATCH "+busy, object{"auto_pause_after_seconds": 86401})
	f.want(200, "PATCH "+busy, object{"auto_pause_after_seconds": 600})
	f.want(200, "PATCH "+spared, object{"auto_pause_after_seconds": 1, "disable_auto_pause": true})
	f.Advance(8 * time.Minute)
	f.equal(f.status(idle), "running") // and looking is no activity
	f.want(200, "PUT "+busy+"/files?path=/root/a", "a")
	f.want(200, "POST /_fake/clock", object{"advance": "3m"})
	f.equal([]string{f.status(idle), f.status(busy), f.status(spared)}, "[paused running running]")
	f.move(idle, "resume")
	f.Advance(8 * time.Minute)
	f.equal([]string{f.status(idle), f.status(busy)}, "[running paused]")
}

func TestQuotas(t *testing.T) {
	f := withoutGuests(t)
	f.want(200, "PUT /_fake/quotas", object{"sandboxes": 1, "sandboxes_per_day": 2, "networks": 1})
	box := f.create(nil)
	f.move(box, "pause")
	f.equal(f.want(429, createRoute, createBody(nil), "concurrent").header.Get("Retry-After"), "")
	f.want(429, "POST "+box+"/fork", nil)
	f.move(box, "resume")
	f.want(200, "DELETE "+box, nil)
	f.want(200, "DELETE "+f.create(nil), nil)
	f.want(429, createRoute, createBody(nil), "daily")
	f.Advance(25 * time.Hour)
	box = f.create(nil)
	f.want(200, "POST /v1/networks", object{"name": "a"})
	f.want(429, "POST /v1/networks", object{"name": "b"})
	f.want(200, "POST "+box+"/bandwidth/recharge", object{"add_bytes": 1}, `"quota_bytes":53687091201`)
	f.SetQuotas(Quotas{NoCredit: true})
	f.want(402, createRoute, createBody(nil))
	f.want(400, "POST "+box+"/bandwidth/recharge", object{"add_bytes": 0})
	f.want(402, "POST "+box+"/bandwidth/recharge", object{"add_bytes": 1})
}

func TestLabelsAndKeys(t *testing.T) {
	f := withoutGuests(t)
	box := f.create(object{"labels": object{"a": "1"}})
	f.create(object{"labels": object{"a": "1", "b": "3"}})
	f.want(200, "PATCH "+box, object{"labels": object{"b": "2"}}, `"labels":{"a":"1","b":"2"}`)
	for filter, total := range map[string]int{`{"a":"1"}`: 2, `{"a":"1","b":"2"}`: 1, `{"c":""}`: 0} {
		f.equal(f.send("GET /v1/sandboxes?labels="+url.QueryEscape(filter), nil).get("pagination.total"), total)
	}
	f.want(400, "GET /v1/sandboxes?labels=a", nil)

	key, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	line := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
	f.want(200, "POST "+box+"/ssh-pubkeys", object{"keys": []string{line + " me@here", "no-pty " + line}}, `"count":1`)
	f.want(200, "GET "+box, nil, `["`+line+`"]`)
	f.want(400, "POST "+box+"/ssh-pubkeys", object{"keys": []string{}})
}

func TestWhatNeedsAGuestGivesTheRemedy(t *testing.T) {
	f := withoutGuests(t)
	box := f.create(object{"ingress_enabled": true})
	for _, call := range []string{"POST " + box + "/exec", "GET " + box + "/processes", "POST " + box + "/tunnel/80", "POST " + box + "/shell", "GET /_ingress/" + path.Base(box)[3:] + "-80"} {
		f.want(501, call, nil, `"data":"this needs a guest: the remedy"`)
	}
}
