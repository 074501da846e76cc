// Package fake runs a command against a fake control plane, with the fake CLI on its PATH.
package fake

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

const role = "fake"

func init() { isolate.Register(role, runAsWorker) }

// Command is a program to run with a fake of its own.
type Command struct {
	Argv   []string
	Strict bool // see api.Options
	Port   int
	// Contract is the surface file that the fake CLI reads its arguments by. The default is the bundled one.
	Contract []byte
	// Readable and Writable are what the program sees of the homes and temporary folders, beside the working folder.
	Readable, Writable []string

	Stdin          io.Reader `json:"-"`
	Stdout, Stderr io.Writer `json:"-"`

	inWorker bool
}

// Run runs the command and returns its exit code, as a shell gives it. With namespaces it has no route off the machine.
func (c Command) Run() (int, error) {
	env := api.ScrubbedEnv(os.Environ())
	if err := isolate.Probe(); err != nil {
		fmt.Fprintf(c.Stderr, "meshcheck: %s is not cut off from the network, and its sandboxes can run no commands: %v\n", c.Argv[0], err)
		killChildren := isolate.AdoptOrphans()
		defer killChildren()
		return c.besideFake(env)
	}
	dir, err := os.Getwd()
	if err != nil {
		return 0, err
	}
	orders, sender, err := os.Pipe() // a contract is too long for an argument
	if err != nil {
		return 0, err
	}
	defer orders.Close()
	go func() {
		_ = json.NewEncoder(sender).Encode(c) // the worker reports what it cannot read
		sender.Close()
	}()
	worker := isolate.Worker{Role: role, Files: []*os.File{orders}, Env: append(env, "TMPDIR=/tmp"), Dir: dir, Readable: c.inSight(dir), Writable: c.Writable}
	if isHome(dir) {
		fmt.Fprintf(c.Stderr, "meshcheck: %s starts in an empty home folder; to give it files, run this in a folder of their own\n", c.Argv[0])
	} else if dir != "/" {
		worker.Writable = append(slices.Clone(c.Writable), dir)
	}
	cmd, err := worker.Command()
	if err != nil {
		return 0, err
	}
	return c.wait(cmd)
}

// inSight adds what the program needs in order to start: itself, and the checkout around it, where its packages are.
func (c Command) inSight(dir string) []string {
	paths := slices.Clone(c.Readable)
	if program, err := exec.LookPath(c.Argv[0]); err == nil && !strings.HasPrefix(program, dir+"/") && filepath.IsAbs(program) {
		paths = append(paths, program)
	}
	for ; dir != "/" && !isHome(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return append(paths, dir)
		}
	}
	return paths
}

// isHome says whether a folder is one that a worker never shows.
func isHome(dir string) bool {
	here, _ := os.Stat(dir)
	return slices.ContainsFunc([]string{os.Getenv("HOME"), "/root"}, func(home string) bool {
		there, _ := os.Stat(home)
		return os.SameFile(here, there)
	})
}

func runAsWorker([]string) int {
	c := Command{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, inWorker: true}
	code, err := 0, json.NewDecoder(isolate.File(0)).Decode(&c)
	if err == nil {
		code, err = c.besideFake(os.Environ())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "meshcheck:", err)
		return isolate.ExitSetup
	}
	return code
}

// besideFake starts the fake in this process, and the program as its child.
func (c Command) besideFake(env []string) (code int, err error) {
	scratch, err := os.MkdirTemp("", "meshcheck-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, api.RemoveAll(scratch)) }()
	home, bin, record := filepath.Join(scratch, "home"), filepath.Join(scratch, "bin"), filepath.Join(scratch, "calls")
	contract := ""
	if c.Contract != nil {
		contract = filepath.Join(scratch, "contract.json")
		err = os.WriteFile(contract, c.Contract, 0o600)
	}
	if err := errors.Join(err, os.Mkdir(home, 0o700), cli.Install(bin, record, contract)); err != nil {
		return 0, err
	}
	server, err := api.Start(api.Options{Dir: scratch, Port: c.Port, Strict: c.Strict})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	program := c.Argv[0]
	if program == cli.Name { // a real one may be on this process's PATH
		program = filepath.Join(bin, cli.Name)
	}
	cmd := exec.Command(program, c.Argv[1:]...)
	cmd.Env = slices.Concat(env, server.Env(), []string{
		"HOME=" + home, "PATH=" + bin + string(filepath.ListSeparator) + os.Getenv("PATH"), cli.RecordVar + "=" + record, cli.ContractVar + "=" + contract,
	})
	if code, err = c.wait(cmd); err != nil {
		fmt.Fprintln(c.Stderr, "meshcheck:", err)
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return 127, nil
		}
		return 126, nil
	}
	return code, c.warn(server, record)
}

// wait runs cmd on the command's streams, and hands it the signals that would end this process.
func (c Command) wait(cmd *exec.Cmd) (int, error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer close(signals)
	defer signal.Stop(signals)
	if c.inWorker { // which has no terminal to send Ctrl-C to a whole process group
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	target := cmd.Process.Pid
	if c.inWorker {
		target = -target
	}
	go func() {
		for received := range signals {
			_ = syscall.Kill(target, received.(syscall.Signal)) // it may have ended
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// warn names what would have failed a scenario, and what the program may have swallowed.
func (c Command) warn(server *api.Server, record string) error {
	calls, err := cli.ReadRecord(record)
	said := map[string]bool{"": true}
	for _, call := range calls {
		if fault := call.Fault(); !said[fault] {
			said[fault] = true
			fmt.Fprintln(c.Stderr, "meshcheck: warning:", fault)
		}
	}
	for _, box := range server.State().Sandboxes {
		if !slices.Contains([]string{"destroying", "destroyed", "failed"}, box.Status) {
			fmt.Fprintf(c.Stderr, "meshcheck: warning: sandbox %s was left %s\n", box.Name, box.Status)
		}
	}
	return err
}
