package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

// Integration is a plugin, and what drives it.
type Integration struct {
	config.Integration
	// Label is the name, and the place too if another has that name.
	Label string
	// Folder and Top are the plugin's and its repo's.
	Folder, Top string
	// Private says that its repo is.
	Private bool
}

// Workshop is where a run keeps what its integrations need.
type Workshop struct {
	// Scratch is a temporary folder, and Cache meshcheck's.
	Scratch, Cache string
}

func (w Workshop) suites() string { return filepath.Join(w.Scratch, "suites") }

// withDefaults fills in what the bundled host of that name has and the config leaves out.
func withDefaults(in config.Integration) (config.Integration, error) {
	host, isBundled := hosts.Named(in.Name)
	if !isBundled && len(in.Scenarios) == 0 {
		return in, errors.New("it needs scenarios: [FOLDER], since none are bundled under that name")
	}
	builtin := func(names []string) (prefixed []string) {
		for _, name := range names {
			prefixed = append(prefixed, config.BuiltinPrefix+name)
		}
		return prefixed
	}
	if in.Scenarios == nil {
		in.Scenarios = builtin(host.Suites)
	}
	in.Hosts, in.Via = append(builtin(host.Runtimes), in.Hosts...), cmp.Or(in.Via, host.Via)
	return in, nil
}

// Scripts returns an integration's scenarios. Of two with one name, the later suite's stands. show spells a folder for the report.
func (w Workshop) Scripts(in Integration, show func(folder string) string) ([]Script, error) {
	if _, err := os.Stat(w.suites()); err != nil {
		if err := hosts.UnpackSuites(w.suites()); err != nil {
			return nil, err
		}
	}
	var runtimes []*hosts.Runtime
	for _, name := range in.Hosts {
		runtime, err := w.runtime(name)
		if err != nil {
			return nil, err
		}
		runtimes = append(runtimes, runtime)
	}
	var scripts []Script
	var folders, programs []string
	for _, suite := range in.Scenarios {
		own, err := w.load(suite, show)
		if err != nil {
			return nil, err
		}
		scripts = slices.DeleteFunc(scripts, func(s Script) bool {
			return slices.ContainsFunc(own, func(other Script) bool { return other.Name == s.Name })
		})
		folder := own[0].Visible[0]
		scripts, folders, programs = append(scripts, own...), append(folders, folder), slices.Insert(programs, 0, filepath.Join(folder, "bin"))
	}
	slices.SortFunc(scripts, func(a, b Script) int { return strings.Compare(a.Name, b.Name) })
	for i := range scripts {
		s := &scripts[i]
		s.Suite, s.Integration, s.Via, s.Programs, s.Runtimes = in.Label, in.Name, in.Via, programs, slices.Clip(runtimes)
		s.Visible = append([]string{in.Top, in.Folder, w.suites()}, folders...)
		s.Env = slices.Concat(s.Env, []string{"PLUGIN=" + in.Folder, "REPO=" + in.Top, "INTEGRATION=" + in.Name, "SUITES=" + w.suites()})
	}
	return scripts, nil
}

func (w Workshop) load(suite string, show func(folder string) string) ([]Script, error) {
	name, isBundled := strings.CutPrefix(suite, config.BuiltinPrefix)
	if !isBundled {
		return Load(show(suite))
	}
	if !slices.Contains(hosts.Suites(), name) {
		return nil, fmt.Errorf("there is no suite %s; the bundled ones are %s", suite, strings.Join(hosts.Suites(), ", "))
	}
	scripts, err := Load(filepath.Join(w.suites(), name))
	for i := range scripts {
		scripts[i].File = path.Join(suite, scripts[i].Name+extension)
	}
	return scripts, err
}

func (w Workshop) runtime(given string) (*hosts.Runtime, error) {
	if name, isBundled := strings.CutPrefix(given, config.BuiltinPrefix); isBundled {
		return hosts.Bundled(name, w.Cache)
	}
	return hosts.Own(given, w.Cache)
}
