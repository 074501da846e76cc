package api

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func (f *fixture) process(box string, body object) string {
	f.t.Helper()
	return box + "/processes/" + f.want(200, "POST "+box+"/processes", body).get("process_id")
}

func input(text string) object {
	return object{"data_base64": base64.StdEncoding.EncodeToString([]byte(text))}
}

// readUntil reads data frames until their text holds want.
func (f *fixture) readUntil(next func() string, want string) {
	f.t.Helper()
	for text := ""; !strings.Contains(text, want); {
		var got frame
		if line := next(); json.Unmarshal([]byte(line), &got) != nil || got.Type == "exit" {
			f.t.Fatalf("no %q in %q before %s", want, text, line)
		}
		text += string(got.Data)
	}
}

func TestPipeProcess(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	p := f.process(box, script("cat; echo end >&2; exit 4"))
	f.want(200, "GET "+p, nil, `"process_id":"proc_`, `"kind":"process"`, `"cwd":"/root"`, `"state":"running"`, `"finished_at":null,"exit_code":null`)
	f.want(408, "GET "+p+"/wait?timeout_ms=1", nil, "wait_timeout")
	next, _ := f.lines("GET "+p+"/connect", nil)
	f.Advance(heartbeatEvery)
	f.equal(next(), `{"type":"heartbeat"}`)
	f.want(200, "POST "+p+"/input", input("hi"), `"input_seq":1`)
	f.want(200, "POST "+p+"/input", input(""), `"input_seq":1`)
	f.equal(next(), `{"type":"data","seq":1,"stream":"stdout","data_base64":"aGk="}`)
	f.want(413, "POST "+p+"/input", input(strings.Repeat("x", 196_594)))
	f.want(409, "POST "+p+"/resize", object{"rows": 1, "cols": 1}, "wrong_process_kind")
	f.want(200, "POST "+p+"/stdin/close", nil, `"data":{}`)
	f.want(200, "GET "+p+"/wait?scope=tree", nil, `"state":"exited"`, `"exit_code":4`, `"tree_exited":true`, `{"oldest_seq":1,"newest_seq":2,"bytes":6}`)
	rest := `{"type":"data","seq":2,"stream":"stderr","data_base64":"ZW5kCg=="}` + "\n" + `{"exit_code":4,"type":"exit"}` + "\n"
	f.equal(next()+"\n"+next()+"\n"+next(), rest)
	f.equal(f.send("GET "+p+"/connect?after=1", nil).text, rest)
	f.want(200, "POST "+p+"/stdin/close", nil)
	f.want(409, "POST "+p+"/input", input("x"), "process_exited")
	f.want(409, "POST "+p+"/signal", object{"signal": "SIGINT"}, "process_exited")
	f.want(200, "DELETE "+p, nil, `"exit_code":4`)

	largest := f.process(box, script("exec wc -c"))
	f.want(200, "POST "+largest+"/input", input(strings.Repeat("x", 196_593)))
	f.want(200, "POST "+largest+"/signal", object{"signal": "SIGINT"})
	f.want(200, "GET "+largest+"/connect", nil, `{"signal":"interrupt","type":"exit"}`)
	f.equal(box+"/processes/"+f.send("GET "+box+"/processes", nil).get("processes.1.process_id"), largest)
}

func TestProcessRefusals(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	create, p := "POST "+box+"/processes", f.process(box, script("sleep 999"))
	f.want(400, create, object{"cmd": "true", "timeout": 1}, `"data":"invalid_request"`)
	f.want(400, create, "{}", `{"error":"invalid_process_spec"}`)
	f.want(400, create, object{"pty": object{}, "args": []string{"x"}}, "invalid_process_spec")
	f.want(400, create, object{"cmd": "true", "env": object{"A": ""}}, "not declared")
	f.want(500, create, object{"cmd": "true", "cwd": "/none"}, "process operation failed")
	f.want(400, "GET "+box+"/processes/proc_1", nil, "invalid process id")
	f.want(404, "GET "+box+"/processes/pty_"+strings.Repeat("A", 22), nil, "process_not_found")
	f.want(400, "GET "+p+"/connect?after=-1", nil, "invalid_output_sequence")
	f.want(400, "GET "+p+"/wait?timeout_ms=30001", nil, "invalid_wait_options")
	f.want(400, "GET "+p+"/wait?scope=all", nil, "invalid_wait_options")
	f.want(400, "DELETE "+p+"?grace_ms=60001", nil, "invalid_grace_period")
	f.want(400, "POST "+p+"/signal", object{"signal": "TERM"}, "invalid_signal")
	f.want(400, "POST "+p+"/input", object{"data_base64": "aGk"}, "invalid_input")
	f.want(200, "POST "+p+"/stdin/close", nil)
	f.want(409, "POST "+p+"/input", input("x"), "stdin_closed")
	for range maxProcessCalls {
		f.lines("GET "+p+"/connect", nil)
	}
	f.equal(f.want(429, "GET "+p, nil, "process capacity busy").header.Get("Retry-After"), "1")
	f.equal(len(f.State().Sandboxes[0].Processes), 1)
}

