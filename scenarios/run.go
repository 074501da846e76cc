package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// Options say how scripts are run. The zero value runs them on the fake, behind the fake CLI.
type Options struct {
	// CLI is the absolute path of a program that takes the fake CLI's place.
	CLI string
	// Contract is the surface file that the fake CLI follows instead of the bundled one.
	Contract []byte
	// Live, if set, takes the fake control plane's place.
	Live *Live
	// Hidden are more folders that no script may see.
	Hidden []string
	// Jobs is how many scenarios run at once.
	Jobs int
	// Timeout is each scenario's, whatever it declares.
	Timeout time.Duration
	// Patience is how long an assertion waits for the state that it expects.
	Patience time.Duration
	// Cache is the folder that runtimes are installed in, and Installs is told of that.
	Cache    string
	Installs hosts.Progress
	// Progress is told of each scenario as it starts, with no result, and as it ends. Calls do not overlap.
	Progress func(scenario report.Scenario, ended, total int)
}

// The defaults for the fake and for a live run.
const (
	fakeTimeout, liveTimeout   = time.Minute, 10 * time.Minute
	fakePatience, livePatience = 10 * time.Second, 5 * time.Minute
)

// Run runs each script in a worker of its own. When ctx ends, it stops them and cleans up before it returns.
func Run(ctx context.Context, scripts []Script, o Options) *report.Report {
	r := report.New()
	run := &runner{Options: o, unisolated: isolate.Probe()}
	var selected []Script
	for _, script := range scripts {
		if reason := o.excludes(&script); reason != "" {
			r.NotSelected = append(r.NotSelected, run.disclose(&script, report.Scenario{Reason: reason}))
		} else {
			selected = append(selected, script)
		}
	}
	if len(selected) == 0 {
		r.Gaps = append(r.Gaps, "no scenario was run")
		return r
	}
	if run.unisolated != nil {
		r.Notes = append(r.Notes, "scenarios ran with this machine's files and network in reach, for want of namespaces")
	}
	run.install(ctx, selected)
	if o.Live != nil {
		if err := run.openProxy(ctx, r); err != nil {
			r.Gaps = append(r.Gaps, "no scenario was run: "+err.Error())
			return r
		}
		defer run.closeProxy(ctx, r)
	}
	r.Scenarios = run.all(ctx, selected)
	if r.Unreached = o.unreached(r.Scenarios); 2*len(r.Ended(report.Skip)) > len(r.Scenarios) {
		r.Unreached = nil // it would speak of this machine, and not of the scenarios
	}
	if ctx.Err() != nil {
		r.Gaps = append(r.Gaps, "the run was interrupted")
	}
	return r
}

// excludes says why this mode cannot run a script by design, if it cannot.
func (o *Options) excludes(script *Script) string {
	switch h, problem := script.parse(); {
	case problem != nil:
	case h.needs(needFake) && o.Live != nil:
		return "runs only on the fake"
	case h.needs(needCLI) && o.CLI == "":
		return "needs the real CLI; pass --cli PATH"
	}
	return ""
}

type runner struct {
	Options
	// unisolated says why there are no namespaces.
	unisolated error
	proxy      *proxy
	// uninstalled says, by a runtime's folder, why it is not there.
	uninstalled map[string]error
}

func (run *runner) all(ctx context.Context, scripts []Script) []report.Scenario {
	var mu sync.Mutex
	ended := 0
	tell := func(scenario report.Scenario) {
		mu.Lock()
		defer mu.Unlock()
		if scenario.Result != "" {
			ended++
		}
		if run.Progress != nil {
			run.Progress(scenario, ended, len(scripts))
		}
	}
	results := make([]report.Scenario, len(scripts))
	workers := pool.New().WithMaxGoroutines(run.jobs())
	for i := range scripts {
		workers.Go(func() {
			tell(run.disclose(&scripts[i], report.Scenario{}))
			results[i] = run.disclose(&scripts[i], run.one(ctx, &scripts[i]))
			tell(results[i])
		})
	}
	workers.Wait()
	return results
}

func (run *runner) jobs() int {
	switch {
	case run.Jobs > 0:
		return run.Jobs
	case run.Live != nil: // they would compete for the cap, and for the names that plugins choose
		return 1
	}
	return 5 * runtime.GOMAXPROCS(0) // scenarios mostly wait
}

func (run *runner) one(ctx context.Context, script *Script) report.Scenario {
	h, problem := script.parse()
	switch want := run.wantOfNamespaces(script, h); {
	case problem != nil:
		return report.Scenario{Result: report.Fail, Reason: problem.Error(), Line: problem.line}
	case want != "":
		return skipped(want)
	case ctx.Err() != nil:
		return interrupted
	}
	script, unequipped := run.equip(*script, h)
	if unequipped.Result != "" {
		return unequipped
	}
	timeout, patience := fakeTimeout, fakePatience
	if run.Live != nil {
		timeout, patience = liveTimeout, livePatience
	}
	h.Timeout = cmp.Or(run.Timeout, h.Timeout, timeout)
	started := time.Now()
	result := run.inWorker(ctx, script, job{
		header: h, Text: script.Text, Env: script.Env, Programs: script.Programs, Integration: script.Integration,
		Patience: cmp.Or(run.Patience, patience),
		CLI:      run.CLI, Contract: run.Contract,
	})
	if !script.onlyReads(h) {
		result.Via = cmp.Or(h.Via, script.Via)
	}
	result.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	return result
}

var interrupted = skipped("interrupted")

func skipped(reason string) report.Scenario {
	return report.Scenario{Result: report.Skip, Reason: reason}
}

func failed(format string, args ...any) report.Scenario {
	return report.Scenario{Result: report.Fail, Reason: fmt.Sprintf(format, args...)}
}
