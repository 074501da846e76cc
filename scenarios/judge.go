package scenarios

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/mesh/report"
)

// judge runs the script, and then looks for what fails it besides its own commands.
func (w *worker) judge(in *interpreter, env []string) report.Scenario {
	ctx, release := context.WithTimeout(context.Background(), w.Timeout)
	defer release()
	// The state is taken before background programs are stopped, as they may clean up.
	state := sync.OnceValue(w.describeSandboxes)
	ended := in.run(testscript.Params{
		Cmds:     w.commands(ctx),
		Deadline: time.Now().Add(w.Timeout + reserve(w.Timeout)),
		Setup: func(e *testscript.Env) error {
			home := filepath.Join(e.WorkDir, ".home")
			e.Vars = slices.Concat(e.Vars, env, []string{"HOME=" + home})
			e.Defer(func() {
				if in.result == report.Fail {
					state()
				}
			})
			return os.MkdirAll(home, 0o700)
		},
	}, map[string]bool{"fake": w.fake != nil, "live": w.fake == nil, "cli": w.CLI != "", integrationCondition + w.Integration: true})

	var result report.Scenario
	select {
	case <-ended:
	case <-ctx.Done():
		state()
	case <-flooded(ctx):
		result = failed("a program printed more than meshcheck can hold; send its output to a file")
		result.Line, result.Step = in.step()
		return result
	}
	timedOut := ctx.Err() != nil
	select {
	case <-ended:
		result = report.Scenario{Result: in.result, Reason: in.reason, Log: bounded(in.log)}
	case <-time.After(reserve(w.Timeout) + time.Second):
	}
	if timedOut {
		result.Result, result.Reason = report.Fail, fmt.Sprint("timed out after ", w.Timeout)
	}
	if result.Result == report.Fail {
		result.Line, result.Step = in.step()
		if w.Integration != "" {
			result.Reason = in.explain(result)
		}
	}
	return w.conclude(result, state)
}

func (w *worker) withoutKey(result report.Scenario) report.Scenario {
	text, _ := json.Marshal(result)
	var masked report.Scenario
	_ = json.Unmarshal(bytes.ReplaceAll(text, []byte(w.key), []byte("***")), &masked) // a key has no character that JSON escapes
	return masked
}

// maxHeap is well above what the fake needs. testscript keeps all that a program prints in memory.
const maxHeap = 512 << 20

// flooded is closed if this process outgrows maxHeap before ctx ends.
func flooded(ctx context.Context) <-chan struct{} {
	full := make(chan struct{})
	go func() {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(50 * time.Millisecond); ctx.Err() == nil; <-ticks {
			if metrics.Read(heap); heap[0].Value.Uint64() > maxHeap {
				close(full)
				return
			}
		}
	}()
	return full
}
