package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// roomyHeap is the size up to which memory is spent to save time.
const roomyHeap = 180 << 20

// paceCollector collects seldom while the heap is small, and more often as it grows. A fixed
// memory limit would not do: a run that needs more than that would do little but collect.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		repace(0)
	}
}

// repace runs again after each collection.
func repace(int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), repace, 0)
}

func growthPercent(live uint64) int {
	return min(max(int(100*roomyHeap/max(live, 1<<20))-100, 70), 500)
}
