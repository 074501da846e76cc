package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios"
)

// suite is the scenarios that conform can see from the working directory.
type suite struct {
	scenarios.Product
	session *session
	config  *config.Config // with no File if there is no mesh
	workDir string
	public  bool
	scripts []scenarios.Script
	// private holds the keys of the scripts that only a private audience may know.
	private      map[string]bool
	integrations []scenarios.Integration
	scratch      string
	// gaps and notes are about integrations.
	gaps, notes []string
}

// openSuite reads the scenarios in the folders or, with none, all that the mesh has. The caller closes it.
func (o *options) openSuite(ctx context.Context, folders []string, withIntegrations bool) (*suite, error) {
	s, err := o.recognize(ctx)
	if err != nil {
		return nil, err
	}
	if err = s.load(folders); err == nil && (withIntegrations || len(folders) == 0) {
		err = s.loadIntegrations(ctx)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *suite) close() {
	s.session.close()
	_ = os.RemoveAll(s.scratch)
}

// recognize reads what the mesh, if there is one, says about the product.
func (o *options) recognize(ctx context.Context) (*suite, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// The fake CLI must follow a private CLI too; choose withholds what that could disclose.
	private := *o
	private.audience = "private"
	s := &suite{workDir: workDir, private: map[string]bool{}}
	if s.session, err = private.open(workDir); errors.Is(err, config.ErrNotFound) && len(o.refs) == 0 {
		s.IsCreateOS, s.config, s.session = true, config.Alone(workDir), &session{workDir: workDir}
		s.session.config = s.config
		s.session.Mesh, err = mesh.New(s.config, mesh.Options{WorkDir: workDir})
		return s, err
	} else if err != nil {
		return nil, err
	}
	s.config, s.public = s.session.config, o.isPublic(s.session.config, workDir)
	if s.Product, err = scenarios.Recognize(ctx, s.config, s.session.Mesh); err == nil {
		return s, nil
	}
	if s.session.close(); s.public {
		return nil, errors.New("the mesh's CLI cannot be read at that --ref; --audience private shows why")
	}
	return nil, fromMesh(err)
}

// load reads the folders that are given or, if none is, the bundled scenarios and the config's.
func (s *suite) load(folders []string) error {
	if len(folders) == 0 {
		if s.IsCreateOS {
			s.scripts = scenarios.Platform()
		}
		for _, folder := range s.config.Scenarios {
			folders = append(folders, s.near(folder))
		}
	}
	for _, folder := range report.Distinct(folders) {
		scripts, err := scenarios.Load(folder)
		if err != nil && s.public && (s.isPrivate(folder) || s.isPrivate(filepath.Dir(folder))) {
			return errors.New("a private repo's scenarios cannot be read; --audience private shows why")
		} else if err != nil {
			return err
		}
		for _, script := range scripts {
			s.add(script, false)
		}
	}
	return nil
}

func (s *suite) add(script scenarios.Script, drivesPrivate bool) {
	s.scripts = append(s.scripts, script)
	if drivesPrivate || (!strings.HasPrefix(script.File, config.BuiltinPrefix) && s.isPrivate(filepath.Dir(script.File))) {
		s.private[script.Key()] = true
	}
}

// isPrivate reports whether a folder lies in a private repo.
func (s *suite) isPrivate(folder string) bool {
	absolute, _ := filepath.Abs(folder) // the working directory is known
	return isPrivate(s.config.Current(absolute))
}

// hidesCLI reports whether the fake CLI follows a repo that the audience may not see.
func (s *suite) hidesCLI() bool { return s.public && s.CLI != nil && s.CLI.Visibility != config.Public }

// choose returns the scripts of some shares that match, as the audience may know them, and each one's place among all.
func (s *suite) choose(pattern *regexp.Regexp, shares []string) (chosen []scenarios.Script, ranks map[string]int) {
	ranks, hidden := map[string]int{}, 0
	for rank, script := range s.scripts {
		id := script.Key()
		if s.public && s.private[id] {
			hidden++
			script.Alias = strconv.Itoa(hidden)
			id = "private/" + script.Alias
		}
		script.Private = script.Alias != "" || s.hidesCLI()
		if pattern.MatchString(script.Key()) && slices.Contains(shares, s.shareOf(&script)) {
			chosen, ranks[id] = append(chosen, script), rank
		}
	}
	return chosen, ranks
}
