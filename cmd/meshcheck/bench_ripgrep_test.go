package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These are asked for in turn, so that each is new to the cache.
var (
	commonWords = strings.Fields("force output label type format region image token timeout user verbose config network server wait")
	rareWords   = strings.Fields("auto-pause disk-mib keep-alive tenant rootfs max-retries bandwidth prune insecure-skip quota since")
)

// newName spells a round's word as a surface of a kind.
func newName(kind string, words []string, round int) []string {
	word := words[round%len(words)] + strings.Repeat("s", round/len(words))
	snake := strings.ReplaceAll(word, "-", "_")
	switch kind {
	case "endpoint":
		word = "/v1/" + word + "s"
	case "env":
		word = "APP_" + strings.ToUpper(snake)
	case "method", "tool":
		word = "get_" + snake
	}
	return []string{"--" + kind, word}
}

// BenchmarkRipgrep runs the built program and `rg -n -F` in turn, and reports the median ratios beside their goals.
// MESHCHECK_BENCH_CONFIG names the large mesh and MESHCHECK_BENCH_SMALL the small one, each as a config or
// a folder of repos. MESHCHECK_BENCH_PROGRAM spares the build. No repo is changed: the edits go to a clone.
func BenchmarkRipgrep(b *testing.B) {
	r, large := prepareRace(b)
	edited, rg, query := large.rows[0], ripgrepOf(large), []string{"--flag", "--egress"}
	on, warm := r.on(b, large), r.on(b, large)(query...)

	r.run(b, "warm", 1.0/3, rg, warm, func(int) []string { return warm })
	for _, kind := range strings.Fields("flag command endpoint field method env tool symbol") {
		for i, words := range [][]string{rareWords, commonWords} {
			r.run(b, []string{"rare-", "common-"}[i]+kind, 1.0/3, rg, on(newName(kind, words, 99)...), func(round int) []string { return on(newName(kind, words, round)...) })
		}
	}
	r.run(b, "no-cache", 1.5, rg, nil, func(int) []string { return append(slices.Clip(warm), "--no-cache") })
	first := r
	first.cache = b.TempDir()
	first.run(b, "first", 10, rg, nil, func(int) []string {
		orFatal(b, os.RemoveAll(first.cache))
		return warm
	})
	if path := os.Getenv("MESHCHECK_BENCH_SMALL"); path != "" {
		small := loadBenchMesh(b, path)
		args := r.on(b, small)(query...)
		r.run(b, "small", 3, ripgrepOf(small), args, func(int) []string { return args })
		r.run(b, "small-new-flag", 3, ripgrepOf(small), args, func(round int) []string { return r.on(b, small)(newName("flag", commonWords, round)...) })
	}

	// The peer here is the same query on a part of the mesh.
	tenth := large.tenth()
	onTenth, goal := r.on(b, tenth), 1.2*float64(large.files())/float64(tenth.files())
	r.run(b, "tenfold", goal, onTenth(query...), warm, func(int) []string { return warm })
	r.run(b, "tenfold-no-cache", goal, onTenth(append(query, "--no-cache")...), nil, func(int) []string { return append(slices.Clip(warm), "--no-cache") })

	r.run(b, "after-edit", 1.0/3, rg, warm, func(round int) []string {
		edited.edit(b, 1, round)
		return warm
	})
	r.run(b, "after-new-file", 1.0/3, rg, warm, func(round int) []string {
		orFatal(b, os.WriteFile(filepath.Join(edited.dir, "notes.md"), fmt.Append(nil, "Note ", round), 0o600))
		orFatal(b, os.Rename(filepath.Join(edited.dir, "notes.md"), filepath.Join(edited.dir, fmt.Sprintf("notes-%d.md", round))))
		return warm
	})

	edited.edit(b, 20, 0)
	change := on("--base", "HEAD")
	r.run(b, "change", 0.5, rg, change, func(int) []string { return change })
	r.run(b, "change-after-edit", 0.5, rg, change, func(round int) []string {
		edited.edit(b, 1, round)
		return change
	})
	leaks := r.on(b, large.withPrivate(10_000))("leaks", fmt.Sprint(edited.keys["name"]), "--base", "HEAD")
	r.run(b, "leaks", 1, rg, leaks, func(int) []string { return leaks })
	r.run(b, "audit", 1, rg, on("audit"), func(int) []string { return on("audit") })
	r.run(b, "audit-after-edit", 1, rg, on("audit"), func(round int) []string {
		orFatal(b, os.WriteFile(filepath.Join(edited.dir, "notes.md"), fmt.Append(nil, "Note ", round), 0o600))
		return on("audit")
	})
}

