package mesh

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// declares reports whether the member's role, or its config, makes it the owner of something.
func (m *member) declares() bool {
	return m.ownsCLI() || m.Role == config.ControlPlane || m.Contract != "" || m.Snapshot != ""
}

// ownsCLI reports whether the member's commands are shared. A control plane's own programs are not, unless it names one.
func (m *member) ownsCLI() bool { return m.Role == config.CLI || len(m.Program) > 0 || m.hasBinary() }

// declare reads what an opened member declares, once.
func (m *member) declare(ctx context.Context) {
	if m.declared != nil {
		return
	}
	m.declared = &declarations{}
	d := m.declared
	switch {
	case m.Contract != "":
		m.readSurfaceFile(m.Contract)
	case m.hasBinary():
		m.declareWithBinary(ctx)
	case m.tree == nil && m.Snapshot != "":
		m.readSurfaceFile(m.Snapshot)
	case m.tree == nil:
		d.missing = m.unreadable()
	default:
		m.extractSurface()
	}
	if d.surface != nil {
		m.markInternal()
	}
}

func (m *member) extractSurface() {
	d := m.declared
	surface := &contract.Surface{}
	if m.ownsCLI() {
		found, problems := m.repo.CLI(m.Program)
		if d.problems = problems; found != nil {
			surface = found
		}
	}
	if m.Role == config.ControlPlane {
		m.extractAPI(surface)
	}
	switch {
	case m.Role == config.CLI && !surface.HasCLI():
		d.missing = errors.New("no commands were found in its source; meshcheck reads cobra, urfave/cli, flag, commander, click, typer and argparse, and any other CLI from a `contract` file or its `binary`")
	case m.Role == config.ControlPlane && len(surface.Endpoints) == 0:
		d.missing = errors.New("no endpoints were found in it; meshcheck reads OpenAPI and Go routers, and any other API from a `contract` file")
	default:
		d.surface = surface
	}
}

func (m *member) extractAPI(surface *contract.Surface) {
	find := m.repo.API
	if m.mesh.skipRouters {
		find = m.repo.Specs
	}
	api, problems := find()
	surface.Endpoints, surface.OpenPaths, surface.Hosts, surface.Fields = api.Endpoints, api.OpenPaths, api.Hosts, api.Fields
	m.declared.problems = append(m.declared.problems, problems...)
}

// readSurfaceFile reads a bundled contract, a file of the repo at the member's version, or any other file.
func (m *member) readSurfaceFile(location string) {
	d := m.declared
	var text []byte
	var err error
	name, isBuiltin := strings.CutPrefix(location, config.BuiltinPrefix)
	inRepo, _ := filepath.Rel(m.Path, location)
	switch isInRepo := m.Path != "" && filepath.IsLocal(inRepo); {
	case isBuiltin:
		d.file = location
		if text, err = fs.ReadFile(m.mesh.options.Builtins, name+".json"); err != nil {
			bundled, _ := fs.Glob(m.mesh.options.Builtins, "*.json")
			err = fmt.Errorf("there is no such contract; bundled: %s", strings.ReplaceAll(strings.Join(bundled, ", "), ".json", ""))
		}
	case isInRepo && m.tree == nil:
		d.missing = m.unread
		return
	case isInRepo:
		text, err = m.tree.Read(filepath.ToSlash(inRepo))
	default:
		d.file = m.mesh.relative(location)
		text, err = m.mesh.readOutside(location, source.MaxRecordSize)
	}
	name = cmp.Or(d.file, filepath.ToSlash(inRepo))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf(`%w; write it with "meshcheck surface", or correct its path`, fs.ErrNotExist)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	} else {
		d.surface, err = m.mesh.parseSurfaceFile(name, text)
	}
	d.missing, d.invalid = err, err != nil
}

func (m *Mesh) parseSurfaceFile(name string, text []byte) (*contract.Surface, error) {
	if m.results == nil {
		return contract.Read(name, source.Decode(text))
	}
	key := memo.Digest("surface file", name, sha256.Sum256(text))
	if surface, found := memo.Load[*contract.Surface](m.results, key); found {
		return surface, nil
	}
	surface, err := contract.Read(name, source.Decode(text))
	if err == nil {
		memo.Save(m.results, key, surface)
	}
	return surface, err
}

// programNames lists what the member's program is run by. With nothing to go
// on but the config, acme-cli is taken to hold acme.
func (m *member) programNames() []string {
	if len(m.Program) > 0 {
		return m.Program
	}
	if m.declared.surface != nil && m.declared.surface.Program != "" {
		return []string{m.declared.surface.Program}
	}
	for _, name := range []string{m.Name, filepath.Base(m.Path)} {
		if guess := strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(name, "-cli"), "_cli"), "cli-"); guess != "cli" && guess != "." {
			return []string{guess}
		}
	}
	return []string{m.Name}
}

// declareAll reads the declarations of those members that have any, in parallel.
func (m *Mesh) declareAll(ctx context.Context, members []*member) error {
	each(members, func(member *member) {
		if member.declares() && (m.isIdle == nil || !m.isIdle(member)) {
			member.declare(ctx)
		}
	})
	for _, member := range members {
		switch {
		case member.declared == nil || !member.declared.invalid:
		case m.hides(member.Name):
			return usageErrorf("the declarations of %s are not valid; run with --audience private to see why", member.Name)
		default:
			return usageErrorf("%s: %w", member.Name, member.declared.missing)
		}
	}
	iter.ForEach(members, func(member **member) { (*member).declareSymbols() })
	return nil
}
