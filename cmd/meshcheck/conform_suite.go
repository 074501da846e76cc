package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios"
)

// suite is the scenarios that conform can see from the working directory.
type suite struct {
	scenarios.Product
	config  *config.Config // empty if there is no mesh
	workDir string
	public  bool
	scripts []scenarios.Script
}

// openSuite reads what the mesh, if there is one, says about the product.
func (o *options) openSuite(ctx context.Context) (*suite, error) {
	workDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// The fake CLI must follow a private CLI too; choose withholds what that could disclose.
	private := *o
	private.audience = "private"
	session, err := private.open(workDir)
	if errors.Is(err, config.ErrNotFound) && len(o.refs) == 0 {
		return &suite{Product: scenarios.Product{IsCreateOS: true}, config: &config.Config{}, workDir: workDir}, nil
	} else if err != nil {
		return nil, err
	}
	defer session.close()
	s := &suite{config: session.config, workDir: workDir, public: o.isPublic(session.config, workDir)}
	if s.Product, err = scenarios.Recognize(ctx, s.config, session.Mesh); err != nil && s.public {
		return nil, errors.New("the mesh's CLI cannot be read at that --ref; --audience private shows why")
	}
	return s, fromMesh(err)
}

// load reads the folders that are given or, if none is, the bundled scenarios and the config's.
func (s *suite) load(folders []string) error {
	if len(folders) == 0 {
		if s.IsCreateOS {
			s.scripts = scenarios.Platform()
		}
		for _, folder := range s.config.Scenarios {
			if near, err := filepath.Rel(s.workDir, folder); err == nil {
				folder = near
			}
			folders = append(folders, folder)
		}
	}
	for _, folder := range report.Distinct(folders) {
		scripts, err := scenarios.Load(folder)
		if err != nil && (s.hides(folder) || s.hides(filepath.Dir(folder))) {
			return errors.New("a private repo's scenarios cannot be read; --audience private shows why")
		} else if err != nil {
			return err
		}
		for _, script := range scripts {
			script.Private = s.hides(filepath.Dir(script.File))
			s.scripts = append(s.scripts, script)
		}
	}
	return nil
}

// hides reports whether a folder lies in a repo that the audience may not see.
func (s *suite) hides(folder string) bool {
	absolute, _ := filepath.Abs(folder) // the working directory is known
	return s.public && isPrivate(s.config.Current(absolute))
}

// choose returns the scripts that match, as the audience may know them.
func (s *suite) choose(pattern *regexp.Regexp) (chosen []scenarios.Script) {
	for _, script := range s.scripts {
		if !pattern.MatchString(script.Suite + "/" + script.Name) {
			continue
		}
		if script.Private {
			script.Suite, script.Name, script.Integration = "private", strconv.Itoa(len(chosen)+1), ""
		}
		script.Private = script.Private || (s.public && s.CLI != nil && s.CLI.Visibility != config.Public)
		chosen = append(chosen, script)
	}
	return chosen
}
