package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
)

// word is a command that scripts have beside testscript's own. docs/scenarios.md describes each.
type word struct {
	usage            string
	minArgs, maxArgs int
	negatable        bool
	fakeOnly         bool
	run              func(step) error
}

const many = 1 << 16

func vocabulary() map[string]word {
	return map[string]word{
		"sandbox":   {usage: "REF [KEY=VALUE...]", minArgs: 1, maxArgs: many, negatable: true, run: step.sandbox},
		"sandboxes": {usage: "COUNT [KEY=VALUE...]", minArgs: 1, maxArgs: many, run: step.sandboxes},
		"network":   {usage: "REF [KEY=VALUE...]", minArgs: 1, maxArgs: many, negatable: true, run: step.network},
		"disk":      {usage: "REF [KEY=VALUE...]", minArgs: 1, maxArgs: many, negatable: true, run: step.disk},
		"template":  {usage: "REF [KEY=VALUE...]", minArgs: 1, maxArgs: many, negatable: true, run: step.template},
		"process":   {usage: "SANDBOX ID [KEY=VALUE...]", minArgs: 2, maxArgs: many, negatable: true, run: step.process},
		"mount":     {usage: "SANDBOX PATH [KEY=VALUE...]", minArgs: 2, maxArgs: many, negatable: true, run: step.mount},
		"file":      {usage: "SANDBOX PATH", minArgs: 2, maxArgs: 2, negatable: true, run: step.file},
		"ingress":   {usage: "SANDBOX PORT [PATH]", minArgs: 2, maxArgs: 3, negatable: true, run: step.ingress},
		"guest":     {usage: "SANDBOX PROGRAM [ARG...]", minArgs: 2, maxArgs: many, negatable: true, run: step.guest},
		"api":       {usage: "METHOD PATH [JSON]", minArgs: 2, maxArgs: 3, negatable: true, run: step.api},
		"exits":     {usage: "CODE PROGRAM [ARG...]", minArgs: 2, maxArgs: many, run: step.exits},
		"called":    {usage: "COMMAND... or METHOD ROUTE", minArgs: 1, maxArgs: many, negatable: true, fakeOnly: true, run: step.called},
		"manifests": {usage: "DIR", minArgs: 1, maxArgs: 1, run: step.manifests},
		"everytool": {usage: "DRIVER [TOOL...]", minArgs: 1, maxArgs: many, fakeOnly: true, run: step.everyTool},
		"tooldocs":  {usage: "registered|documented|counted DIR", minArgs: 2, maxArgs: 2, run: step.toolDocs},
		"capture":   {usage: "VARIABLE KEY", minArgs: 2, maxArgs: 2, run: step.capture},
		"clock":     {usage: "DURATION", minArgs: 1, maxArgs: 1, fakeOnly: true, run: step.clock},
		"fault":     {usage: "METHOD ROUTE SETTING...", minArgs: 3, maxArgs: many, fakeOnly: true, run: step.fault},
		"quota":     {usage: "KIND=COUNT...", minArgs: 1, maxArgs: many, fakeOnly: true, run: step.quota},
		"host":      {usage: "NAME [BODY]", minArgs: 1, maxArgs: 2, fakeOnly: true, run: step.host},
		"program":   {usage: "NAME FILE", minArgs: 2, maxArgs: 2, fakeOnly: true, run: step.program},
	}
}

// step is one use of a word.
type step struct {
	*worker
	ctx     context.Context
	ts      *testscript.TestScript
	negated bool
	args    []string
}

func (w *worker) commands(ctx context.Context) map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, word := range vocabulary() {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			switch {
			case negated && !word.negatable:
				ts.Fatalf("%s takes no !", name)
			case len(args) < word.minArgs || len(args) > word.maxArgs:
				ts.Fatalf("usage: %s %s", name, word.usage)
			case word.fakeOnly && w.fake == nil, word.fakeOnly && !w.needs(needFake):
				ts.Fatalf("%s works only on the fake; add %s to the script's `# needs:` line", name, needFake)
			}
			ts.Check(word.run(step{w, ctx, ts, negated, args}))
		}
	}
	return commands
}

// hopeless is an error that waiting cannot mend.
type hopeless struct{ error }

// eventually waits until check returns nil, since the platform's changes are asynchronous.
func (s step) eventually(check func() error) error {
	giveUp := time.After(s.Patience)
	for pause := time.Millisecond; ; pause = min(2*pause, s.Patience/50) {
		err := check()
		if _, isHopeless := errors.AsType[hopeless](err); err == nil || isHopeless || s.isLost() {
			return err
		}
		select {
		case <-time.After(pause):
		case <-giveUp:
			return err
		case <-s.ctx.Done():
			return err
		}
	}
}

// isLost reports whether a call to the CLI has already settled the scenario's result.
func (s step) isLost() bool {
	calls, _ := cli.ReadRecord(s.path("record")) // conclude reports the error
	return slices.ContainsFunc(calls, func(call cli.Call) bool { return call.Fault() != "" || call.NotFaked != "" })
}

// absent is the error of a look-up that has shown that there is no such thing. Only that satisfies a !.
type absent struct{ error }

func absentf(format string, args ...any) error { return absent{fmt.Errorf(format, args...)} }

// absentIf404 reads a 404 as an answer.
func absentIf404(err error) error {
	if client.StatusOf(err) == 404 {
		return absent{err}
	}
	return err
}

// settle waits until find succeeds or, after a !, until it finds nothing.
func (s step) settle(what string, find func() error) error {
	return s.eventually(func() error {
		err := find()
		if _, isAbsent := errors.AsType[absent](err); s.negated && isAbsent {
			return nil
		} else if s.negated && err == nil {
			return errors.New(what + " is there, and should not be")
		}
		return err
	})
}
