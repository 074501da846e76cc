package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/gate"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios"
)

// options are the flags that every command takes.
type options struct {
	config, format, audience, failOn string
	refs                             []string
	noCache, unverified              bool
	// requiresAll makes no repo optional.
	requiresAll bool
	// staged, if it is set, is the mesh that the gate has put in place of the working directory's.
	staged *gate.World
}

func (o *options) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&o.config, "config", "", "the mesh's `FILE` (default: the nearest meshcheck.yaml, else a repo map in CLAUDE.md or AGENTS.md)")
	flags.StringVar(&o.format, "format", "", "`text`, json, markdown, sarif, junit or html")
	flags.StringArrayVar(&o.refs, "ref", nil, "read a repo at a git ref, as `REPO=REF`")
	flags.StringVar(&o.audience, "audience", "", "public shows only the status of private repos (default: public in CI, unless this repo is private)")
	flags.StringVar(&o.failOn, "fail-on", "broken", "`broken` fails on errors; missing also on a repo that lags behind")
	flags.BoolVar(&o.noCache, "no-cache", false, "use no cache: read every file, and clone repos that have only a url afresh")
}

func (o *options) registerUnverified(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.unverified, "unverified", false, "list the uses that could not be checked")
}

// validate checks the flags against the formats that a command can write.
func (o *options) validate(formats ...string) error {
	if o.format == "" {
		o.format = formats[0]
	}
	for _, choice := range []struct {
		flag, value string
		accepted    []string
	}{
		{"--format", o.format, formats},
		{"--audience", o.audience, []string{"public", "private"}},
		{"--fail-on", o.failOn, []string{"broken", "missing"}},
	} {
		if !slices.Contains(choice.accepted, choice.value) && (choice.value != "" || choice.flag != "--audience") {
			return fmt.Errorf("%s %q is not accepted here; use one of %s", choice.flag, choice.value, strings.Join(choice.accepted, ", "))
		}
	}
	return nil
}

// session is a loaded config and its mesh.
type session struct {
	*mesh.Mesh
	config  *config.Config
	workDir string
	scratch string
}

// open loads the mesh that is seen from workDir.
func (o *options) open(workDir string) (*session, error) {
	if w := o.staged; w != nil {
		settings := w.Options
		settings.Public = o.audience != "private"
		m, err := mesh.New(w.Config, settings)
		return &session{Mesh: m, config: w.Config, workDir: settings.WorkDir}, err
	}
	cfg, err := config.Load(workDir, o.config)
	if err != nil {
		return nil, err
	}
	s := &session{config: cfg, workDir: workDir}
	settings := mesh.Options{WorkDir: workDir, ListUnverified: o.unverified, Builtins: scenarios.Contracts()}
	settings.Public = o.isPublic(cfg, workDir)
	if settings.Refs, err = refsByRepo("--ref", o.refs, cfg); err != nil {
		return nil, err
	}
	for i := range cfg.Repos {
		cfg.Repos[i].Optional = cfg.Repos[i].Optional && !o.requiresAll
	}
	if !o.noCache {
		settings.StoreDir, _ = source.DefaultCacheDir() // with none, all is read afresh
		settings.Indexing = newProgress(os.Stderr).indexing
	}
	if o.noCache && slices.ContainsFunc(cfg.Repos, func(repo config.Repo) bool { return repo.URL != "" }) {
		if s.scratch, err = os.MkdirTemp("", "meshcheck-"); err != nil {
			return nil, incomplete{err}
		}
		settings.CacheDir = s.scratch
	}
	if s.Mesh, err = mesh.New(cfg, settings); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func refsByRepo(flag string, pairs []string, cfg *config.Config) (map[string]string, error) {
	refs := map[string]string{}
	for _, pair := range pairs {
		repo, ref, _ := strings.Cut(pair, "=")
		if repo == "" || ref == "" {
			return nil, fmt.Errorf("%s %q: write REPO=REF, such as %s=main", flag, pair, cfg.Repos[0].Name)
		}
		refs[repo] = ref
	}
	return refs, nil
}

// close runs after the result is out, which no failure here would change.
func (s *session) close() {
	if s.Mesh != nil {
		_ = s.Close()
	}
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch)
	}
}

// inMesh validates the flags, and runs do on the mesh of the working directory.
func (o *options) inMesh(formats []string, do func(*session) error) (err error) {
	// A crash would exit 2, which blames the config, and print values that may be private.
	defer func() {
		if failure := recover(); failure != nil && o.audience == "private" {
			err = incomplete{fmt.Errorf("meshcheck failed, which is worth a bug report: %v\n%s", failure, debug.Stack())}
		} else if failure != nil {
			err = incomplete{errors.New("meshcheck failed, which is worth a bug report; --audience private shows where")}
		}
	}()
	if err := o.validate(formats...); err != nil {
		return err
	}
	workDir, err := os.Getwd()
	if err != nil {
		return err
	}
	s, err := o.open(workDir)
	if err != nil {
		return err
	}
	defer s.close()
	return do(s)
}

func (o *options) isPublic(cfg *config.Config, workDir string) bool {
	return o.audience == "public" || (o.audience == "" && inCI() && !isPrivate(cfg.Current(workDir)))
}

func inCI() bool {
	ci := strings.ToLower(os.Getenv("CI"))
	return (ci != "" && ci != "false" && ci != "0") || os.Getenv("GITHUB_ACTIONS") == "true"
}

func isPrivate(rows []*config.Repo) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(repo *config.Repo) bool { return repo.Visibility == config.Public })
}
