package scenarios

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
)

// reached lists the commands and the routes that have been called.
func (w *worker) reached() (names []string) {
	calls, _ := cli.ReadRecord(w.path("record")) // conclude reports the error
	for _, call := range calls {
		names = append(names, call.Command)
	}
	for _, call := range w.fakeCalls() {
		if method, path, isRoute := strings.Cut(call.Route, " "); isRoute {
			names = append(names, routeKey(method, path))
		}
	}
	return report.Distinct(names)
}

func routeKey(method, path string) string { return contract.Endpoint{Method: method, Path: path}.Key() }

// unreached takes from the results what they called, and returns what none did.
func (o *Options) unreached(results []report.Scenario) *report.Unreached {
	reached := map[string]bool{}
	for i := range results {
		for _, name := range results[i].Reached {
			reached[name] = true
		}
		results[i].Reached = nil
	}
	bundled, _ := fs.ReadFile(Contracts(), program+".json")
	service, _ := contract.Read(program, bundled) // a test reads it
	commands := service
	if own, err := contract.Read(program, o.Contract); err == nil {
		commands = own
	}
	var left report.Unreached
	if o.CLI == "" {
		left.Commands = slices.DeleteFunc(sandboxCommands(commands), func(path string) bool { return reached[path] })
	}
	if o.Live == nil {
		left.Routes = []string{}
		for _, endpoint := range service.Endpoints {
			if !reached[endpoint.Key()] {
				left.Routes = append(left.Routes, endpoint.Method+" "+endpoint.Path)
			}
		}
	}
	return &left
}

// sandboxCommands lists the commands under `sandbox` that are no groups.
func sandboxCommands(surface *contract.Surface) []string {
	paths := []string{}
	for _, command := range surface.Commands {
		isGroup := slices.ContainsFunc(surface.Commands, func(other contract.Command) bool { return strings.HasPrefix(other.Path, command.Path+" ") })
		if strings.HasPrefix(command.Path, "sandbox ") && !isGroup {
			paths = append(paths, command.Path)
		}
	}
	return paths
}
