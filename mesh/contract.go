package mesh

import (
	"cmp"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
)

// contractOf joins the declarations of members. A surface file of another
// role fills in where the mesh has no CLI or no control plane of its own.
func contractOf(members []*member) *contract.Contract {
	c := &contract.Contract{}
	hasRole := func(role config.Role) bool {
		return slices.ContainsFunc(members, func(m *member) bool { return m.Role == role })
	}
	api := &contract.Surface{}
	for _, m := range members {
		if m.Role == config.ControlPlane {
			c.APIOwner = cmp.Or(c.APIOwner, m.Name)
		}
		if m.addSymbolsTo(&c.Symbols); m.declared == nil {
			continue
		}
		surface := m.declared.surface
		if hasCLI := surface != nil && surface.HasCLI(); m.ownsCLI() || (hasCLI && !hasRole(config.CLI)) {
			program := &contract.Program{Owner: m.Name, Names: m.programNames()}
			if c.Programs = append(c.Programs, program); hasCLI {
				program.CLI = contract.NewCLI(surface)
				program.CLI.Program = program.Names[0]
			}
		}
		switch {
		case surface == nil && m.Role == config.ControlPlane:
			api.OpenPaths = append(api.OpenPaths, "/")
		case surface != nil && len(surface.Endpoints) > 0 && (m.Role == config.ControlPlane || !hasRole(config.ControlPlane)):
			c.APIOwner = cmp.Or(c.APIOwner, m.Name)
			api.Endpoints, api.OpenPaths, api.Hosts = append(api.Endpoints, surface.Endpoints...), append(api.OpenPaths, surface.OpenPaths...), append(api.Hosts, surface.Hosts...)
		}
	}
	if len(api.Endpoints) > 0 {
		c.API = contract.NewAPI(api)
	}
	return c
}
