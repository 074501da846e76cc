// Package cli is the fake createos program. It reads its arguments by a contract, talks HTTP to a
// control plane on loopback, and records every call.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/scenarios/client"
)

const (
	// Name is the name under which this binary is the fake CLI.
	Name = "createos"
	// ContractVar names a surface file to read arguments by, in place of the bundled one.
	ContractVar = "MESHCHECK_FAKE_CONTRACT"
	// RecordVar names the file that calls are appended to. See ReadRecord.
	RecordVar = "MESHCHECK_FAKE_RECORD"
	// OverlookVar lists flags that are not recorded as ignored, for a suite that leaves them to one scenario.
	OverlookVar = "MESHCHECK_FAKE_OVERLOOK"
)

// Process is what one call is given.
type Process struct {
	Args           []string // less the program's name
	Getenv         func(string) string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// run is one call in progress.
type run struct {
	Process
	*line
	ctx    context.Context
	dotenv map[string]string
	api    *client.Client
}

// exitCode ends a call that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// brokenHarness is the exit code when the fake cannot read its contract or keep its record. The real CLI has no such code.
const brokenHarness = 70

// Run makes one call and returns its exit code.
func Run(ctx context.Context, p Process) int {
	program, err := loadContract(p.Getenv(ContractVar))
	if err != nil {
		fmt.Fprintf(p.Stderr, "fake %s: %s: %v\n", Name, ContractVar, err)
		return brokenHarness
	}
	r := &run{Process: p, line: program.read(p.Args), ctx: ctx, dotenv: readDotenv(".env")}
	// The call is written down first, as a signal may be what ends it.
	finish, err := r.record(p.Getenv(RecordVar))
	code := 0
	if err == nil {
		code = r.conclude(r.dispatch())
		err = finish(code)
	}
	if err != nil {
		fmt.Fprintf(p.Stderr, "fake %s: %s: %v\n", Name, RecordVar, err)
		return brokenHarness
	}
	return code
}

func (r *run) conclude(err error) int {
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(uint8(code))
	}
	if err == nil {
		return 0
	}
	if client.StatusOf(err) == http.StatusNotImplemented {
		r.notFaked = explain(err)
	}
	r.complain(explain(err))
	return 1
}

// dispatch makes the real CLI's checks in its order, and then acts.
func (r *run) dispatch() error {
	action, isRoot := actions[r.command.Path], r.command == r.program.Root
	if r.misuse != nil && r.misuse.at == r.program.Root {
		return r.refuseUsage()
	}
	if r.wantsVersion {
		r.printf("%s version %s", Name, version)
		return nil
	}
	if !r.wantsHelp && !action.signedOut && (!isRoot || r.stray != "") && r.credential() == nil {
		return errors.New("you're not signed in — run 'createos login' to get started")
	}
	switch {
	case r.misuse != nil:
		return r.refuseUsage()
	case r.notFaked != "":
		return fmt.Errorf("%s is not faked by meshcheck", r.notFaked)
	case r.stray != "" && !isRoot:
		fmt.Fprintf(r.Stderr, "No help topic for '%s'\n", r.stray)
		return exitCode(3)
	case r.wantsHelp || r.isGroup():
		r.printHelp(r.command)
		return nil
	case r.rejected != "":
		return fmt.Errorf("unexpected argument %q: flags go before the arguments", r.rejected)
	}
	if contract.Within(r.command.Path, "sandbox") {
		var err error
		if r.api, err = r.connect("sandbox-api-url", "CREATEOS_SANDBOX_URL"); err != nil {
			return err
		}
		defer r.api.Close()
	}
	return action.do(r)
}

func (r *run) refuseUsage() error {
	r.printf("Incorrect Usage: %s\n", r.misuse.text)
	r.printHelp(r.misuse.at)
	return errors.New(r.misuse.text)
}
