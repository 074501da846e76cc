package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

// liveAccount is a separately started `meshcheck fake` that holds a bystander.
type liveAccount struct {
	*testing.T
	URL, Key  string
	client    *client.Client
	dir       string
	bystander string
}

func newLiveAccount(t *testing.T) *liveAccount {
	a := &liveAccount{T: t, dir: t.TempDir()}
	fake := exec.Command("meshcheck", "fake", "--format", "json")
	announcement, err := fake.StdoutPipe()
	a.must(err)
	a.must(fake.Start())
	t.Cleanup(func() {
		a.must(fake.Process.Signal(syscall.SIGTERM))
		a.must(fake.Wait())
	})
	a.must(json.NewDecoder(announcement).Decode(a))
	a.client, err = client.New(a.URL, a.Key)
	a.must(err)
	bystander, err := client.Call[client.Sandbox](t.Context(), a.client, http.MethodPost, client.Sandboxes, map[string]string{"name": "bystander", "shape": "s-1vcpu-1gb"})
	a.must(err)
	a.bystander = bystander.ID
	return a
}

func (a *liveAccount) must(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

// start runs conform --live on a script, or on the bundled suite if that is empty. finish checks its exit code and output.
func (a *liveAccount) start(script string, args ...string) (process *os.Process, finish func(code int, wanted ...string)) {
	if script != "" {
		a.must(os.MkdirAll(filepath.Join(a.dir, "suite"), 0o700))
		a.must(os.WriteFile(filepath.Join(a.dir, "suite", "test.txtar"), []byte(script), 0o600))
		args = append(args, "suite")
	}
	var out bytes.Buffer
	cmd := exec.CommandContext(a.Context(), "meshcheck", append([]string{"conform", "--live"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = a.dir, &out, &out
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0", "MESHCHECK_CACHE_DIR=" + filepath.Join(a.dir, "cache"),
		"CREATEOS_SANDBOX_URL=" + a.URL, "CREATEOS_API_KEY=" + a.Key,
	}
	a.must(cmd.Start())
	return cmd.Process, func(code int, wanted ...string) {
		a.Helper()
		_ = cmd.Wait()
		if cmd.ProcessState.ExitCode() != code || slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(out.String(), text) }) {
			a.Fatalf("%v, want %d and %q in:\n%s", cmd.ProcessState, code, wanted, &out)
		}
		a.must(filepath.WalkDir(filepath.Join(a.dir, "cache"), func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			out.Write(content)
			return err
		}))
		if strings.Contains(out.String(), a.Key) {
			a.Fatalf("the key is in the output or the cache:\n%s", &out)
		}
	}
}

// others counts the sandboxes beside the bystander, which must be as it was.
func (a *liveAccount) others() (count int) {
	all, err := client.List[client.Sandbox](a.Context(), a.client, client.Sandboxes)
	a.must(err)
	for _, sandbox := range all {
		if sandbox.ID == a.bystander && sandbox.Status != "running" {
			a.Fatalf("the bystander is %s", sandbox.Status)
		} else if sandbox.ID != a.bystander && !sandbox.Gone() {
			count++
		}
	}
	return count
}

func (a *liveAccount) wantOthers(want int) {
	a.Helper()
	if count := a.others(); count != want {
		a.Fatalf("%d sandboxes are left, want %d", count, want)
	}
}

const createLine = "exec createos sandbox create --shape $SHAPE\n"

func TestLiveRunsThePlatformSuite(t *testing.T) {
	isolatetest.Require(t)
	t.Parallel()
	a := newLiveAccount(t)
	_, finish := a.start("", "--jobs", "2", "--max-sandboxes", "6")
	finish(exitPassed, "pass  platform/ingress-off", "platform/auto-pause-idle, ", "runs only on the fake")
	a.wantOthers(0)
}

func TestLiveKeepsToItsOwnSandboxes(t *testing.T) {
	isolatetest.Require(t)
	t.Parallel()
	a := newLiveAccount(t)
	_, finish := a.start("[fake] exec false\nsandboxes 0\n! api DELETE /v1/sandboxes/"+a.bystander+"\n"+createLine+"! "+createLine+"exec env\n"+
		"! stdout "+a.Key[:len(a.Key)/2]+"\nsandboxes 1\nexec echo "+a.Key+"\nexec false", "--max-sandboxes", "1")
	finish(exitFailed, "test.txtar:10: exec false", "POST /v1/sandboxes → 429", " running shape=")
	a.wantOthers(0)

	_, finish = a.start(createLine)
	finish(exitFailed, "left behind: sandbox")
	a.wantOthers(0)
}

func TestLiveCleansUpAfterCtrlCAndACrash(t *testing.T) {
	t.Parallel()
	a := newLiveAccount(t)
	stop := func(signal os.Signal) func(int, ...string) {
		process, finish := a.start(createLine + "exec sleep 600")
		for deadline := time.Now().Add(time.Minute); a.others() == 0 && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
		a.wantOthers(1)
		a.must(process.Signal(signal))
		return finish
	}
	stop(os.Interrupt)(exitIncomplete, "the run was interrupted")
	a.wantOthers(0)

	stop(os.Kill)(-1)
	a.wantOthers(1)
	_, finish := a.start("sandboxes 0")
	finish(exitPassed, "removed what an earlier run had left: sandbox")
	a.wantOthers(0)
}
