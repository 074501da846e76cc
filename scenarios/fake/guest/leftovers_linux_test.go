package guest_test

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

const inWorker = "TESTS_IN_WORKER"

func init() {
	isolate.Register("tests", func(args []string) int {
		fmt.Println(syscall.Exec(must(os.Executable()), append([]string{"tests"}, args...), os.Environ()))
		return 1
	})
}

// runInWorker runs tests where every process and file in sight is their own.
func runInWorker(t *testing.T, tests string) {
	isolatetest.Require(t)
	args := []string{"-test.run=" + tests, "-test.timeout=5m", "-test.v", fmt.Sprint("-test.short=", testing.Short())}
	worker := isolate.Worker{Role: "tests", Args: args, Env: []string{inWorker + "=1", "CI=true"}, Dir: ".", Readable: []string{"."}}
	if printed, err := must(worker.Command()).CombinedOutput(); err != nil || !strings.Contains(string(printed), "--- PASS") {
		t.Errorf("%v\n%s", err, printed)
	}
}

func TestGuestsNestInAWorker(t *testing.T) {
	runInWorker(t, "OutOfSight|ReadOnly|Mount|Fork|Egress|Terminal|Tree")
}

func TestUnprivileged(t *testing.T) { isolatetest.RerunUnprivileged(t) }

// footprint lists the processes, mounts, open files and temporary files that there are.
func footprint() string {
	var all []string
	for _, pattern := range []string{"/proc/[0-9]*", "/tmp/*", "/var/tmp/*", "/run/*", "/dev/shm/*"} {
		all = append(all, must(filepath.Glob(pattern))...)
	}
	return fmt.Sprint(all, len(must(os.ReadDir("/proc/self/fd"))), "open files\n", string(must(os.ReadFile("/proc/self/mountinfo"))))
}

func TestManyGuestsLeaveNothing(t *testing.T) {
	if os.Getenv(inWorker) == "" {
		runInWorker(t, t.Name())
		return
	}
	count := 200
	if build, _ := debug.ReadBuildInfo(); testing.Short() || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		count = 20
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or finalizers would close what was forgotten
	start(t, guest.Config{}).Destroy()               // opens what all guests share
	before, goroutines := footprint(), runtime.NumGoroutine()

	config := guest.Config{Connect: func(netip.AddrPort) (net.Conn, error) {
		silent, _ := net.Pipe()
		return silent, nil
	}}
	guests := make([]*guest.Guest, count)
	var group sync.WaitGroup
	for i := range guests {
		group.Go(func() {
			guests[i] = must(guest.Start(config))
			must(guests[i].Listen(1029))
			expect(t, guests[i], fmt.Sprintf("echo %d >/tmp/own; exec 3<>/dev/tcp/%s/80; setsid sleep 1000 >/dev/null 2>&1 &", i, standIn), "")
		})
	}
	group.Wait()
	if running := len(must(filepath.Glob("/proc/[0-9]*"))); running < 2*count {
		t.Errorf("only %d processes run", running)
	}
	for i, g := range guests {
		group.Go(func() {
			file := must(g.Open("/tmp/own"))
			defer file.Close()
			if own := must(io.ReadAll(file)); string(own) != strconv.Itoa(i)+"\n" {
				t.Errorf("guest %d holds %q", i, own)
			}
			g.Destroy()
		})
	}
	group.Wait()
	eventually(t, "the end of the guests' goroutines", func() bool { return runtime.NumGoroutine() <= goroutines })
	if after := footprint(); after != before {
		t.Errorf("before: %s\nafter: %s", before, after)
	}
}

func TestAKilledOwnerLeavesNothing(t *testing.T) {
	switch os.Getenv(inWorker) {
	case "":
		runInWorker(t, t.Name())
	case "owner":
		g := start(t, guest.Config{})
		expect(t, g, "touch /tmp/file; setsid sleep 1000 >/dev/null 2>&1 &", "")
		check(t, g.Pause())
		check(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
	default:
		owner := exec.Command(must(os.Executable()), "-test.run="+t.Name())
		owner.Env = []string{inWorker + "=owner"}
		before := footprint()
		if printed, err := owner.CombinedOutput(); fmt.Sprint(err) != "signal: killed" {
			t.Fatalf("%v\n%s", err, printed)
		}
		eventually(t, "the end of the guest", func() bool { return footprint() == before })
	}
}

func BenchmarkStartExecDestroy(b *testing.B) {
	isolatetest.Require(b)
	for b.Loop() {
		g := must(guest.Start(guest.Config{Address: standIn}))
		if exit := must(g.Run(b.Context(), guest.Command{Path: "true"}, nil, nil, nil)); exit.Code != 0 {
			b.Fatal(exit)
		}
		g.Destroy()
	}
}

func BenchmarkExec(b *testing.B) {
	g := start(b, guest.Config{})
	for b.Loop() {
		must(g.Run(b.Context(), guest.Command{Path: "true"}, nil, nil, nil))
	}
}

func BenchmarkBareNamespaces(b *testing.B) { isolatetest.BareStart(b) }
