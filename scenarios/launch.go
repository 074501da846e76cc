package scenarios

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// The runner's side of a worker.

// inheritedVariables are all that a worker gets of this process's environment.
var inheritedVariables = []string{"PATH", "GORACE", "GOCOVERDIR"}

const (
	// reportingTime is what a worker is given, past its time-out, to say what went wrong.
	reportingTime = 30 * time.Second
	// leavingTime is what a worker is given to end its processes.
	leavingTime = 5 * time.Second
)

func (run *runner) inWorker(ctx context.Context, script *Script, j job) (result report.Scenario) {
	var files []*os.File
	if run.proxy != nil {
		session, err := run.proxy.session()
		if err != nil {
			return skipped("cannot be started: " + err.Error())
		}
		defer session.close(ctx, &result)
		j.LiveKey, files = session.Key, []*os.File{session.workerEnd}
	}
	var cmd *exec.Cmd
	var err error
	if run.unisolated == nil {
		cmd, err = isolate.Worker{Role: workerRole, Env: inherited(), Readable: run.readable(script), Hidden: run.Hidden, Files: files}.Command()
	} else if j.Dir, err = os.MkdirTemp("", "meshcheck-"); err == nil {
		defer func() { _ = api.RemoveAll(j.Dir) }()
		cmd, err = plainWorker(files)
	}
	if err != nil {
		return skipped("cannot be started: " + err.Error())
	}
	return supervise(ctx, cmd, j)
}

func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(inheritedVariables, name)
	})
}

// readable leaves out the folders that stay private in every worker, even if a script or the CLI lies right in one.
func (run *runner) readable(script *Script) []string {
	paths := slices.Clone(script.Visible)
	if run.CLI != "" {
		paths = append(paths, run.CLI, filepath.Dir(run.CLI))
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		info, _ := os.Stat(path)
		return slices.ContainsFunc([]string{"/", "/tmp", "/home", "/root", os.Getenv("HOME")}, func(private string) bool {
			other, _ := os.Stat(private)
			return os.SameFile(info, other)
		})
	})
}

// plainWorker prepares a worker where there are no namespaces. Its files have the numbers that isolate.File expects.
func plainWorker(files []*os.File) (*exec.Cmd, error) {
	program, err := os.Executable()
	return &exec.Cmd{
		Path: program, Args: []string{plainWorkerName}, Env: append(inherited(), isolate.SimulateVariable+"="+os.Getenv(isolate.SimulateVariable)),
		ExtraFiles: append([]*os.File{nil}, files...), SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}, err
}

// supervise gives a worker its job and returns its result, once nothing of it is left running.
// The end of its stdin tells it to stop, so it also stops if this process is killed.
func supervise(ctx context.Context, cmd *exec.Cmd, j job) report.Scenario {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, leavingTime
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return skipped("cannot be started: " + err.Error())
	}
	limited, release := context.WithTimeout(ctx, j.Timeout+reserve(j.Timeout)+reportingTime)
	defer release()
	exited := make(chan error, 1)
	go func() {
		_ = json.NewEncoder(stdin).Encode(j) // a worker that does not read it has died, and says why
		exited <- cmd.Wait()
	}()
	select {
	case err = <-exited:
	case <-limited.Done():
		stdin.Close()
		force := time.AfterFunc(leavingTime, func() { _ = cmd.Process.Kill() })
		err = <-exited
		force.Stop()
	}
	var result report.Scenario
	if json.Unmarshal(stdout.Bytes(), &result) == nil {
		return result
	}
	if j.Dir != "" { // a plain worker that died could not end its group
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	switch exit, _ := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return interrupted
	case limited.Err() != nil:
		return failed("timed out after %v", j.Timeout)
	case exit != nil && exit.ExitCode() == isolate.ExitSetup:
		return skipped("cannot be started: " + strings.TrimSpace(stderr.String()))
	}
	result = failed("the scenario's worker died: %v", err)
	result.Log = slices.Collect(strings.FieldsFuncSeq(stderr.String(), func(r rune) bool { return r == '\n' }))
	return result
}