func TestTerminalProcess(t *testing.T) {
	f := withGuests(t)
	p := f.process(f.create(nil), object{"pty": object{}})
	f.want(200, "GET "+p, nil, `"process_id":"pty_`, `"kind":"pty"`, `"cmd":"/bin/bash","args":["-i","-l"]`)
	next, _ := f.lines("GET "+p+"/connect", nil)
	f.want(200, "POST "+p+"/input", input("echo $TERM $(stty size)\n"))
	f.readUntil(next, "xterm-256color 24 80")
	f.want(200, "POST "+p+"/resize", object{"rows": 30, "cols": 100})
	f.want(500, "POST "+p+"/resize", object{"rows": 0, "cols": 100})
	f.want(409, "POST "+p+"/stdin/close", nil, "wrong_process_kind")
	f.want(200, "POST "+p+"/input", input("stty size; sleep 999\n"))
	f.readUntil(next, "30 100")
	f.until("sleep has the terminal", func() bool { return f.send("GET "+p, nil).get("foreground.cmd") == "sleep" })
	f.want(200, "POST "+p+"/signal", object{"signal": "SIGINT"})
	f.want(200, "POST "+p+"/input", input("exit 5\n"))
	f.want(200, "GET "+p+"/wait", nil, `"exit_code":5`)
}

func TestProcessTree(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	p := f.process(box, script("trap '' TERM; setsid sleep 999 &"))
	f.want(200, "GET "+p+"/wait", nil, `"leader_exited":true,"tree_exited":false`)
	f.want(408, "GET "+p+"/wait?scope=tree&timeout_ms=1", nil)
	f.want(409, "POST "+p+"/stdin/close", nil, "process_exited")
	f.want(200, "DELETE "+p+"?grace_ms=1", nil, `"tree_exited":true`, `"exit_code":0`)

	p = f.process(box, object{"cmd": "sleep", "args": []string{"999"}})
	f.move(box, "pause")
	f.want(409, "GET "+p, nil, "paused")
	f.move(box, "resume")
	f.want(200, "DELETE "+p, nil, `"exit_code":null,"signal":"terminated"`)
}

func TestOutputAgesOut(t *testing.T) {
	f := withGuests(t)
	p := f.process(f.create(nil), script("head -c 1500000 /dev/zero"))
	oldest := f.want(200, "GET "+p+"/wait?scope=tree", nil).get("output.oldest_seq")
	f.want(410, "GET "+p+"/connect", nil, `"error":"output_offset_expired","oldest_available_seq":`+oldest)
	var seq int
	_, _ = fmt.Sscan(oldest, &seq)
	f.want(200, fmt.Sprint("GET ", p, "/connect?after=", seq-1), nil, `"seq":`+oldest+",", `"type":"exit"`)
}

func TestProcessLimit(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	first := f.process(box, object{"cmd": "cat"})
	for range maxProcesses - 1 {
		f.process(box, object{"cmd": "cat"})
	}
	f.want(429, "POST "+box+"/processes", object{"cmd": "cat"}, "process_limit_reached")
	f.want(200, "DELETE "+first, nil)
	f.process(box, object{"cmd": "cat"})
	f.want(404, "GET "+first, nil)
}

// TestJournalBounds writes at random to many journals, which must each keep a gapless tail within the limits.
func TestJournalBounds(t *testing.T) {
	random, data := rand.New(rand.NewPCG(1, 2)), make([]byte, maxFrame)
	var shared journals
	written := map[*journal]int64{}
	for range 48 {
		written[shared.open()] = 0
	}
	for range 8000 {
		j := shared.all[min(random.IntN(64), 47)]
		j.add("stdout", data[:1+random.IntN(maxFrame)])
		written[j]++
	}
	total := 0
	for j, count := range written {
		kept, bytes := j.summary(), 0
		frames, _, _ := j.after(kept.OldestSeq - 1)
		for i, each := range frames {
			if bytes += len(each.Data); each.Seq != kept.OldestSeq+int64(i) {
				t.Fatalf("frame %d has seq %d in %+v", i, each.Seq, kept)
			}
		}
		if _, _, oldest := j.after(kept.OldestSeq - 2); kept.NewestSeq != count || bytes != kept.Bytes || bytes > maxProcessJournal || oldest != kept.OldestSeq {
			t.Errorf("%+v after %d frames: %d bytes, oldest %d", kept, count, bytes, oldest)
		}
		total += bytes
	}
	if total > maxSandboxJournal || total <= maxSandboxJournal-maxProcessJournal {
		t.Errorf("%d bytes are kept in all", total)
	}
}
