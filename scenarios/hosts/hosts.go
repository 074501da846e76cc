// Package hosts knows the programs that integrations are written for: how to find a plugin, what to drive it with, and how to install that.
package hosts

import (
	"embed"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

//go:embed suites runtimes/*/*
var bundled embed.FS

// Host is one kind of integration.
type Host struct {
	Name string
	// Suites are bundled folders of scenarios, the shared ones first.
	Suites []string
	// Runtimes are what each of its scenarios needs.
	Runtimes []string
	// Via says how a plugin is run, unless a scenario says otherwise.
	Via string
}

// All lists the bundled hosts.
func All() []Host {
	return []Host{
		{"claude-code", []string{"cos", "claude-code"}, nil, "its scripts, run directly"},
		{"codex", []string{"cos", "codex"}, nil, "its scripts, run directly"},
		{"pi", []string{"tools", "pi"}, []string{"bun", "pi"}, "Pi's own loader, under Bun"},
		{"opencode", []string{"tools", "opencode"}, []string{"bun", "opencode-plugin"}, "imported under Bun"},
		{"dsh", []string{"dsh"}, []string{"bun", "dsh"}, "a Cordis context, under Bun"},
		{"herdr", []string{"herdr"}, []string{"bun"}, "its actions under Bun, with a stand-in herdr"},
		{"orca", []string{"orca"}, nil, "its recipe, with a stand-in for Orca and for ssh"},
	}
}

// Named returns the bundled host of that name.
func Named(name string) (Host, bool) {
	all := All()
	if i := slices.IndexFunc(all, func(h Host) bool { return h.Name == name }); i >= 0 {
		return all[i], true
	}
	return Host{Name: name}, false
}

// Suites lists the bundled suites.
func Suites() []string { return folders("suites") }

// Runtimes lists the bundled runtimes.
func Runtimes() []string { return folders("runtimes") }

func folders(in string) (names []string) {
	entries, _ := bundled.ReadDir(in) // it is embedded
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// UnpackSuites writes the bundled suites into a folder, each in one of its name.
func UnpackSuites(dir string) error {
	suites, _ := fs.Sub(bundled, "suites") // fails only for an invalid name
	if err := os.CopyFS(dir, suites); err != nil {
		return err
	}
	programs, _ := fs.Glob(suites, path.Join("*", "bin", "*"))
	for _, program := range programs {
		if err := os.Chmod(filepath.Join(dir, program), 0o755); err != nil { // embedding drops modes
			return err
		}
	}
	return nil
}
