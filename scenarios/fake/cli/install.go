package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"
)

// Main runs the fake CLI and exits, if the binary was run by its name. Otherwise it returns.
func Main() {
	if filepath.Base(os.Args[0]) != Name {
		return
	}
	debug.SetGCPercent(800) // most calls then end before a first collection
	// A time-out sends SIGQUIT, and Go's dump of this program's stacks would bury the scenario's log.
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGQUIT)
	go func() {
		<-quit
		os.Exit(128 + int(syscall.SIGQUIT))
	}()
	os.Exit(Run(context.Background(), Process{Args: os.Args[1:], Getenv: getenv, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// Install puts the fake CLI into a folder, as a link to this binary. The paths of its record and its contract, which may
// be empty, are noted beside it, so that they hold for a caller that filters the environment too.
func Install(dir, record, contract string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "."+RecordVar), []byte(record), 0o600),
		os.WriteFile(filepath.Join(dir, "."+ContractVar), []byte(contract), 0o600),
		os.Symlink(self, filepath.Join(dir, Name)))
}

// getenv falls back on what Install has noted.
func getenv(name string) string {
	value := os.Getenv(name)
	if value != "" || (name != RecordVar && name != ContractVar) {
		return value
	}
	link, _ := exec.LookPath(os.Args[0])
	if link == "" {
		return ""
	}
	noted, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "."+name))
	return string(noted)
}