// BenchmarkCommands runs the other commands on the large mesh, with an empty cache and then again. Only a first query has a goal.
func BenchmarkCommands(b *testing.B) {
	r, mesh := prepareRace(b)
	plan := filepath.Join(b.TempDir(), "plan.json")
	for _, args := range [][]string{{"doctor"}, {"--endpoint", "/api/chat"}, {"--method", "chat"}, {"--field", "model"}, {"leaks"}, {"propose", "--fixes", "--out", plan}, {"audit"}} {
		line, goal := r.on(b, mesh)(args...), 0.0
		name, isQuery := strings.CutPrefix(args[0], "--")
		if isQuery {
			goal = 10
		}
		r.run(b, name+"-first", goal, ripgrepOf(mesh), nil, func(int) []string {
			orFatal(b, os.RemoveAll(r.cache))
			return line
		})
		r.run(b, name+"-again", 0, ripgrepOf(mesh), line, func(int) []string { return line })
	}
	for _, format := range reportFormats {
		line := r.on(b, mesh)("audit", "--format", format)
		r.run(b, "audit-"+format, 1, ripgrepOf(mesh), line, func(int) []string { return line })
	}
}

func prepareRace(b *testing.B) (race, benchMesh) {
	path := os.Getenv("MESHCHECK_BENCH_CONFIG")
	if path == "" {
		b.Skip("set MESHCHECK_BENCH_CONFIG to a config or a folder of repos")
	}
	r := race{program: os.Getenv("MESHCHECK_BENCH_PROGRAM"), cache: b.TempDir()}
	if r.program == "" {
		r.program = filepath.Join(b.TempDir(), "meshcheck")
		if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", r.program, ".").CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	large := loadBenchMesh(b, path).withClone(b)
	r.dir = large.rows[0].dir
	fmt.Printf("large mesh: %d files in %d repos\n", large.files(), len(large.rows))
	return r, large
}

func ripgrepOf(m benchMesh) []string {
	return append([]string{"rg", "-n", "-F", "-e", "--egress"}, m.dirs()...)
}

type race struct{ program, cache, dir string }

// on returns a maker of command lines for a mesh.
func (r race) on(b *testing.B, m benchMesh) func(args ...string) []string {
	config := m.write(b)
	return func(args ...string) []string {
		return slices.Concat([]string{r.program}, args, []string{"--config", config})
	}
}

// run times the peer and then the command line that prepare gives, in each round.
func (r race) run(b *testing.B, name string, goal float64, peer, warmUp []string, prepare func(round int) []string) {
	b.Run(name, func(b *testing.B) {
		r.time(b, peer)
		if warmUp != nil {
			r.time(b, warmUp)
		}
		samples, peak := map[string][]float64{}, 0.0
		for round := 0; b.Loop(); round++ {
			theirs := r.time(b, peer)
			ours := r.time(b, prepare(round))
			for unit, value := range map[string]float64{"ms": ours.wall, "peer-ms": theirs.wall, "x-wall": ours.wall / theirs.wall, "x-cpu": ours.cpu / theirs.cpu} {
				samples[unit] = append(samples[unit], value)
			}
			peak = max(peak, ours.megabytes)
		}
		for unit, values := range samples {
			slices.Sort(values)
			b.ReportMetric(values[len(values)/2], unit)
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(goal, "x-goal")
		b.ReportMetric(peak, "peak-MB")
	})
}

type cost struct{ wall, cpu, megabytes float64 }

func (r race) time(b *testing.B, args []string) cost {
	cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, append(os.Environ(), "MESHCHECK_CACHE_DIR="+r.cache), &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || !exit.Exited() || exit.ExitCode() == exitUsage) {
		b.Fatalf("%s: %v\n%s", strings.Join(args, " "), err, cmp.Or(stderr.String(), stdout.String()))
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e3
	if runtime.GOOS == "darwin" { // which counts in bytes
		peak /= 1e3
	}
	return cost{wall.Seconds() * 1e3, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), peak}
}
