package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// sampleLines are what the repos of a seeded mesh are made of: sound, wrong, unverified, private and broken.
var sampleLines = []string{
	"acme box create --shape s", "acme box create --old", "acme box create --new", "acme box create --wrong", "acme box remove", `acme box "$verb"`,
	`curl "$ACME_URL/v1/boxes"`, `curl "$ACME_URL/v1/crates"`, "# as on bluebird", "# as on bluebird too", "echo $(",
}

// TestMergeEqualsSingleRun splits each check of seeded meshes into its parts, and merges them in any order.
func TestMergeEqualsSingleRun(t *testing.T) {
	var scripts []string
	for seed := range 4 {
		scripts = append(scripts, fmt.Sprintf("%s/seed%d.txtar", t.TempDir(), seed))
		if err := os.WriteFile(scripts[seed], txtar.Format(seededMesh(seed)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	params := scriptParams(scripts)
	params.Cmds["addsup"] = command(3, addsUp)
	testscript.Run(t, params)
}

func seededMesh(seed int) *txtar.Archive {
	random, archive := rand.New(rand.NewPCG(uint64(seed), 1)), &txtar.Archive{}
	add := func(name, text string) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text + "\n")})
	}
	someLines := func(among []string) (text string) {
		for range random.IntN(5) {
			text += among[random.IntN(len(among))] + "\n"
		}
		return text
	}
	rows := []string{"core, role: control-plane, visibility: private", "cli, contract: cli/cli.json, role: cli, visibility: public",
		"docs, role: docs, visibility: public", "open, role: plugin, visibility: public", "closed, role: plugin, visibility: private"}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	config, script := "scenarios: [checks]\nrepos:\n", ""
	for _, row := range rows {
		name, _, _ := strings.Cut(row, ",")
		config += fmt.Sprintf("  - {path: %s, name: %s}\n", name, row)
		add(name+"/first.sh", someLines(sampleLines[:len(sampleLines)-1]))
		add(name+".later", someLines(sampleLines))
		script += fmt.Sprintf("commit %s\nexec git -C %[1]s tag v1\n", name)
	}
	add("meshcheck.yaml", config)
	add("core/openapi.yaml", "openapi: 3.0.0\npaths: {/v1/boxes: {get: {}}}")
	add("core/.meshcheck-private.yaml", "terms: [bluebird]")
	add("cli/cli.json", `{"version": 1, "program": "acme", "commands": [{"path": "box create", "flags": [{"name": "--shape"}, {"name": "--old"}]}]}`)
	add("checks/one.txtar", []string{"exec true", "exec false", "skip later"}[random.IntN(3)])
	if seed&2 != 0 {
		script += "exits 0 meshcheck audit --write-baseline\nexits 0 meshcheck leaks --write-baseline\n"
	}
	script += "replace cli/cli.json --old --new\nreplace core/openapi.yaml '{get: {}}' '{get: {}}, /v1/moons: {get: {}}'\n"
	script += "exec sh -c 'for file in *.later; do cp $file ${file%.later}/later.sh; done'\ncommit core cli docs open closed\n"
	audience := []string{"private", "public"}[seed&1]
	for _, check := range []string{"audit", "leaks", "conform", "release"} {
		script += fmt.Sprintf("addsup %s %s %d\n", check, audience, seed)
	}
	archive.Comment = []byte(script)
	return archive
}

// addsUp is the script command `addsup CHECK AUDIENCE SEED`.
func addsUp(ts *testscript.TestScript, args []string) {
	check, audience := args[0], "--audience="+args[1]
	seed, _ := strconv.Atoi(args[2])
	meshcheck := func(args ...string) string {
		err := ts.Exec("meshcheck", args...)
		if out := ts.ReadFile("stdout"); args[0] != "merge" && out == "" {
			ts.Fatalf("%v printed nothing", args)
		} else if audience == "--audience=public" && (strings.Contains(out, "bluebird") || strings.Contains(out, "moons") || strings.Contains(out, "closed/")) {
			ts.Fatalf("%v printed what is private", args)
		}
		return withoutTimes().ReplaceAllString(ts.ReadFile("stdout"), "") + fmt.Sprint(err)
	}
	shares := map[string][]string{"audit": {"core", "cli", "docs", "open", "closed"}, "leaks": {"cli", "docs", "open"}, "conform": {"platform"}}[check]
	if check == "release" {
		meshcheck(check, audience, "--list-parts")
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &shares))
	}
	rand.New(rand.NewPCG(uint64(seed), 2)).Shuffle(len(shares), func(i, j int) { shares[i], shares[j] = shares[j], shares[i] })
	var files []string
	for i, share := range shares {
		meshcheck(check, audience, "--format=json", map[string]string{"conform": "--integration=", "release": "--part="}[check]+share)
		files = append(files, fmt.Sprintf("%s%d.json", check, i))
		ts.Check(os.WriteFile(ts.MkAbs(files[i]), []byte(ts.ReadFile("stdout")), 0o600))
	}
	formats := map[bool][]string{true: conformFormats, false: reportFormats}[check == "conform"]
	others := slices.DeleteFunc(slices.Clone(formats), func(format string) bool { return format == "json" })
	for _, format := range []string{"json", others[seed%len(others)], others[(seed+2)%len(others)]} {
		if whole := meshcheck(check, audience, "--format="+format); whole != meshcheck(append([]string{"merge", "--format=" + format}, files...)...) {
			ts.Fatalf("the merge differs from the single run in %s", format)
		}
	}
	if len(files) > 1 {
		exits(ts, append([]string{"3", "meshcheck", "merge"}, files[1:]...))
	}
	exits(ts, append([]string{"2", "meshcheck", "merge", files[0]}, files...))
}

var withoutTimes = lazy.Regexp(`\s*"seconds": [\d.e-]+,?| time="[\d.]+"|\d+(\.\d+)? ?m?s\b`)
