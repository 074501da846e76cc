package api

import (
	"encoding/base64"
	"strings"
	"testing"
)

func diskBody(name string) object {
	return object{"name": name, "kind": "s3", "config": object{"bucket": "b", "endpoint": "https://s3.test"}, "credentials": object{"access_key": "id", "secret_key": "hush"}}
}

func TestDisks(t *testing.T) {
	for name, fake := range map[string]func(testing.TB) *fixture{"guest": withGuests, "folder": withoutGuests} {
		t.Run(name, func(t *testing.T) {
			f := fake(t)
			for field, wrong := range (object{"name": "-a", "kind": "nfs", "config": object{"bucket": "b", "endpoint": "s3.test"}, "credentials": nil}) {
				body := diskBody("data")
				body[field] = wrong
				f.want(400, "POST /v1/disks", body)
			}
			f.equal(strings.Contains(f.want(200, "POST /v1/disks", diskBody("data"), `"id":"disk_`).text, "hush"), false)
			f.want(409, "POST /v1/disks", diskBody("data"))
			f.want(200, "PATCH /v1/disks/data", diskBody(""), `"name":"data"`)

			writer, reader := f.create(object{"disks": []object{{"disk_id": "data", "mount_path": "/mnt/all/"}}}), f.create(nil)
			f.want(200, "PUT "+writer+"/files?path=/mnt/all/part/a", "shared")
			attach := object{"disk_id": "data", "mount_path": "/data", "sub_path": "/part/"}
			f.want(200, "POST "+reader+"/disks", attach, `"id":"sb-`)
			f.want(409, "POST "+reader+"/disks", attach)
			f.want(200, "GET "+reader+"/files?path=/data/a", nil, "shared")
			f.want(200, "GET "+reader+"/disks", nil, `"mount_path":"/data","sub_path":"part","mount_status":"mounted"`)
			f.want(400, "DELETE "+reader+"/disks/data", nil)
			f.want(200, "DELETE "+reader+"/disks/data?mount_path=/data", nil)
			f.want(404, "GET "+reader+"/files?path=/data/a", nil)

			f.move(writer, "pause")
			f.want(200, "GET "+writer+"/disks", nil, `"mount_path":"/mnt/all","mount_status":"pending"`)
			f.want(409, "POST "+writer+"/disks", attach, "paused")
			f.want(409, "DELETE /v1/disks/data", nil)
			f.want(200, "DELETE "+writer+"/disks/data?mount_path=/mnt/all", nil)
			f.want(200, "DELETE /v1/disks/data", nil, `"deleted":true`)
			f.want(404, "GET /v1/disks/data", nil)
		})
	}
}

func TestSubPathFollowsNoLink(t *testing.T) {
	f := withGuests(t)
	f.want(200, "POST /v1/disks", diskBody("data"))
	box := f.create(object{"disks": []object{{"disk_id": "data", "mount_path": "/data"}}})
	f.sh(box, "ln -s "+t.TempDir()+" /data/out; mkdir -p /data/shut/in; chmod 0 /data/shut")
	f.want(200, "POST "+box+"/disks", object{"disk_id": "data", "mount_path": "/out", "sub_path": "out"})
	f.want(200, "GET "+box+"/disks", nil, `"mount_status":"failed"`)
}

const from = "FROM nodeops/sandbox:debian\n"

func TestTemplateRules(t *testing.T) {
	f := withoutGuests(t)
	submit := func(status int, name, dockerfile string, texts ...string) string {
		t.Helper()
		return "/v1/templates/" + f.want(status, "POST /v1/templates", object{"name": name, "dockerfile": dockerfile}, texts...).get("id")
	}
	for dockerfile, text := range map[string]string{"": "required", "RUN true": "no FROM", "FROM debian": "not allowed", from + from: "one stage", from + "copy a b": "COPY"} {
		submit(400, "a", dockerfile, text)
	}
	submit(400, "A", from)
	plain := submit(200, "plain", "# why\nfrom --platform=linux/amd64 \\\n  nodeops/sandbox:alpine AS one", `"id":"tpl_`, `"base":"nodeops/sandbox:alpine","status":"pending"`)
	f.want(404, "GET /v1/templates/plain", nil)
	f.want(400, createRoute, createBody(object{"rootfs": "plain"}))
	submit(409, "plain", from)
	running := submit(200, "running", from+"RUN true")
	submit(429, "third", from)
	f.want(200, "GET "+plain+"/logs?follow=true", nil, `"attempt":1`, `{"final":true,"status":"ready"}`)
	f.want(200, "GET "+running+"/logs?follow=true", nil, "the remedy", `"status":"failed"`)
	f.equal(f.want(200, "GET /v1/templates/plain", nil, "built_at").get("dockerfile"), nil)
	f.want(200, "GET "+plain+"?include=dockerfile", nil, "# why")
	f.create(object{"rootfs": "plain"})
	f.want(200, "DELETE /v1/templates/plain", nil)
	f.want(404, "DELETE "+plain, nil)
}

func TestTemplateBuild(t *testing.T) {
	f := withGuests(t)
	build := func(name, steps, status string) string {
		path := "/v1/templates/" + f.want(200, "POST /v1/templates", object{"name": name, "dockerfile": from + steps}).get("id")
		f.want(200, "GET "+path+"/logs?follow=true", nil, `"status":"`+status)
		return path
	}
	build("tools", "ARG A=1\nENV B=\"$A 2\"\nWORKDIR /work/x\nRUN echo $B \\\n > made\nRUN [\"cp\", \"made\", \"copy\"]", "ready")
	box := f.create(object{"rootfs": "tools"})
	f.want(200, "DELETE /v1/templates/tools", nil)
	f.equal(f.sh(box, "cat /work/x/copy"), "1 2")
	f.want(200, "GET "+build("broken", "RUN echo oo$((1+1))ps >&2; exit 9", "failed")+"/logs", nil, "oo2ps\nstep 2 failed: exit code 9\n")
}

func TestDevices(t *testing.T) {
	f := withoutGuests(t)
	body := object{"name": "laptop", "pubkey": base64.StdEncoding.EncodeToString(make([]byte, 32)), "os": "linux"}
	f.want(400, "POST /v1/devices", object{"name": "laptop", "pubkey": "aGk="})
	device := "/v1/devices/" + f.want(200, "POST /v1/devices", body, `"id":"dev-`, `"client_ip":"10.`).get("id")
	f.want(409, "POST /v1/devices", body)
	f.want(404, "POST "+device+"/networks", object{"network_id": "lan"})
	f.want(200, "POST /v1/networks", object{"name": "lan"})
	f.want(200, "POST "+device+"/networks", object{"network_id": "lan"})
	f.equal(f.send("GET "+device+"/networks", nil).get("0.network_name"), "lan")
	f.want(200, "DELETE "+device+"/networks/lan", nil)
	f.want(200, "GET "+device+"/networks", nil, `"data":[]`)
	f.equal(f.send("GET /v1/devices", nil).get("data.0.os"), "linux")
	f.want(200, "DELETE "+device, nil)
	f.want(404, "GET "+device, nil)
}
