package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

// loadIntegrations adds the scenarios of the mesh's integrations.
func (s *suite) loadIntegrations(ctx context.Context) (err error) {
	if s.scratch, err = os.MkdirTemp("", "meshcheck-"); err != nil {
		return incomplete{err}
	}
	workshop := scenarios.Workshop{Scratch: s.scratch}
	workshop.Cache, _ = source.DefaultCacheDir() // with none, a scenario that needs a host says so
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
	s.integrations = d.Found
	return nil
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

// platformShare holds the scenarios that drive no integration.
const platformShare = "platform"

// shares lists the names by which a run can be split.
func (s *suite) shares() (names []string) {
	if len(s.integrations) == 0 || s.scripts[0].Integration == "" {
		names = []string{platformShare}
	}
	for i := range s.integrations {
		names = append(names, s.share(i))
	}
	return names
}

func (s *suite) share(integration int) string {
	if in := s.integrations[integration]; !s.public || !in.Private {
		return in.Label
	}
	return "private-" + strconv.Itoa(integration+1)
}

func (s *suite) shareOf(script *scenarios.Script) string {
	if script.Integration == "" {
		return platformShare
	}
	return s.share(slices.IndexFunc(s.integrations, func(in scenarios.Integration) bool { return in.Label == script.Suite }))
}

// sharesNamed returns the shares that --integration asks for, or all.
func (s *suite) sharesNamed(names []string, withPlatform bool) (shares []string, err error) {
	if len(names) == 0 {
		return s.shares(), nil
	}
	if withPlatform {
		shares = []string{platformShare}
	}
	for _, name := range names {
		before := len(shares)
		if slices.Contains(s.shares(), name) {
			shares = append(shares, name)
		}
		for i, in := range s.integrations {
			if name == in.Name || name == in.Label {
				shares = append(shares, s.share(i))
			}
		}
		if len(shares) > before || len(s.gaps) > 0 { // it may lie in a repo that could not be read
			continue
		}
		advice := "it has " + strings.Join(s.shares(), ", ")
		if _, isBundled := hosts.Named(name); len(s.integrations) == 0 || isBundled {
			advice = "no manifest in its repos declares one; name its folder under integrations: in " + config.FileName
		}
		return nil, fmt.Errorf("--integration %s: the mesh has no such integration; %s", name, advice)
	}
	return report.Distinct(shares), nil
}

// near spells a folder from the working directory.
func (s *suite) near(folder string) string {
	if near, err := filepath.Rel(s.workDir, folder); err == nil {
		return near
	}
	return folder
}
