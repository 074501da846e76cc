package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestFake(t *testing.T) {
	const folder = "../../testdata/fake/command/"
	testscript.Run(t, scriptParams([]string{folder + "serve.txtar", folder + "no-namespaces.txtar", folder + "own-cli.txtar"}))
	t.Run("namespaces", func(t *testing.T) {
		isolatetest.Require(t)
		testscript.Run(t, scriptParams([]string{folder + "isolated.txtar"}))
	})
}

// TestFakeWithNpmClient runs testdata/fake/sdk.mjs on the published client, unmodified.
func TestFakeWithNpmClient(t *testing.T) {
	isolatetest.Require(t)
	packages := installNpmPackage(t, "@nodeops-createos/sandbox@0.7.1")
	script, err := os.ReadFile("../../testdata/fake/sdk.mjs")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(packages)
	var out bytes.Buffer
	code := run(t.Context(), []string{"fake", "--", "node", "--input-type=module", "--eval", string(script)}, &out, &out)
	if code != 0 || !strings.HasSuffix(out.String(), "ok destroy\n") {
		t.Errorf("exit code %d:\n%s", code, &out)
	}
}

// installNpmPackage returns a folder in the cache whose node_modules holds the package. None of its scripts run.
func installNpmPackage(t *testing.T, spec string) string {
	giveUp := t.Skipf
	if os.Getenv("CI") == "true" {
		giveUp = t.Fatalf
	}
	for _, program := range []string{"node", "npm"} {
		if _, err := exec.LookPath(program); err != nil {
			giveUp("%s is not on PATH; install Node.js 20 or later, with npm", program)
		}
	}
	cache, err := source.DefaultCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(cache, "test-packages", filepath.Base(spec))
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		t.Fatal(err)
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(partial)
	install := exec.CommandContext(t.Context(), "npm", "install", "--prefix", partial, "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", spec)
	if out, err := install.CombinedOutput(); err != nil {
		giveUp("cannot install %s; run this test once with the network on: %v\n%s", spec, err, out)
	}
	_ = os.Rename(partial, dir) // another run may have been first
	return dir
}
