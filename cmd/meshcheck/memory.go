package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// roomyHeap is the size up to which memory is spent to save time.
	roomyHeap = 225 << 20
	// leastGrowth is the percentage by which the heap may always grow between collections.
	leastGrowth = 55
)

// paceCollector collects seldom while the heap is small, and holds it to a limit. The limit is
// lifted for a run that needs more, which would otherwise do little but collect.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		repace(0)
	}
}

// repace runs again after each collection, too late for a percentage alone to keep a growing heap in bounds.
func repace(int) {
	// The gaps between objects, and what the runtime needs itself, count against a limit too.
	overhead := bytesOf("/memory/classes/heap/unused") + bytesOf("/memory/classes/heap/stacks") + bytesOf("/memory/classes/metadata/other") +
		bytesOf("/memory/classes/metadata/mspan/inuse")
	percent, limit := 500, int64(roomyHeap)
	if bytesOf("/gc/heap/live")*(100+leastGrowth)/100+overhead > roomyHeap {
		percent, limit = leastGrowth, math.MaxInt64
	}
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new(*int), repace, 0)
}

func bytesOf(metric string) uint64 {
	sample := []metrics.Sample{{Name: metric + ":bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
