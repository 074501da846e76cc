package cli

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// onProcess makes a command whose arguments are a sandbox and a process. It is handed the process's path.
func onProcess(do func(r *run, path string) error) func(*run) error {
	return func(r *run) error {
		r.args = r.tail // these commands find late flags, but leave them among their arguments
		t, err := r.resolve(r.arg(0))
		if err != nil {
			return err
		}
		if r.arg(1) == "" {
			return errors.New("please provide a process ID")
		}
		return do(r, t.path("processes", r.arg(1)))
	}
}

type windowSize struct {
	Rows int `json:"rows"`
	Cols int `json:"cols"`
}

func (r *run) askedSize() *windowSize {
	rows, cols := r.windowSize()
	return &windowSize{cmp.Or(max(0, r.number("rows")), rows), cmp.Or(max(0, r.number("cols")), cols)}
}

// spawn starts a managed process, and returns it with its path.
func (r *run) spawn(ref string, argv []string, pty bool) (process client.Process, path string, err error) {
	t, err := r.resolve(ref)
	if err != nil {
		return process, "", err
	}
	request := struct {
		Cmd  string            `json:"cmd,omitempty"`
		Args []string          `json:"args,omitempty"`
		Cwd  string            `json:"cwd,omitempty"`
		Env  map[string]string `json:"env,omitempty"`
		PTY  *windowSize       `json:"pty,omitempty"`
	}{Cwd: r.text("cwd")}
	if request.Env, err = r.pairs("env"); err != nil {
		return process, "", err
	}
	if len(argv) > 0 {
		request.Cmd, request.Args = argv[0], argv[1:]
	}
	if pty {
		request.PTY = r.askedSize()
	} else if request.Cmd == "" {
		return process, "", errNoCommand
	}
	err = r.api.Do(r.ctx, http.MethodPost, t.path("processes"), request, &process)
	return process, t.path("processes", process.ID), err
}

func (r *run) renderProcess(p client.Process, err error) error {
	if err != nil {
		return err
	}
	return r.render(p, p.ID, cells("Kind:", p.Kind), cells("PID:", strconv.Itoa(p.PID)), cells("State:", p.State))
}

// ending is how a process ended, as the outcome of the call.
func ending(code *int, signal string) error {
	if code != nil {
		return exitCode(*code)
	}
	if signal != "" {
		return errors.New("the process was ended by a signal: " + signal)
	}
	return nil
}

// runProcess shows none of the program's output in JSON mode.
func (r *run) runProcess() error {
	ref, argv := r.passedOn()
	process, path, err := r.spawn(ref, argv, r.on("pty"))
	if err != nil || r.on("no-follow") {
		return r.renderProcess(process, err)
	}
	if !r.isJSON() {
		exit, err := r.follow(path, process, int64(r.number("after")))
		return cmp.Or(err, ending(exit.ExitCode, exit.Signal))
	}
	process, err = r.wait(path)
	return cmp.Or(r.renderProcess(process, err), ending(process.ExitCode, process.Signal))
}

func (r *run) startProcess() error {
	ref, argv := r.passedOn()
	process, path, err := r.spawn(ref, argv, r.on("pty"))
	if err := r.renderProcess(process, err); err != nil || r.isJSON() || !r.on("follow") {
		return err
	}
	_, err = r.follow(path, process, int64(r.number("after")))
	return err
}

func (r *run) startShell() error {
	process, path, err := r.spawn(r.arg(0), r.items("cmd"), true)
	if err := r.renderProcess(process, err); err != nil || r.isJSON() || r.on("no-attach") {
		return err
	}
	exit, err := r.follow(path, process, 0)
	return cmp.Or(err, ending(exit.ExitCode, exit.Signal))
}

func (r *run) listProcesses() error {
	t, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	processes, err := r.api.Processes(r.ctx, t.id)
	if err != nil {
		return err
	}
	return renderList(r, processes, cells("ID", "Kind", "State", "Command"), func(p client.Process) string { return cells(p.ID, p.Kind, p.State, p.Cmd) })
}

func (r *run) getProcess(path string) error {
	return r.renderProcess(client.Get[client.Process](r.ctx, r.api, path))
}

func (r *run) sendInput(path string) error {
	text, file, encoded := last(r.all("text")), r.text("file"), r.text("base64")
	if given := cmp.Or(text, file, encoded); given == "" || given != text+file+encoded {
		return errors.New("give exactly one of --text, --file and --base64")
	}
	data, err := []byte(text), error(nil)
	if file == "-" {
		data, err = io.ReadAll(r.Stdin)
	} else if file != "" {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return err
	}
	reply, err := client.Call[struct {
		Seq int64 `json:"input_seq"`
	}](r.ctx, r.api, http.MethodPost, path+"/input", map[string]string{"data_base64": cmp.Or(encoded, base64.StdEncoding.EncodeToString(data))})
	if err != nil {
		return err
	}
	return r.render(reply, fmt.Sprintf("Input %d was written.", reply.Seq))
}

func (r *run) closeStdin(path string) error {
	return r.succeed(r.do(http.MethodPost, path+"/stdin/close", nil), "Closed stdin of %s", r.arg(1))
}

func (r *run) resize(path string) error {
	if _, isTerminal := terminal(r.Stdin); !isTerminal && min(r.number("rows"), r.number("cols")) <= 0 {
		return errors.New("please provide --rows and --cols")
	}
	return r.succeed(r.do(http.MethodPost, path+"/resize", r.askedSize()), "Resized %s", r.arg(1))
}

func (r *run) signal(path string) error {
	name := strings.ToUpper(r.arg(2))
	if name == "" {
		return errors.New("please provide a signal")
	}
	return r.succeed(r.do(http.MethodPost, path+"/signal", map[string]string{"signal": name}), "Sent %s to %s", name, r.arg(1))
}

// waitProcess succeeds whatever the process returned.
func (r *run) waitProcess(path string) error { return r.renderProcess(r.wait(path)) }

// wait asks again after a 408 only without --timeout, so that flag cannot exceed 30 seconds.
func (r *run) wait(path string) (client.Process, error) {
	scope, timeout := "leader", max(0, r.duration("timeout"))
	if r.on("all") {
		scope = "tree"
	}
	path = client.Query(path+"/wait", "scope", scope, "timeout_ms", milliseconds(min(cmp.Or(timeout, time.Hour), 30*time.Second)))
	for {
		process, err := client.Get[client.Process](r.ctx, r.api, path)
		if timeout > 0 || client.StatusOf(err) != http.StatusRequestTimeout {
			return process, err
		}
	}
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(max(0, d.Milliseconds()), 10) }

func (r *run) stopProcess(path string) error {
	return r.renderProcess(client.Call[client.Process](r.ctx, r.api, http.MethodDelete, client.Query(path, "grace_ms", milliseconds(r.duration("grace"))), nil))
}
