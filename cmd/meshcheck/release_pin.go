package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/lock"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// settle fixes all that the working directory decides, and returns the config's folder.
func (o *releaseOptions) settle(ctx context.Context, cmd *cobra.Command) (home string, err error) {
	o.header = report.Release{Tool: "meshcheck " + version(), FailOn: o.failOn, Live: o.live, Repos: []report.RepoVersion{}}
	if o.cli = o.settings.CLI; o.cli != "" {
		build, err := os.ReadFile(o.cli)
		if err != nil {
			return "", fmt.Errorf("--cli: %w", err)
		}
		o.header.CLI = fmt.Sprintf("%x", sha256.Sum256(build))
	}
	err = o.inMesh(conformFormats, func(s *session) error {
		o.audience = map[bool]string{true: "public", false: "private"}[o.isPublic(s.config, s.workDir)]
		if home = filepath.Dir(s.config.File); o.config != "" {
			o.config = filepath.Base(s.config.File)
		}
		if s.config.FromRepoMap && !slices.Equal(s.config.Current(home), s.config.Current(s.workDir)) {
			home, o.config = s.workDir, s.config.File // where one stands is a part of such a mesh
		}
		return o.pin(ctx, cmd, s)
	})
	if o.settings.Cache != "" {
		err = errors.Join(err, os.Setenv("MESHCHECK_CACHE_DIR", o.settings.Cache))
	}
	return home, err
}

// commits spells every id of the release.
func (o *releaseOptions) commits() (ids string) {
	for _, v := range o.versions.Repos {
		ids += v.Commit + ".." + v.SinceCommit + " "
	}
	return ids
}

// pin settles each repo's commit, so that every check reads the same.
func (o *releaseOptions) pin(ctx context.Context, cmd *cobra.Command, s *session) (err error) {
	if o.lock != "" {
		o.versions, err = o.readLock(ctx, s)
	} else {
		o.versions, err = o.findVersions(ctx, s)
	}
	if err != nil {
		return err
	}
	if len(o.versions.Dirty) > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "meshcheck: what is not committed in %s is no part of this release\n", oneLine(strings.Join(o.versions.Dirty, ", ")))
	}
	o.refs = nil
	var locked []report.RepoVersion
	for _, v := range o.versions.Repos {
		o.refs = append(o.refs, v.Repo+"="+v.Commit)
		shown, stored := v, v
		if s.config.Repo(v.Repo).Visibility != config.Public {
			stored.Ref, stored.Since = "", "" // a lock file gets committed, and a name says more than an id
			if shown = stored; o.audience == "public" {
				shown = report.RepoVersion{Repo: v.Repo}
			}
		}
		o.header.Repos, locked = append(o.header.Repos, shown), append(locked, stored)
	}
	switch {
	case o.writeLock == "":
		return nil
	case len(o.versions.Gaps) > 0:
		return incomplete{errors.New("no lock file was written: " + o.versions.Gaps[0])}
	}
	return lock.Write(o.writeLock, locked)
}

func (o *releaseOptions) listChecks(s *session) error {
	o.shares = map[string][]string{report.AuditCheck: s.Shares(report.AuditCheck), report.LeaksCheck: s.Shares(report.LeaksCheck)}
	for _, check := range []string{report.AuditCheck, report.SurfacesCheck, report.CLICheck, report.LeaksCheck, report.ScenariosCheck} {
		if (check != report.CLICheck || o.cli != "") && (check != report.LeaksCheck || len(o.shares[check]) > 0) {
			o.header.Checks = append(o.header.Checks, report.ReleaseCheck{Name: check})
		}
	}
	return nil
}

func (o *releaseOptions) findVersions(ctx context.Context, s *session) (*mesh.Versions, error) {
	since, err := refsByRepo("--since", o.since, s.config)
	if err != nil {
		return nil, err
	}
	versions, err := s.Versions(ctx, since, os.Getenv("GITHUB_REF_TYPE") == "tag")
	return versions, fromMesh(err)
}

func (o *releaseOptions) readLock(ctx context.Context, s *session) (*mesh.Versions, error) {
	if len(o.refs) > 0 {
		return nil, errors.New("--lock gives every ref, so it does not go with --ref")
	}
	locked, err := lock.Read(o.lock)
	if err != nil {
		return nil, err
	}
	for _, v := range locked {
		if s.config.Repo(v.Repo) == nil {
			return nil, fmt.Errorf("%s: the mesh has no repo %q; write the file again with --write-lock", o.lock, v.Repo)
		}
	}
	ordered := []report.RepoVersion{}
	for _, repo := range s.config.Repos {
		switch at := slices.IndexFunc(locked, func(v report.RepoVersion) bool { return v.Repo == repo.Name }); {
		case at >= 0:
			ordered = append(ordered, locked[at])
		case repo.Path+repo.URL != "" || repo.Contract == "":
			return nil, fmt.Errorf("%s has no commit of %s; write the file again with --write-lock", o.lock, repo.Name)
		}
	}
	versions, err := s.Locked(ctx, ordered)
	return versions, fromMesh(err)
}
