package api

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

// footprint is what this process holds of the machine.
type footprint struct{ children, mounts, descriptors, goroutines int }

func measure() footprint {
	now := footprint{goroutines: runtime.NumGoroutine()}
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) {
			now.children++
		}
	}
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	descriptors, _ := os.ReadDir("/proc/self/fd")
	now.mounts, now.descriptors = strings.Count(string(mounts), "\n"), len(descriptors)
	return now
}

// crowd has count sandboxes alive at once, each with a file and a detached process, and demands that nothing outlasts them.
// A guest's processes cannot outlive its first, which is this process's child.
func crowd(f *fixture, count int) {
	f.want(200, "DELETE "+f.create(nil), nil) // what is opened once and kept is now open
	f.Settle()
	before, boxes := measure(), make([]string, count)
	atOnce := func(do func(i int)) {
		var all sync.WaitGroup
		for i := range boxes {
			all.Go(func() { do(i) })
		}
		all.Wait()
	}
	atOnce(func(i int) {
		boxes[i] = f.create(nil)
		f.sh(boxes[i], fmt.Sprintf("echo %d >/root/mine; setsid sleep 999 >/dev/null 2>&1 &", i))
	})
	f.equal(measure().children-before.children, count)
	atOnce(func(i int) {
		f.equal(f.send("GET "+boxes[i]+"/files?path=/root/mine", nil).text, fmt.Sprintln(i))
		f.want(200, "DELETE "+boxes[i], nil)
	})
	f.Settle()
	after := measure()
	files, _ := os.ReadDir(f.dir)
	f.equal([]int{after.children, after.mounts, len(files)}, []int{before.children, before.mounts, 0})
	f.until("descriptors and goroutines are freed", func() bool {
		f.client.CloseIdleConnections()
		after := measure()
		return after.descriptors <= before.descriptors && after.goroutines <= before.goroutines
	})
}

func TestCrowdLeavesNothing(t *testing.T) { crowd(withGuests(t), 12) }

func TestUnprivileged(t *testing.T) { isolatetest.RerunUnprivileged(t) }

func Benchmark200AtOnce(b *testing.B) {
	f := withGuests(b)
	for b.Loop() {
		crowd(f, 200)
	}
}

// BenchmarkCreateExecDestroy goes over HTTP, and includes the guest's teardown. It takes turns with
// /bin/true in the same new namespaces, so that a busy machine slows both, and reports the medians.
func BenchmarkCreateExecDestroy(b *testing.B) {
	f := withGuests(b)
	role, err := isolate.Command("", nil)
	if err != nil {
		b.Fatal(err)
	}
	var whole, bare []float64
	timed := func(times *[]float64, do func()) {
		began := time.Now()
		do()
		*times = append(*times, time.Since(began).Seconds()*1000)
	}
	for b.Loop() {
		timed(&whole, func() {
			box := f.create(nil)
			f.want(200, "POST "+box+"/exec", object{"cmd": "true"}, `"exit_code":0`)
			f.want(200, "DELETE "+box, nil)
			f.Settle()
		})
		timed(&bare, func() { f.equal((&exec.Cmd{Path: "/bin/true", SysProcAttr: role.SysProcAttr}).Run(), nil) })
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(whole), "ms")
	b.ReportMetric(median(bare), "bare-ms")
	b.ReportMetric(median(whole)/median(bare), "times-bare")
}
