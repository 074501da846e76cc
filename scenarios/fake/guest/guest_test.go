package guest_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

const patience = 30 * time.Second

func TestMain(m *testing.M) {
	isolate.Main()
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t testing.TB, config guest.Config) *guest.Guest {
	t.Helper()
	isolatetest.Require(t)
	g, err := guest.Start(config)
	check(t, err)
	t.Cleanup(g.Destroy)
	return g
}

func bash(script string) guest.Command {
	return guest.Command{Path: "bash", Args: []string{"-c", script}}
}

// output gives what a script prints on both streams, and then its exit code unless that is 0.
func output(t testing.TB, g *guest.Guest, script string) string {
	t.Helper()
	var printed strings.Builder
	exit, err := g.Run(t.Context(), bash("exec 2>&1\n"+script), nil, &printed, nil)
	check(t, err)
	if exit.Code != 0 {
		fmt.Fprint(&printed, "exit ", exit.Code)
	}
	return strings.TrimSpace(printed.String())
}

func expect(t testing.TB, g *guest.Guest, script, want string) {
	t.Helper()
	if got := output(t, g, script); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%s\n got: %s\nwant: %s", script, got, want)
	}
}

// session is a process that a test talks to.
type session struct {
	*guest.Process
	t     testing.TB
	lines *bufio.Reader
}

func spawn(t testing.TB, g *guest.Guest, command guest.Command) session {
	t.Helper()
	p, err := g.Spawn(command)
	check(t, err)
	t.Cleanup(p.Close)
	watchdog := time.AfterFunc(patience, g.Destroy)
	t.Cleanup(func() { watchdog.Stop() })
	return session{p, t, bufio.NewReader(p.Stdout)}
}

func (s session) say(line string) { must(io.WriteString(s.Stdin, line+"\n")) }

func (s session) hear(want string) {
	s.t.Helper()
	for heard := ""; !strings.Contains(heard, want); {
		line, err := s.lines.ReadString('\n')
		if heard += line; err != nil {
			s.t.Fatalf("heard %q, want %q: %v", heard, want, err)
		}
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}
