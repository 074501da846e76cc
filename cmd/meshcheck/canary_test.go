package main

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// canary is in every path, name and text that only the fixture's private repo has.
const canary = "canary"

// canarySecret is put together here, so that no file holds it.
var canarySecret = "ghp_" + strings.Repeat("Zq8Xv3Lm9Kd2Rt7Wb5", 2)

// canaryArguments are tried on every command, each set by itself and with one of the command's switches in turn.
// So a new command is covered as it is; add the arguments that reach more of it.
var canaryArguments = [][]string{
	nil, {"core"}, {"sdk"}, {"cli"}, {"--base", "main"}, {"--ref", "core=main~1"}, {"--ref", "core=gone"},
	{"--flag", "region"}, {"--endpoint", "/v1/boxes/:id"}, {"--endpoint", "GET /v1/canarx"}, {"--symbol", "status"}, {"--symbol", "canarx_field"},
	{"--field", "size"}, {"--state", "asleep"}, {"--limit", "size"}, {"--error", "full"}, {"--env", "ACME_CANARX"}, {"--tool", "canarx_tool"},
	{"--with", "tee -a README.md; ls"},
}

func canaryMesh(t *testing.T) string {
	dir := t.TempDir()
	archive, err := txtar.ParseFile("../../testdata/canary.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for i, file := range archive.Files {
		archive.Files[i].Data = bytes.ReplaceAll(file.Data, []byte("SECRET"), []byte(canarySecret))
	}
	if err := txtar.Write(archive, dir); err != nil {
		t.Fatal(err)
	}
	setUp := exec.CommandContext(t.Context(), "sh", "-e", "setup.sh")
	setUp.Dir = dir
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Setenv("MESHCHECK_CACHE_DIR", filepath.Join(dir, "cache"))
	t.Setenv("GITHUB_EVENT_NAME", "") // or the gate would report to the job that runs the tests; testdata/gate has its canaries
	t.Setenv("TMPDIR", t.TempDir())
	return dir
}

// invocations lists the command lines of a command and of all below it.
func invocations(cmd *cobra.Command) (all [][]string) {
	path := strings.Fields(cmd.CommandPath())[1:]
	var switches []string
	cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "bool" {
			switches = append(switches, "--"+flag.Name)
			all = append(all, slices.Concat(path, switches[len(switches)-1:]))
		}
	})
	for i, arguments := range canaryArguments {
		if len(arguments) > 1 && cmd.Flag(strings.TrimPrefix(arguments[0], "--")) == nil {
			continue
		}
		if all = append(all, slices.Concat(path, arguments)); len(switches) > 0 && len(arguments) > 0 {
			all = append(all, slices.Concat(path, arguments, []string{switches[i%len(switches)]}))
		}
	}
	for _, child := range cmd.Commands() {
		all = append(all, invocations(child)...)
	}
	return all
}

// TestCanaries runs every command in every format, from a public and from the private repo.
func TestCanaries(t *testing.T) {
	dir := canaryMesh(t)
	output := func(args ...string) string {
		var out bytes.Buffer
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		if args[0] == "fake" || args[0] == "hosts" { // which serve, or download, until then
			interrupt()
		}
		run(ctx, args, &out, &out)
		_ = os.Remove(filepath.Join(dir, "meshcheck-baseline.json"))
		return out.String()
	}
	shownInPrivate := 0
	for _, repo := range []string{"sdk", "canary-core"} {
		t.Chdir(filepath.Join(dir, repo))
		for i, args := range invocations(newRootCommand()) {
			private := ""
			formats := []string{"json", reportFormats[i%len(reportFormats)]} // formats differ in form alone, so the variants of a command share them out
			if len(args) < 2 {
				formats = reportFormats
			}
			if repo == "sdk" || len(args) < 3 { // the longer lines need no second run of every kind
				private = output(slices.Concat(args, []string{"--audience", "private", "--format", "json"})...)
			} else {
				formats = formats[:1]
			}
			shownInPrivate += min(1, strings.Count(private, canary))
			for _, format := range slices.Compact(slices.Clone(formats)) {
				public := output(slices.Concat(args, []string{"--audience", "public", "--format", format})...)
				if strings.Contains(strings.ToLower(public), canary) || strings.Contains(private+public, canarySecret[4:]) {
					t.Fatalf("in %s, meshcheck %s --format %s discloses something:\n%s\n%s", repo, strings.Join(args, " "), format, public, private)
				}
			}
		}
	}
	if shownInPrivate < 20 {
		t.Errorf("only %d private outputs hold a canary, so the fixture no longer reaches them", shownInPrivate)
	}
	checkOwnerOnly(t, filepath.Join(dir, "cache"))
}

// checkOwnerOnly demands that the folders which meshcheck makes in its cache shut others out.
func checkOwnerOnly(t *testing.T, cache string) {
	folders, _ := filepath.Glob(cache + "/*")
	if len(folders) == 0 {
		t.Error("nothing was cached")
	}
	for _, folder := range append(folders, cache) {
		if info, err := os.Stat(folder); err != nil || info.Mode()&fs.ModePerm&0o077 != 0 {
			t.Errorf("others can read %s: %v", folder, err)
		}
	}
}
