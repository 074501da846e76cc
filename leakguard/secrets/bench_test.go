package secrets

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/sourcegraph/conc/iter"
)

// BenchmarkFolder reads and scans every file below $SECRETS_BENCH_DIR, on all cores. If
// $SECRETS_BENCH_GITLEAKS names a gitleaks program, it times that too and compares the findings.
// The folder should hold text only, and no gitleaks configuration.
func BenchmarkFolder(b *testing.B) {
	dir := os.Getenv("SECRETS_BENCH_DIR")
	if dir == "" {
		b.Skip("set SECRETS_BENCH_DIR to a folder of code")
	}
	var scanned []scannedFile
	before := cpuTime(b)
	for b.Loop() {
		scanned = scanFolder(b, dir)
	}
	cpu, wall := (cpuTime(b)-before)/time.Duration(b.N), b.Elapsed()/time.Duration(b.N)
	ours, megabytes := map[sighting]bool{}, 0.0
	for _, file := range scanned {
		megabytes += float64(file.size) / 1e6
		for _, s := range file.sightings {
			ours[s] = true
		}
	}
	b.ReportMetric(megabytes, "MB")
	b.ReportMetric(megabytes/wall.Seconds(), "MB/s")
	b.ReportMetric(megabytes/cpu.Seconds(), "MB/cpu-s")
	b.ReportMetric(float64(len(ours)), "findings")

	program := os.Getenv("SECRETS_BENCH_GITLEAKS")
	if program == "" {
		return
	}
	theirs, wall, cpu := runGitleaks(b, program, dir)
	b.ReportMetric(megabytes/wall.Seconds(), "gitleaks-MB/s")
	b.ReportMetric(megabytes/cpu.Seconds(), "gitleaks-MB/cpu-s")
	b.ReportMetric(float64(len(theirs)), "gitleaks-findings")
	for s := range theirs {
		if !ours[s] {
			b.Errorf("missed %s at %s:%d", s.RuleID, s.File, s.StartLine)
		}
	}
	extra := map[string]int{}
	for s := range ours {
		if !theirs[s] {
			extra[s.RuleID+" in "+s.File]++
		}
	}
	for where, count := range extra {
		b.Logf("%d more than gitleaks: %s", count, where)
	}
}

// sighting has the keys of gitleaks' report.
type sighting struct {
	File, RuleID, Secret string
	StartLine            int
}

type scannedFile struct {
	size      int
	sightings []sighting
}

func scanFolder(b *testing.B, dir string) []scannedFile {
	var paths []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	scanned, err := iter.MapErr(paths, func(path *string) (scannedFile, error) {
		text, err := os.ReadFile(filepath.Join(dir, *path))
		file := scannedFile{size: len(text)}
		for _, f := range findings(*path, text) {
			if !f.Allowed {
				line := bytes.Count(text[:f.match.start], []byte("\n")) + min(f.End, 1) // 0 for a path
				file.sightings = append(file.sightings, sighting{*path, f.Rule, string(f.value), line})
			}
		}
		return file, err
	})
	if err != nil {
		b.Fatal(err)
	}
	return scanned
}

func runGitleaks(b *testing.B, program, dir string) (found map[sighting]bool, wall, cpu time.Duration) {
	cmd := exec.CommandContext(b.Context(), program, "dir", ".", "--exit-code=0", "--report-format=json", "--report-path=-")
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	report, err := cmd.Output()
	if wall = time.Since(start); err != nil {
		b.Fatalf("%v: %s", err, &stderr)
	}
	var sightings []sighting
	if err := json.Unmarshal(report, &sightings); err != nil {
		b.Fatal(err)
	}
	found = map[sighting]bool{}
	for _, s := range sightings {
		found[s] = true
	}
	return found, wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
