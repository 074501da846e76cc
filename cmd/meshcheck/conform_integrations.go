package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

// loadIntegrations adds the scenarios of the integrations with those names, or of all.
func (s *suite) loadIntegrations(ctx context.Context, workshop scenarios.Workshop, names []string) error {
	d := &scenarios.Discovery{Workshop: workshop, Config: s.config, Mesh: s.session.Mesh}
	if err := d.Discover(ctx, s.IsCreateOS); err != nil && s.public && slices.ContainsFunc(s.config.Repos, isPrivateRepo) {
		return errors.New("the mesh's integrations cannot be read; --audience private shows why")
	} else if err != nil {
		return err
	}
	for i := range s.config.Repos {
		s.noteUnread(&s.config.Repos[i], d.Unread[&s.config.Repos[i]])
	}
	for _, in := range d.Found {
		if len(names) > 0 && !slices.Contains(names, in.Name) && !slices.Contains(names, in.Label) {
			continue
		}
		scripts, err := workshop.Scripts(in, s.near)
		if err != nil && s.public && (in.Private || slices.ContainsFunc(in.Scenarios, s.isPrivate)) {
			return errors.New("a private repo's scenarios cannot be read; --audience private shows why")
		} else if err != nil {
			return fmt.Errorf("integration %s: %w", in.Label, err)
		}
		for _, script := range scripts {
			s.add(script, in.Private)
		}
	}
	if len(d.Unread) > 0 { // what is asked for may lie there
		return nil
	}
	return s.checkNames(names, d.Found)
}

func isPrivateRepo(repo config.Repo) bool { return repo.Visibility != config.Public }

func (s *suite) noteUnread(repo *config.Repo, err error) {
	if err == nil {
		return
	}
	unread := "the integrations in " + repo.Name + " were not driven"
	if !s.public || !isPrivateRepo(*repo) {
		unread += ": " + err.Error()
	}
	if repo.Optional {
		s.notes = append(s.notes, unread)
	} else {
		s.gaps = append(s.gaps, unread)
	}
}

func (s *suite) checkNames(names []string, found []scenarios.Integration) error {
	var shown []string
	for _, in := range found {
		if !s.public || !in.Private {
			shown = append(shown, in.Label)
		}
	}
	for _, name := range names {
		if slices.ContainsFunc(found, func(in scenarios.Integration) bool { return in.Name == name || in.Label == name }) {
			continue
		}
		advice := "it has " + strings.Join(report.Distinct(shown), ", ")
		if _, isBundled := hosts.Named(name); len(shown) == 0 || isBundled {
			advice = "no manifest in its repos declares one; name its folder under integrations: in " + config.FileName
		}
		return fmt.Errorf("--integration %s: the mesh has no such integration; %s", name, advice)
	}
	return nil
}

// near spells a folder from the working directory.
func (s *suite) near(folder string) string {
	if near, err := filepath.Rel(s.workDir, folder); err == nil {
		return near
	}
	return folder
}
