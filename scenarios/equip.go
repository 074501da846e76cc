package scenarios

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

// onlyReads reports a bundled script that runs none of a plugin's code.
func (s *Script) onlyReads(h header) bool {
	return h.needs(needNothing) && strings.HasPrefix(s.File, config.BuiltinPrefix)
}

// runtimes lists those of a script's integration, and the bundled ones that it asks for besides.
func (run *runner) runtimes(script *Script, h header) ([]*hosts.Runtime, error) {
	runtimes := slices.Clone(script.Runtimes)
	if script.onlyReads(h) {
		runtimes = nil
	}
	for _, name := range h.named(needHost) {
		if slices.ContainsFunc(runtimes, func(r *hosts.Runtime) bool { return r.Name == name }) {
			continue
		}
		runtime, err := hosts.Bundled(name, run.Cache)
		if err != nil {
			return nil, err
		}
		runtimes = append(runtimes, runtime)
	}
	return runtimes, nil
}

// install fetches what the scripts need while the network is still in reach.
func (run *runner) install(ctx context.Context, scripts []Script) {
	var needed []*hosts.Runtime
	for i := range scripts {
		if h, problem := scripts[i].parse(); problem == nil && run.wantOfNamespaces(&scripts[i], h) == "" {
			runtimes, _ := run.runtimes(&scripts[i], h) // the script fails for it later
			needed = append(needed, runtimes...)
		}
	}
	if run.Cache != "" {
		run.uninstalled = hosts.InstallMissing(ctx, needed, run.Installs)
	}
}

// equip shows a script its runtimes, or returns the result that it has for want of one.
func (run *runner) equip(script Script, h header) (*Script, report.Scenario) {
	runtimes, err := run.runtimes(&script, h)
	if err != nil {
		return nil, failed("%v", err)
	}
	for _, runtime := range runtimes {
		if run.Cache == "" {
			return nil, skipped("needs the host " + runtime.Name + ", and there is no cache to install it in; set MESHCHECK_CACHE_DIR")
		}
		if err := run.uninstalled[runtime.Folder]; err != nil {
			return nil, skipped("needs the host " + runtime.Name + ": " + err.Error() + "; then run meshcheck hosts install, with the network on")
		}
		script.Visible = append(slices.Clip(script.Visible), runtime.Folder)
		script.Env = append(slices.Clip(script.Env), runtime.Variable()+"="+runtime.Folder)
		script.Programs = append(slices.Clip(script.Programs), filepath.Join(runtime.Folder, hosts.ProgramFolder))
	}
	return &script, report.Scenario{}
}

// wantOfNamespaces says why a script cannot run on a machine that has none.
func (run *runner) wantOfNamespaces(script *Script, h header) string {
	switch {
	case run.unisolated == nil:
	case script.Integration != "" && (h.needs(needGuest) || !h.needs(needNothing)):
		return "would run the plugin with your files and the network in reach, since " + run.unisolated.Error()
	case h.needs(needGuest) && run.Live == nil:
		return "needs a guest, and " + run.unisolated.Error()
	}
	return ""
}
