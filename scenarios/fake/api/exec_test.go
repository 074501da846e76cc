package api

import (
	"strings"
	"testing"
	"time"
)

func TestExec(t *testing.T) {
	f := withGuests(t)
	box := f.create(object{"name": "here", "envs": object{"A": "1", "B": "2"}})
	call := "POST " + box + "/exec"
	f.equal(f.sh(box, `echo $A$B $HOME $TERM $HOSTNAME $UID`), "12 /root linux here 0")
	f.want(200, call, object{"cmd": "printenv", "args": []string{"A", "B"}, "env": object{"A": ""}}, `"stdout":"\n2\n"`)
	f.want(400, call, object{"cmd": "true", "env": object{"C": "3"}}, `env key \"C\" was not declared`)
	f.want(400, call, "{}", "required")
	f.want(200, call, object{"cmd": "cat", "stdin": "a\x00b"}, `"stdout":"a\u0000b"`)
	f.want(200, call, script("echo oops >&2; exit 7"), `"exit_code":7,"stderr":"oops\n"`)
	f.want(200, call, script("kill -9 $$"), `"exit_code":-1`)
	f.want(200, call, object{"cmd": "echo hi"}, `"exit_code":-1`, `"error":`)
	f.equal(f.sh(box, "yes | head -c 2000000")[maxExecOutput:], "\n[truncated at 1 MiB]")
}

func TestExecStream(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	call := "POST " + box + "/exec?stream=true"
	f.equal(f.want(200, call, script("echo hi; exit 3")).text, "{\"stdout\":\"hi\\n\"}\n{\"exit_code\":3}\n")
	f.equal(strings.Count(f.want(200, call, object{"cmd": "nothing"}, `{"error":"start: `).text, "\n"), 1)
	f.want(200, call, object{"cmd": "true", "env": object{"C": ""}}, `creation","exit_code":-1}`)
	for line := range strings.Lines(f.send(call, script("printf %9000s")).text) {
		f.equal(len(line) <= maxExecFrame+len(`{"stdout":""}`)+1, true)
	}

	next, hangUp := f.lines(call, script("trap 'touch /root/ended; exit' TERM; echo ready >&2; while sleep 0.01; do :; done"))
	f.equal(next(), `{"stderr":"ready\n"}`)
	f.Advance(heartbeatEvery)
	f.equal(next(), `{"hb":true}`)
	_ = hangUp()
	f.until("the command is told to end", func() bool { return f.send("GET "+box+"/files?path=/root/ended", nil).status == 200 })

	next, _ = f.lines(call, script("echo; exec sleep 9999"))
	next()
	f.Advance(time.Hour)
	f.until("the hour ends it", func() bool { return next() == `{"exit_code":-1}` })
}

func TestFiles(t *testing.T) {
	for name, fake := range map[string]func(testing.TB) *fixture{"guest": withGuests, "folder": withoutGuests} {
		t.Run(name, func(t *testing.T) {
			f := fake(t).with("Content-Type", "application/octet-stream")
			box := f.with("Content-Type", "application/json").create(nil)
			put, get := "PUT "+box+"/files?path=", "GET "+box+"/files?path="
			f.want(200, put+"/work/a/b", strings.Repeat("x", 2*maxBody), `"bytes":524288,"path":"/work/a/b"`)
			f.want(200, put+"/work/a/b", "\xff\x00")
			got := f.want(200, get+"/work/a/b", nil)
			f.equal(got.text+got.header.Get("X-File-Mode"), "\xff\x000644")
			for _, bad := range []string{"", "a", "/a/../b", "/a//b", "/a/", "/a%3Fb", "/a%0Ab"} {
				f.want(400, put+bad, "x", `"status":"fail"`)
			}
			f.want(404, get+"/work/none", nil, "file not found")
			f.want(400, get+"/work/a", nil, `"status":"error"`)
			f.want(403, get+"/proc/version", nil, `"status":"error"`)
			f.equal(f.want(403, put+"/dev/x", "x").header.Get("Content-Type"), "text/plain; charset=utf-8")
		})
	}
}

func TestFilesAndCommandsShareADisk(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	f.want(200, "PUT "+box+"/files?path=/work/in", "sent")
	f.sh(box, "cd /work; cp in out; chmod 750 out; ln -s /work link")
	f.equal(f.want(200, "GET "+box+"/files?path=/work/out", nil, "sent").header.Get("X-File-Mode"), "0750")
	f.want(400, "GET "+box+"/files?path=/work/link/out", nil)
	f.move(box, "pause")
	fork := "/v1/sandboxes/" + f.want(202, "POST "+box+"/fork", object{"envs": object{"A": "!"}}).get("id")
	f.move(box, "resume")
	f.equal(f.sh(fork, "cat /work/out; echo $A; rm /work/out"), "sent!")
	f.equal(f.sh(box, "cat /work/out"), "sent")
}

func TestSelfService(t *testing.T) {
	f := withGuests(t)
	for verb, status := range map[string]string{"pause": "paused", "delete": "destroyed"} {
		box := f.create(nil)
		f.send("POST "+box+"/processes", script(`exec 3<>/dev/tcp/127.0.0.1/1029; printf 'POST /self/`+verb+` HTTP/1.0\r\n\r\n' >&3; cat <&3`))
		f.until(status, func() bool { return f.status(box) == status })
	}
}
