package guest_test

import (
	"errors"
	"io"
	"syscall"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

func TestPauseStopsEverything(t *testing.T) {
	g := start(t, guest.Config{})
	spawn(t, g, bash(`touch /count; echo ready; for i in 1 2 3; do setsid sh -c 'while :; do /bin/echo >>/count; done' & done`)).hear("ready")
	count := must(g.Open("/count"))
	defer count.Close()
	size := func() int64 { return must(count.Stat()).Size() }
	for range 5 {
		check(t, g.Pause())
		paused := size()
		expect(t, start(t, guest.Config{}), "true", "") // time in which they would have run
		if _, err := g.Spawn(bash("")); !errors.Is(err, guest.ErrPaused) || size() != paused {
			t.Fatalf("paused at %d, now at %d; spawn: %v", paused, size(), err)
		}
		check(t, g.Resume())
		eventually(t, "progress", func() bool { return size() > paused })
	}
}

func TestShellsDoNotNoticeAPause(t *testing.T) {
	g := start(t, guest.Config{})
	stopped := spawn(t, g, guest.Command{Path: "cat"})
	check(t, stopped.Signal(syscall.SIGSTOP))
	p := interactiveShell(t, g)
	p.say("tr a-z A-Z")
	p.awaitForeground("tr")
	expect(t, g, "until grep -q '(cat) T' /proc/[0-9]*/stat 2>/dev/null; do :; done", "")
	for range 20 {
		check(t, g.Pause())
		check(t, g.Resume())
	}
	p.say("still here")
	p.hear("STILL HERE")
	expect(t, g, "grep -h '(cat)' /proc/[0-9]*/stat", "(cat) T")
}

func TestForkCopiesTheDisk(t *testing.T) {
	const listing = `cd /work; find . -printf '%p %y %m %n %T@ %l %b\n' | sort; cksum sparse; cat secret`
	g := start(t, guest.Config{Hostname: "first"})
	expect(t, g, `mkdir -p /work/sub; cd /work; echo text >secret; chmod 0 secret; ln secret sub/hard; ln -s /absent link; mkfifo pipe
		truncate -s 9M sparse; echo middle >>sparse; truncate -s 20M sparse; chmod 1555 sub; sleep 100 >/dev/null 2>&1 &`, "")
	check(t, g.Mount(t.TempDir(), "/shared"))
	before := output(t, g, "touch /shared/file; "+listing)
	if _, err := g.Fork(guest.Config{}); !errors.Is(err, guest.ErrNotPaused) {
		t.Error(err)
	}
	check(t, g.Pause())
	fork := must(g.Fork(guest.Config{Hostname: "second"}))
	defer fork.Destroy()
	if running := must(fork.Programs()); len(running) > 0 {
		t.Error(running)
	}
	expect(t, fork, listing, before)
	expect(t, fork, "echo $(cat /etc/hostname) $HOSTNAME /shared/*; echo changed >/work/secret", "second second /shared/*")
	check(t, g.Resume())
	expect(t, g, listing, before)
}

func TestDestroyEndsProcessesEvenWhenPaused(t *testing.T) {
	g := start(t, guest.Config{})
	p := spawn(t, g, guest.Command{Path: "cat"})
	check(t, g.Pause())
	g.Destroy()
	<-p.TreeDone()
	if rest, err := io.ReadAll(p.Stdout); len(rest) > 0 || err != nil || p.Wait().Signal != syscall.SIGKILL {
		t.Error(rest, err, p.Wait())
	}
}

func TestNoFallbackWithoutNamespaces(t *testing.T) {
	t.Setenv(isolate.SimulateVariable, "apparmor")
	var unavailable *isolate.UnavailableError
	if g, err := guest.Start(guest.Config{}); g != nil || !errors.As(err, &unavailable) {
		t.Error(g, err)
	}
}
