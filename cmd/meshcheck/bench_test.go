package main

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkCommands runs whole commands on the demo, or on the mesh whose config MESHCHECK_BENCH_CONFIG names.
func BenchmarkCommands(b *testing.B) {
	config := os.Getenv("MESHCHECK_BENCH_CONFIG")
	if config == "" {
		config = filepath.Join(b.TempDir(), "meshcheck.yaml")
		if code := run(b.Context(), []string{"demo", filepath.Dir(config)}, io.Discard, os.Stderr); code != exitPassed {
			b.Fatalf("demo: exit code %d", code)
		}
	}
	for _, args := range [][]string{{"--flag", "--name"}, {"--endpoint", "/v1/sandboxes"}, {"audit"}} {
		b.Run(args[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if run(b.Context(), append(args, "--config", config), io.Discard, os.Stderr) == exitUsage {
					b.Fatal("bad usage")
				}
			}
		})
	}
}
