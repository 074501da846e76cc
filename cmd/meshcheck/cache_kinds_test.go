package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// namedKindFiles give the demo a use of each named kind, some of which span files.
var namedKindFiles = map[string]string{
	"server/limits.go": "package main\n\nconst maxShapeCount = 12\n",
	"sdk/src/a.ts":     "import { Base } from \"./z\";\nexport interface CreateSandboxRequest extends Base { shape: string; egres?: string[] }\n",
	"sdk/src/index.ts": "export * from \"./client\";\nexport const url = process.env.KILN_EGRESS_URL;\n",
	"sdk/src/z.ts":     "export interface Base { name: string; image?: string }\n",
	"docs/sdk.md": "# SDK\n\nA sandbox has a `shape`. The shape count is at most 12.\n\n```sh\nexport KILN_EGRESS_URL=x\n```\n\n" +
		"```ts\nimport { Client } from \"@kiln/sdk\";\nnew Client(url).forkSandbox(id);\n```\n\nThe tool `sandbox_fork` copies one.\n",
	"plugins/agent/fork.ts": "import { Client } from \"@kiln/sdk\";\nimport { McpServer } from \"@modelcontextprotocol/sdk/server/mcp.js\";\n" +
		"const server = new McpServer({ name: \"kiln\" });\nserver.tool(\"sandbox_fork\", \"Copies a sandbox\", {}, () => new Client(\"\").forkSandbox(\"a\"));\n",
	"plugins/agent/list.ts": "export const list = () => fetch(base + \"/v1/sandboxes\", { method: \"GET\" });\n",
}

var namedKindChecks = [][]string{
	{"--field", "egress"}, {"--field", "shape"}, {"--field", "image"}, {"--method", "forkSandbox"}, {"--env", "KILN_EGRESS_URL"},
	{"--tool", "sandbox_fork"}, {"--limit", "maxShapeCount"}, {"--symbol", "shape"}, {"audit"},
}

func openNamedKinds(t *testing.T) editor {
	top, _ := openDemo(t)
	e := editor{t, rand.New(rand.NewPCG(4, 4)), top}
	for file, text := range namedKindFiles {
		e.check(os.WriteFile(filepath.Join(top, file), []byte(text), 0o600))
	}
	return e
}

// spread puts so many files after each of namedKindFiles that those lie in different shards.
func (e editor) spread() {
	for file := range namedKindFiles {
		filler := filepath.Join(e.top, file+"-filler")
		e.check(os.Mkdir(filler, 0o700))
		for i := range 300 {
			e.check(os.WriteFile(filepath.Join(filler, fmt.Sprint(i, ".css")), nil, 0o600))
		}
	}
}

func TestShardsChangeNoAnswer(t *testing.T) {
	e, fileCount := openNamedKinds(t), regexp.MustCompile(`"files": ?\d+`)
	answers := func() (all []string) {
		for _, args := range namedKindChecks {
			all = append(all, fileCount.ReplaceAllString(outputOf(t, args...), ""))
		}
		return all
	}
	want := answers()
	e.spread()
	for i, got := range answers() {
		if got != want[i] {
			t.Errorf("%v:\n%s\nin one shard:\n%s", namedKindChecks[i], got, want[i])
		}
		if !strings.Contains(got, `"documented"`) && !strings.Contains(got, "unknown-field") {
			t.Errorf("%v finds no use:\n%s", namedKindChecks[i], got)
		}
	}
}

func TestTheCacheChangesNoAnswerOfANamedKind(t *testing.T) {
	e := openNamedKinds(t)
	e.spread()
	var files []string
	for _, pattern := range []string{"server/*.go", "sdk/src/*.ts", "docs/*.md", "plugins/agent/*.ts"} {
		found, _ := filepath.Glob(filepath.Join(e.top, pattern))
		files = append(files, found...)
	}
	pairs := append([][2]string{{"EGRESS", "EGREZZ"}, {"image", "imago"}, {"Sandbox", "Sandboz"}, {"12", "13"}}, swaps...)
	for step := range 20 {
		for range 4 {
			e.swap(files[e.IntN(len(files))], pairs[e.IntN(len(pairs))])
		}
		for range 3 {
			args := namedKindChecks[e.IntN(len(namedKindChecks))]
			if got, want := outputOf(t, args...), outputOf(t, append([]string{"--no-cache"}, args...)...); got != want {
				t.Fatalf("step %d, %v:\n%s\nwith no cache:\n%s", step, args, got, want)
			}
		}
	}
}
