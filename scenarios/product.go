package scenarios

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
)

const program = cli.Name

// Product is what a mesh says about the product that the fake stands in for.
type Product struct {
	// IsCreateOS says that the bundled scenarios apply.
	IsCreateOS bool
	// CLI is the repo whose commands the fake CLI follows, if they are not the bundled ones, and Contract is its surface file.
	CLI      *config.Repo
	Contract []byte
	// Gaps and Notes are for the report.
	Gaps, Notes []string
}

// Recognize finds CreateOS in a mesh by its bundled contract, its CLI's program or a repo's name.
// The mesh must be open to a private audience.
func Recognize(ctx context.Context, cfg *config.Config, m *mesh.Mesh) (p Product, err error) {
	p.IsCreateOS = slices.ContainsFunc(cfg.Repos, namesCreateOS)
	for i, repo := range cfg.Repos {
		if repo.Contract == config.BuiltinPrefix+program || (repo.Role != config.CLI && !slices.Contains(repo.Program, program)) {
			continue
		}
		surface, _, err := m.Surface(ctx, repo.Name)
		if _, isUsage := errors.AsType[mesh.UsageError](err); isUsage {
			return p, err
		}
		if err == nil && surface.Program != program && !slices.Contains(repo.Program, program) {
			if surface.Program != "" || !namesCreateOS(repo) {
				continue
			}
		}
		if err == nil && surface.HasCLI() {
			// Every scenario would fail for this one cause, which is the audit's to report.
			if !slices.ContainsFunc(surface.Commands, func(c contract.Command) bool { return c.Path == "sandbox" }) {
				p.IsCreateOS, p.Gaps = true, append(p.Gaps, repo.Name+" has no sandbox command, so the fake CLI follows the bundled contract; its checkout may be stale")
				continue
			}
			var file bytes.Buffer
			err = surface.Write(&file)
			return Product{IsCreateOS: true, CLI: &cfg.Repos[i], Contract: file.Bytes(), Notes: []string{"the fake CLI follows " + repo.Name}}, err
		}
		if unread := "the commands of " + repo.Name + " could not be read, so the fake CLI follows the bundled contract"; p.IsCreateOS && repo.Optional {
			p.Notes = append(p.Notes, unread)
		} else if p.IsCreateOS {
			p.Gaps = append(p.Gaps, unread+"; meshcheck doctor says why")
		}
	}
	return p, nil
}

func namesCreateOS(repo config.Repo) bool {
	return repo.Contract == config.BuiltinPrefix+program || slices.Contains(repo.Program, program) ||
		slices.ContainsFunc([]string{repo.Name, repo.GivenPath, repo.URL}, func(name string) bool {
			return strings.HasPrefix(strings.ToLower(path.Base(name)), program)
		})
}
