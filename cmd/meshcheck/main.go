// Command meshcheck checks the repos of one product against each other.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/scenarios"
)

// The exit codes.
const (
	exitPassed     = 0
	exitFailed     = 1
	exitUsage      = 2
	exitIncomplete = 3
)

// exitCode ends a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// incomplete is an error that kept a check from being made. Any other error is one of usage.
type incomplete struct{ error }

func main() {
	scenarios.Main()
	paceCollector()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRootCommand()
	addCompletions(root)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err == nil {
		return exitPassed
	}
	fmt.Fprintln(stderr, "meshcheck:", printable(leakguard.Mask(err.Error())))
	if _, ok := errors.AsType[incomplete](err); ok {
		return exitIncomplete
	}
	return exitUsage
}

// interruptible returns a context that a signal ends, so that a command can clean up.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// fromMesh tells the errors of a check apart: its usage errors from what it could not do.
func fromMesh(err error) error {
	if _, isUsage := errors.AsType[mesh.UsageError](err); isUsage || err == nil {
		return err
	}
	return incomplete{err}
}
