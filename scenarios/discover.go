package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

// Discovery finds the integrations of a mesh.
type Discovery struct {
	Workshop
	Config *config.Config
	Mesh   *mesh.Mesh // open to a private audience

	Found []Integration
	// Unread are the repos that may hold more, each with the reason.
	Unread map[*config.Repo]error

	tops map[*source.Tree]string
}

// Discover lists the config's integrations and, if byManifest is set, those that manifests declare.
func (d *Discovery) Discover(ctx context.Context, byManifest bool) error {
	d.Unread, d.tops = map[*config.Repo]error{}, map[*source.Tree]string{}
	for _, in := range d.Config.Integrations {
		if err := d.addConfigured(ctx, in); err != nil {
			return fmt.Errorf("%s:%d: integration %s: %w", filepath.Base(d.Config.File), in.Line, in.Name, err)
		}
	}
	for i := range d.Config.Repos {
		repo := &d.Config.Repos[i]
		// Only a repo of plugins is worth a clone, or a gap.
		if !byManifest || (repo.Role != config.Plugin && source.CheckFolder(repo.Path) != nil) || repo.Path+repo.URL == "" {
			continue
		}
		if err := d.addDeclared(ctx, repo); errors.As(err, &mesh.UsageError{}) {
			return err
		} else if err != nil && repo.Role == config.Plugin {
			d.Unread[repo] = err
		}
	}
	d.order()
	return nil
}

func (d *Discovery) addDeclared(ctx context.Context, repo *config.Repo) error {
	own, whole, err := d.Mesh.Files(ctx, repo.Name)
	if err != nil {
		return err
	}
	plugins, unread := hosts.Find(own)
	for _, plugin := range plugins {
		if err := d.add(config.Integration{Name: plugin.Host, Repo: repo.Name, Path: plugin.Folder}, repo, whole); err != nil {
			return err
		}
	}
	return errors.Join(unread...)
}

func (d *Discovery) addConfigured(ctx context.Context, in config.Integration) error {
	if in.Repo == "" {
		if err := source.CheckFolder(in.Path); err != nil {
			return errors.New("its path leads to no folder with files")
		}
		// Its repo may be read at a ref.
		for _, repo := range d.Config.Current(in.Path) {
			if inside, err := filepath.Rel(repo.Path, in.Path); err == nil && filepath.IsLocal(inside) {
				in.Repo, in.Path = repo.Name, filepath.ToSlash(inside)
				break
			}
		}
	}
	repo := d.Config.Repo(in.Repo)
	if repo == nil {
		return d.add(in, nil, nil)
	}
	_, whole, err := d.Mesh.Files(ctx, repo.Name)
	switch {
	case err == nil:
		return d.add(in, repo, whole)
	case errors.As(err, &mesh.UsageError{}):
		return err
	}
	d.Unread[repo] = err
	return nil
}

// add takes an integration in, unless it is there already: as the config's, or through another row of its repo.
func (d *Discovery) add(given config.Integration, repo *config.Repo, files *source.Tree) (err error) {
	in := Integration{Folder: given.Path, Top: given.Path}
	if in.Integration, err = withDefaults(given); err != nil {
		return err
	}
	if repo != nil {
		if in.Top, err = d.top(repo, files); err != nil {
			return err
		}
		in.Folder, in.Private = filepath.Join(in.Top, given.Path), repo.Visibility != config.Public
		if source.CheckFolder(in.Folder) != nil {
			return fmt.Errorf("its path leads to no folder with files in %s", repo.Name)
		}
	}
	if !slices.ContainsFunc(d.Found, func(other Integration) bool { return other.Name == in.Name && other.Folder == in.Folder }) {
		d.Found = append(d.Found, in)
	}
	return nil
}

// top returns a repo's work tree or, for a ref, a copy of its files.
func (d *Discovery) top(repo *config.Repo, files *source.Tree) (string, error) {
	if folder := files.Folder(); folder != "" || d.tops[files] != "" {
		return folder + d.tops[files], nil
	}
	top, err := os.MkdirTemp(d.Scratch, "repo-")
	if err != nil {
		return "", err
	}
	d.tops[files] = filepath.Join(top, strings.ReplaceAll(repo.Name, "/", "-"))
	return d.tops[files], files.Export(d.tops[files])
}

// order puts the bundled kinds first, and gives each integration a label of its own.
func (d *Discovery) order() {
	all := hosts.All()
	rank := func(in Integration) uint {
		return uint(slices.IndexFunc(all, func(h hosts.Host) bool { return h.Name == in.Name }))
	}
	slices.SortStableFunc(d.Found, func(a, b Integration) int { return cmp.Compare(rank(a), rank(b)) })
	for i := range d.Found {
		in := &d.Found[i]
		in.Label = in.Name
		if slices.ContainsFunc(d.Found, func(other Integration) bool { return other.Name == in.Name && other.Folder != in.Folder }) {
			place := path.Join(in.Repo, in.Path)
			if in.Repo == "" {
				place = filepath.Base(in.Path)
			}
			in.Label += "@" + place
		}
	}
}
