package leakguard_test

import (
	"go/build"
	"os"
	"path/filepath"
	"testing"

	"github.com/meshcheck/meshcheck/leakguard"
)

// sourcesOf reads a package of Go's own library.
func sourcesOf(b *testing.B, folder string) (files map[string][]byte) {
	paths, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", folder, "*.go"))
	if len(paths) == 0 {
		b.Skip("Go's sources are not here")
	}
	files, size := map[string][]byte{}, 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files[folder+"/"+filepath.Base(path)], size = content, size+len(content)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	return files
}

func guardOf(files map[string][]byte) *leakguard.Guard {
	learned := policy
	learned.Private = leakguard.NewPrivate("kiln")
	for file, content := range files {
		learned.Private.Learn("kiln", file, content)
	}
	return leakguard.New(learned)
}

// BenchmarkLearn is the part of a hook's time that grows with the private repo.
func BenchmarkLearn(b *testing.B) {
	files := sourcesOf(b, "net/http")
	for b.Loop() {
		guardOf(files)
	}
}

// BenchmarkScan runs every detector.
func BenchmarkScan(b *testing.B) {
	g, files := guardOf(sourcesOf(b, "net/http")), sourcesOf(b, "net")
	for b.Loop() {
		for file, content := range files {
			g.Scan(file, content)
		}
	}
}
