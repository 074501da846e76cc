package api

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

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

// BenchmarkCreateExecDestroy goes over HTTP, and includes the guest's teardown.
func BenchmarkCreateExecDestroy(b *testing.B) {
	f := withGuests(b)
	for b.Loop() {
		box := f.create(nil)
		f.want(200, "POST "+box+"/exec", object{"cmd": "true"}, `"exit_code":0`)
		f.want(200, "DELETE "+box, nil)
		f.Settle()
	}
}

func BenchmarkBareNamespaces(b *testing.B) { isolatetest.BareStart(b) }
