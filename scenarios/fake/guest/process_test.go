package guest_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

func TestRunCarriesStreamsAndExit(t *testing.T) {
	g := start(t, guest.Config{Hostname: "box"})
	command := bash(`cat; echo "$(id -un)@$HOSTNAME $PWD $HOME $TERM $A" >/dev/stderr; exit 7`)
	command.Env, command.Dir = []string{"A=first", "TERM=dumb", "A=last"}, "/tmp"
	input := strings.Repeat("\x00\xff", 1<<19)
	var stdout, stderr strings.Builder
	exit := must(g.Run(t.Context(), command, strings.NewReader(input), &stdout, &stderr))
	if exit != (guest.Exit{Code: 7}) || stdout.String() != input || stderr.String() != "root@box /tmp /root dumb last\n" {
		t.Errorf("exit %v, %d bytes, stderr %q", exit, stdout.Len(), stderr.String())
	}
}

func TestLargeCommandsArrive(t *testing.T) {
	g := start(t, guest.Config{})
	command := bash(`test $((${#0} + ${#1} + ${#2})) = 300000`)
	for range 3 {
		command.Args = append(command.Args, strings.Repeat("<", 100_000))
	}
	if exit := must(g.Run(t.Context(), command, nil, nil, nil)); exit.Code != 0 {
		t.Error(exit)
	}
}

func TestWhatCannotStartIsAnError(t *testing.T) {
	g := start(t, guest.Config{})
	for want, command := range map[string]guest.Command{
		`exec: "absent": executable file not found`: {Path: "absent"},
		"fork/exec /absent":                         {Path: "/absent"},
		"chdir /absent":                             {Path: "true", Dir: "/absent"},
		`exec: "true"`:                              {Path: "true", Env: []string{"PATH=/opt"}},
	} {
		if _, err := g.Spawn(command); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	g.Destroy()
	if _, err := g.Spawn(bash("")); !errors.Is(err, guest.ErrDestroyed) {
		t.Error(err)
	}
}

func TestSignalReachesTheGroup(t *testing.T) {
	g := start(t, guest.Config{})
	p := spawn(t, g, bash(`sleep 100 & echo ready; wait`))
	p.hear("ready")
	check(t, p.Signal(syscall.SIGKILL))
	<-p.TreeDone()
	if exit := p.Wait(); exit.Code != -1 || exit.Signal.String() != "killed" {
		t.Error(exit)
	}
	if err := p.Signal(syscall.SIGTERM); !errors.Is(err, guest.ErrExited) {
		t.Error(err)
	}
}

func TestTreeHoldsDetachedDescendantsAndNoOthers(t *testing.T) {
	g := start(t, guest.Config{})
	bystander := spawn(t, g, guest.Command{Path: "cat"})
	p := spawn(t, g, bash(`(env -i setsid sh -c 'trap "" TERM; echo ready; exec sleep 100' &)`))
	p.hear("ready")
	p.Wait()
	expect(t, g, "true", "") // another round of reaping
	select {
	case <-p.TreeDone():
		t.Fatal("the tree is done while its daemon runs")
	default:
	}
	p.Terminate(time.Millisecond)
	if left := must(g.Programs()); len(left) != 1 || left[0].PID != bystander.PID || left[0].Argv[0] != "cat" {
		t.Error(left)
	}
}

func TestTerminateLetsHandlersFinish(t *testing.T) {
	p := spawn(t, start(t, guest.Config{}), bash(`trap '/bin/echo tidy; exit 3' TERM; echo ready; while :; do read -t 0.01; done`))
	p.hear("ready")
	p.Terminate(patience)
	p.hear("tidy")
	if exit := p.Wait(); exit.Code != 3 {
		t.Error(exit)
	}
}

func TestCancellingRunEndsTheTree(t *testing.T) {
	g := start(t, guest.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	exit, err := g.Run(ctx, guest.Command{Path: "sleep", Args: []string{"100"}}, nil, nil, nil)
	if exit.Signal != syscall.SIGTERM || !errors.Is(err, context.Canceled) {
		t.Error(exit, err)
	}
}

func TestBackgroundProcessOutlivesItsExec(t *testing.T) {
	g := start(t, guest.Config{})
	expect(t, g, `mkfifo /tmp/in /tmp/out; nohup sh -c 'cat </tmp/in >/tmp/out' >/dev/null 2>&1 &`, "")
	expect(t, g, `echo alive >/tmp/in; cat /tmp/out`, "alive")
}

func TestSignalsFromInsideSpareTheMachine(t *testing.T) {
	g := start(t, guest.Config{})
	expect(t, g, `for s in TERM INT HUP QUIT KILL STOP; do kill -$s 1; done`, "")
	expect(t, g, `grep SigIgn /proc/self/status`, "0000000000000000")
}

func interactiveShell(t *testing.T, g *guest.Guest) session {
	return spawn(t, g, guest.Command{Path: "bash", Args: []string{"--norc", "--noediting", "-i"}, Terminal: &guest.Size{}})
}

func (s session) awaitForeground(name string) {
	s.t.Helper()
	eventually(s.t, name+" in the foreground", func() bool { return must(s.Foreground()).Argv[0] == name })
}

func TestTerminal(t *testing.T) {
	p := interactiveShell(t, start(t, guest.Config{}))
	p.say(`echo $(stty size) $TERM $(tty) >/dev/tty`)
	p.hear("24 80 xterm-256color /dev/pts/0")
	check(t, p.Resize(guest.Size{Rows: 50, Cols: 132}))
	p.say("stty size")
	p.hear("50 132")
	p.say("sleep 100")
	p.awaitForeground("sleep")
	check(t, p.Signal(syscall.SIGTERM))
	p.say("echo status $?; exit 4")
	p.hear("status 143")
	must(io.ReadAll(p.lines))
	if exit := p.Wait(); exit.Code != 4 {
		t.Error(exit)
	}
}
