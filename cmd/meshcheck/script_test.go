package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/scenarios"
)

func TestMain(m *testing.M) {
	scenarios.Main()
	testscript.Main(tidy{m}, map[string]func(){"meshcheck": main})
}

// tidy removes the folder that testscript leaves behind when -run picks only some of its scripts.
type tidy struct{ *testing.M }

func (m tidy) Run() int {
	if dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "mc"); err == nil {
		defer os.RemoveAll(dir)
		os.Setenv("GOTMPDIR", dir)
	}
	return m.M.Run()
}

// TestScripts runs the real command on the meshes in testdata; docs/architecture.md lists the script commands.
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("../../testdata/*/*.txtar")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, scriptParams(scripts))
}

func scriptParams(scripts []string) testscript.Params {
	return testscript.Params{
		Files:               scripts,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("MESHCHECK_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
				env.Setenv("GIT_"+role+"_DATE", "2027-01-01T12:00:00Z")
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": command(2, exits), "commit": command(1, commit), "replace": command(3, replace),
			"digest": command(0, digest), "wants": command(0, wants), "edits": command(0, edits), "github": command(1, githubScript),
			"checkout": command(1, checkout), "workflow": command(1, workflowScript),
		},
	}
}

func command(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this command takes no ! and at least %d arguments", minArgs)
		}
		run(ts, args)
	}
}

// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// commit DIR... commits everything in each folder, making it a repo first if need be.
func commit(ts *testscript.TestScript, dirs []string) {
	for _, dir := range dirs {
		ts.Check(ts.Exec("sh", "-ec", `cd "$0"; [ -e .git ] || git init -q -b main; git add -A; git commit -q --allow-empty -m step`, dir))
	}
}

// replace FILE OLD NEW edits a file that must hold OLD. In both, \n is a line break.
func replace(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	old, with := strings.ReplaceAll(args[1], `\n`, "\n"), strings.ReplaceAll(args[2], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, with)), 0o600))
}
