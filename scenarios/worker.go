package scenarios

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

const (
	workerRole      = "scenario"
	plainWorkerName = "meshcheck-scenario"
)

func init() { isolate.Register(workerRole, func([]string) int { return work(func(job) {}) }) }

// Main runs the part that this process was started to play, if any, and then exits: a worker, a guest or the fake CLI.
// Call it first in main and in TestMain.
func Main() {
	isolate.Main()
	cli.Main()
	if os.Args[0] == plainWorkerName {
		killChildren := isolate.AdoptOrphans()
		os.Exit(work(func(j job) {
			killChildren()
			leaveNothing(j)
		}))
	}
}

// leaveNothing does for a plain worker what the end of its namespaces does for an isolated one.
func leaveNothing(j job) {
	_ = api.RemoveAll(j.Dir)
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) // the group that it leads
}

// job is what a worker reads from its stdin. It answers with a report.Scenario on its stdout.
type job struct {
	header
	Text          []byte
	Env, Programs []string
	Integration   string
	Patience      time.Duration
	CLI           string
	Contract      []byte
	// Dir is a plain worker's scratch folder. An isolated one has a /tmp of its own.
	Dir string
	// LiveKey is the key that the proxy accepts, in a live run.
	LiveKey string
}

func work(cleanUp func(job)) int {
	var j job
	if err := json.NewDecoder(os.Stdin).Decode(&j); err != nil {
		fmt.Fprintln(os.Stderr, "reading the job:", err)
		return isolate.ExitSetup
	}
	defer cleanUp(j)
	stopped, ended := make(chan struct{}), make(chan report.Scenario, 1)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		close(stopped)
	}()
	go func() { ended <- (&worker{job: j, publicURLs: map[string]string{}}).run() }()
	select {
	case <-stopped:
	case result := <-ended:
		_ = json.NewEncoder(os.Stdout).Encode(result) // the runner notes its absence
	}
	return 0
}

// worker holds one scenario's world.
type worker struct {
	job
	fake *api.Server // nil in a live run
	key  string
	name string // what the script has as $NAME
	// The observer's requests are hidden from faults and from the record, and the caller's are not.
	observer, caller *client.Client
	public           http.RoundTripper
	publicURLs       map[string]string // by sandbox
}

func (w *worker) path(name string) string { return filepath.Join(w.Dir, name) }

func (w *worker) run() report.Scenario {
	if len(w.Programs) > 0 { // this process runs one scenario
		_ = os.Setenv("PATH", strings.Join(append(w.Programs, os.Getenv("PATH")), string(os.PathListSeparator)))
	}
	for _, program := range w.named(needProgram) {
		if _, err := exec.LookPath(program); err != nil {
			return skipped("needs " + program + "; install it, or put it on PATH")
		}
	}
	env, err := w.setUp()
	if err != nil {
		return skipped("cannot be started: " + err.Error())
	}
	in, err := newInterpreter(w.Text, w.Dir)
	if err != nil {
		return skipped("cannot be started: " + err.Error())
	}
	result := w.withoutKey(w.judge(in, env))
	result.Reason = strings.NewReplacer(w.name, "$NAME", in.workDir(), "$WORK").Replace(result.Reason)
	if w.Integration != "" && result.Result == report.Fail {
		result.Reason = w.withoutAccidents(result.Reason)
	}
	result.Reached = w.reached()
	return result
}

// setUp starts the control plane's side, and returns the script's variables.
func (w *worker) setUp() (env []string, err error) {
	if w.Dir == "" {
		if w.Dir, err = os.MkdirTemp("/tmp", "meshcheck-"); err != nil {
			return nil, err
		}
	}
	var url string
	if w.key = w.LiveKey; w.key != "" {
		url, err = offerListener(isolate.File(0))
	} else if w.fake, err = api.Start(api.Options{Dir: w.Dir, NoGuests: w.whyNoGuests()}); err == nil {
		url, w.key = w.fake.URL, w.fake.Key
	}
	if err != nil {
		return nil, err
	}
	for _, c := range []**client.Client{&w.observer, &w.caller} {
		if *c, err = client.New(url, w.key); err != nil {
			return nil, err
		}
	}
	w.observer.Header.Set("User-Agent", api.ObserverAgent)
	w.public = w.observer.Transport

	bin := w.path("bin")
	w.name = "mc-" + strings.ToLower(rand.Text()[:8])
	env = slices.Concat((&api.Server{URL: url, Key: w.key}).Env(), w.Env, []string{
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"), cli.RecordVar + "=" + w.path("record"),
		"NAME=" + w.name, "SHAPE=s-1vcpu-256mb", "ROOTFS=devbox:1",
	})
	contract := ""
	if w.Contract != nil {
		contract = w.path("contract.json")
		env, err = append(env, cli.ContractVar+"="+contract), os.WriteFile(contract, w.Contract, 0o600)
	}
	if err = errors.Join(err, os.Mkdir(bin, 0o700)); err != nil {
		return nil, err
	}
	if w.CLI != "" {
		return env, os.Symlink(w.CLI, filepath.Join(bin, cli.Name))
	}
	return env, cli.Install(bin, w.path("record"), contract)
}
