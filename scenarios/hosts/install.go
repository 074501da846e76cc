package hosts

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc/pool"
)

// Progress is told how an install goes. Calls do not overlap.
type Progress interface {
	Installing(names []string)
	Installed(name string, took time.Duration, err error)
}

// parallelInstalls keeps both the network and the disk busy.
const parallelInstalls = 3

// InstallMissing installs the runtimes that are not there yet, and returns the failures by Folder.
func InstallMissing(ctx context.Context, runtimes []*Runtime, progress Progress) map[string]error {
	var builders, others []*Runtime
	for _, r := range runtimes {
		if others = append(others, r); r.builder != nil && !r.IsInstalled() {
			builders = append(builders, r.builder)
		}
	}
	var missing []*Runtime
	var names []string
	done := map[string]chan struct{}{}
	for _, r := range slices.Concat(builders, others) {
		if done[r.Folder] == nil && !r.IsInstalled() {
			missing, names, done[r.Folder] = append(missing, r), append(names, r.Name), make(chan struct{})
		}
	}
	if len(missing) == 0 {
		return nil
	}
	progress.Installing(names)
	var mu sync.Mutex
	failures := map[string]error{}
	installs := pool.New().WithMaxGoroutines(parallelInstalls)
	for _, r := range missing {
		installs.Go(func() {
			defer close(done[r.Folder])
			if r.builder != nil && done[r.builder.Folder] != nil {
				<-done[r.builder.Folder]
			}
			started := time.Now()
			err := r.Install(ctx)
			mu.Lock()
			defer mu.Unlock()
			if progress.Installed(r.Name, time.Since(started), err); err != nil {
				failures[r.Folder] = err
			}
		})
	}
	installs.Wait()
	return failures
}
