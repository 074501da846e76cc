package hosts

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/mesh/source"
)

const monorepo = `
-- package.json --
{"name": "createos-sandbox", "pi": {"extensions": ["./index.ts"]}}
-- a/package.json --
{"name": "createos-sandbox", "pi": {"extensions": ["./index.ts"]}}
-- a/index.ts --
-- b/package.json --
{"name": "createos-sandbox", "dependencies": {"@opencode-ai/plugin": "1"}}
-- c/package.json --
{"name": "createos-sandbox", "dsh": {"bundle": {}} BROKEN
-- d/.claude-plugin/plugin.json --
{"name": "d"}
-- d/commands/run.md --
Runs scripts/cos, which is gone.
-- e/.claude-plugin/plugin.json --
{"name": "e", "interface": {}}
-- e/scripts/cos --
-- f/.claude-plugin/plugin.json --
{"name": "f", "interface": {}}
-- f/.codex-plugin/plugin.json --
-- f/scripts/cos --
-- g/herdr-plugin.toml --
id = "createos.sandbox"
-- h/orca-plugin.json --
{"name": "CreateOS Sandbox"}
-- deploy-skill/.claude-plugin/plugin.json --
{"name": "createos-sandbox-tips"}
-- theme/package.json --
{"pi": {"extensions": ["./index.ts"]}}
-- testdata/herdr-plugin.toml --
id = "createos.sandbox"
`

func TestFind(t *testing.T) {
	dir := t.TempDir()
	if err := txtar.Write(txtar.Parse([]byte(monorepo)), dir); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("a/index.ts", filepath.Join(dir, "index.ts")); err != nil {
		t.Fatal(err)
	}
	tree, err := source.Open(t.Context(), source.Spec{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	want := []Plugin{{"pi", "a"}, {"opencode", "b"}, {"dsh", "c"}, {"claude-code", "d"}, {"codex", "e"}, {"claude-code", "f"}, {"codex", "f"}, {"herdr", "g"}, {"orca", "h"}}
	if got, unread := Find(tree); !slices.Equal(got, want) || unread != nil {
		t.Errorf("got %v, %v\nwant %v", got, unread, want)
	}
}

// A lock file that names an address would pass by the user's own registry.
func TestRuntimesArePinnedAndNameNoRegistry(t *testing.T) {
	for _, name := range Runtimes() {
		if _, err := Bundled(name, t.TempDir()); err != nil {
			t.Error(err)
		}
		lock, err := fs.ReadFile(bundled, "runtimes/"+name+"/package-lock.json")
		if err != nil || bytes.Contains(lock, []byte(`"resolved"`)) || !bytes.Contains(lock, []byte(`"integrity"`)) {
			t.Errorf("the lock file of %s must hold digests and no address: %v", name, err)
		}
	}
}
