package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestMain(m *testing.M) {
	isolate.Main()
	cli.Main()
	os.Exit(m.Run())
}

func TestManners(t *testing.T) { runScripts(t, "testdata") }

func TestOnGuests(t *testing.T) {
	isolatetest.Require(t)
	runScripts(t, "testdata/guest")
}

// runScripts gives each script a fake control plane, the CLI, and a free port in $PORT.
func runScripts(t *testing.T, dir string) {
	testscript.Run(t, testscript.Params{
		Dir: dir, RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			server, err := api.Start(api.Options{})
			if err != nil {
				return err
			}
			env.Defer(func() { server.Close() })
			free, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			defer free.Close()
			bin := filepath.Join(env.WorkDir, ".bin")
			env.Values["server"] = server
			env.Vars = append(append(env.Vars, server.Env()...),
				"PATH="+bin+":"+os.Getenv("PATH"), "HOME="+env.WorkDir, "NO_COLOR=1", "GORACE=atexit_sleep_ms=0",
				cli.RecordVar+"="+filepath.Join(env.WorkDir, "record"), fmt.Sprint("PORT=", free.Addr().(*net.TCPAddr).Port))
			return cli.Install(bin, "", "")
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "record": record, "inject": inject, "until": until, "ask": ask},
	})
}

// exits CODE PROGRAM ARG...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// record prints the last call, and what is held against it.
func record(ts *testscript.TestScript, _ bool, _ []string) {
	calls, err := cli.ReadRecord(ts.Getenv(cli.RecordVar))
	ts.Check(err)
	call := calls[len(calls)-1]
	fmt.Fprintf(ts.Stdout(), "%s\nfault: %s\nnot faked: %s\n", call, call.Fault(), call.NotFaked)
}

// inject JSON
func inject(ts *testscript.TestScript, _ bool, args []string) {
	var fault api.Fault
	ts.Check(json.Unmarshal([]byte(args[0]), &fault))
	ts.Check(ts.Value("server").(*api.Server).Inject(fault))
}

func eventually(ts *testscript.TestScript, try func() error) {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		if err := try(); err == nil || time.Now().After(deadline) {
			ts.Check(err)
			return
		}
	}
}

// until PROGRAM ARG... runs it until it succeeds.
func until(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, func() error { return ts.Exec(args[0], args[1:]...) })
}

// ask TEXT sends it to $PORT until an answer comes, and prints that.
func ask(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, func() error {
		conn, err := net.Dial("tcp", "127.0.0.1:"+ts.Getenv("PORT"))
		if err != nil {
			return err
		}
		defer conn.Close()
		fmt.Fprintln(conn, strings.Join(args, " "))
		if n, _ := io.Copy(ts.Stdout(), conn); n == 0 {
			return errors.New("no answer")
		}
		return nil
	})
}
