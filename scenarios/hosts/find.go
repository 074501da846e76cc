package hosts

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Plugin is a folder that a host can load.
type Plugin struct{ Host, Folder string }

// Find lists the plugins for CreateOS by their manifests, and the manifests that cannot be read.
func Find(tree *source.Tree) (found []Plugin, unread []error) {
	for _, file := range tree.Files() {
		name := path.Base(file)
		if !slices.Contains([]string{"plugin.json", "package.json", "herdr-plugin.toml", "orca-plugin.json"}, name) || !extract.MayHoldFacts(file) {
			continue
		}
		text, err := tree.Read(file)
		if err != nil {
			unread = append(unread, err)
			continue
		}
		for _, plugin := range declared(tree, file, text) {
			if !slices.Contains(found, plugin) && drivesSandboxes(tree, plugin) {
				found = append(found, plugin)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(p Plugin) bool { return standsForAnother(tree, p, found) }), unread
}

func declared(tree *source.Tree, file string, text []byte) (plugins []Plugin) {
	folder := path.Dir(file)
	switch name := path.Base(file); {
	case name == "herdr-plugin.toml":
		return []Plugin{{"herdr", folder}}
	case name == "orca-plugin.json":
		return []Plugin{{"orca", folder}}
	case name == "package.json":
		for _, host := range packageHosts(text) {
			plugins = append(plugins, Plugin{host, folder})
		}
	case path.Base(folder) == ".codex-plugin", path.Base(folder) == ".claude-plugin" && isForCodex(tree, path.Dir(folder), text):
		return []Plugin{{"codex", path.Dir(folder)}}
	case path.Base(folder) == ".claude-plugin":
		return []Plugin{{"claude-code", path.Dir(folder)}}
	}
	return plugins
}

// isForCodex tells the two hosts apart, since Codex reads Claude Code's manifest too. Only Codex knows `interface`.
func isForCodex(tree *source.Tree, folder string, manifest []byte) bool {
	if tree.Has(path.Join(folder, ".codex-plugin/plugin.json")) {
		return false
	}
	top := parse(manifest)
	return top.Get("interface") != nil || strings.Contains(strings.ToLower(top.Get("name").String()+" "+path.Base(folder)), "codex")
}

// packageHosts goes by the keys alone in a file that does not parse, so that its scenarios fail and do not vanish.
func packageHosts(text []byte) (names []string) {
	top := parse(text)
	has := func(key string, holders ...*data.Node) bool {
		return (top == nil && bytes.Contains(text, []byte(`"`+key+`"`))) || slices.ContainsFunc(holders, func(n *data.Node) bool { return n.Get(key) != nil })
	}
	for _, host := range []struct {
		name     string
		declared bool
	}{
		{"pi", has("pi", top)},
		{"opencode", has("@opencode-ai/plugin", top.Get("dependencies"), top.Get("peerDependencies"), top.Get("devDependencies")) && top.Get("workspaces") == nil},
		{"dsh", has("bundle", top.Get("dsh")) && has("dsh", top)},
	} {
		if host.declared {
			names = append(names, host.name)
		}
	}
	return names
}

func parse(text []byte) *data.Node {
	if file := data.ParseJSON(text); file.Problem == nil && len(file.Documents) > 0 {
		return file.Documents[0]
	}
	return nil
}

// drivesSandboxes passes over a repo's other plugins, of which the bundled scenarios would ask what they never promised.
func drivesSandboxes(tree *source.Tree, plugin Plugin) bool {
	signs := [][]byte{[]byte("createos"), []byte("sandbox")}
	if plugin.Host == "claude-code" || plugin.Host == "codex" {
		if tree.Has(path.Join(plugin.Folder, "scripts/cos")) {
			return true
		}
		signs = [][]byte{[]byte("scripts/cos")} // a driver that is named and gone is a fault
	}
	files := slices.DeleteFunc(slices.Clone(tree.Files()), func(file string) bool {
		return plugin.Folder != "." && !strings.HasPrefix(file, plugin.Folder+"/")
	})
	seen := make([]atomic.Bool, len(signs))
	tree.Scan(files, func(_ string, text []byte, _ error) {
		for i, sign := range signs {
			if !seen[i].Load() && bytes.Contains(bytes.ToLower(text), sign) {
				seen[i].Store(true)
			}
		}
	})
	return seen[0].Load() && seen[len(seen)-1].Load()
}

// standsForAnother reports a Pi manifest whose entries all lead into another of the packages, as a monorepo's top one does.
func standsForAnother(tree *source.Tree, plugin Plugin, all []Plugin) bool {
	if plugin.Host != "pi" {
		return false
	}
	text, _ := tree.Read(path.Join(plugin.Folder, "package.json")) // it has been read before
	entries, repo := parse(text).Get("pi").Get("extensions").All(), layout.New(tree)
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry *data.Node) bool {
		target, _ := repo.Follow(path.Join(plugin.Folder, entry.String()))
		return !slices.ContainsFunc(all, func(other Plugin) bool {
			isOuter := other.Folder == "." || strings.HasPrefix(plugin.Folder+"/", other.Folder+"/")
			return other.Host == "pi" && !isOuter && strings.HasPrefix(target+"/", other.Folder+"/")
		})
	})
}
