package gate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// loadRules puts the trusted commit on the stage and reads the config there. If that has none that loads, the change's own is adopted.
func (r *run) loadRules(ctx context.Context) (err error) {
	if r.trusted != "" {
		if err := r.own.show(ctx, r.trusted); err != nil {
			return err
		}
		if r.config, err = r.load(); err != nil && r.Config != "" && !exists(r.place(r.explicitConfig())) {
			r.config, _ = config.LoadWithin(r.stagedWorkDir()) // a new name for the config is no first adoption
		}
	}
	if r.config == nil || r.replacesIdleMap(ctx) {
		if err := cmp.Or(r.own.show(ctx, r.head), r.own.dropOuterLinks()); err != nil {
			return err
		}
		if r.config, err = r.load(); err != nil {
			return UsageError{errors.New(strings.ReplaceAll(err.Error(), r.own.Dir+"/", ""))}
		}
		// A default branch whose old tip is gone has no other rules than those that the next run would trust.
		r.isAdoption = within(r.own.Dir, r.config.File) && (!r.isLost || r.trusted != "")
	}
	r.placePaths()
	// Or not even the change that mends it could pass.
	if file := filepath.Join(filepath.Dir(r.config.File), baseline.FileName); !r.isAdoption && within(r.own.Dir, file) {
		if _, err := baseline.Read(file); err != nil && os.Remove(file) == nil {
			r.say("the base's " + baseline.FileName + " does not load, so it accepts nothing")
		}
	}
	if r.isAdoption {
		r.note("the base has no config that this job can use, so this change's own is used, with no private repo and no token")
	} else if r.base != "" {
		return r.noteRuleEdits(ctx)
	}
	return nil
}

// replacesIdleMap reports whether the change brings a config where the base's repo map could pass no change:
// it has a private repo, and leads to no sibling.
func (r *run) replacesIdleMap(ctx context.Context) bool {
	if !r.config.FromRepoMap || r.Event.IsFork {
		return false
	}
	own, hasPrivate := r.config.Current(r.own.Dir), false
	for i := range r.config.Repos {
		if row := &r.config.Repos[i]; !slices.Contains(own, row) {
			if row.URL != "" || source.CheckFolder(r.place(row.Path)) == nil {
				return false
			}
			hasPrivate = hasPrivate || row.Visibility != config.Public
		}
	}
	_, err := r.own.Run(ctx, "cat-file", "-e", r.head+":"+config.FileName)
	return hasPrivate && err == nil
}

func (r *run) stagedWorkDir() string {
	dir := filepath.Join(r.scratch, r.WorkDir)
	_ = os.MkdirAll(dir, 0o700) // the base may lack it; if this fails, so does the search for the config
	return dir
}

func (r *run) explicitConfig() string {
	if filepath.IsAbs(r.Config) {
		return r.Config
	}
	return filepath.Join(r.WorkDir, r.Config)
}

// load reads the config on the stage, or one outside the checkout, which no change can edit.
func (r *run) load() (cfg *config.Config, err error) {
	workDir := r.stagedWorkDir()
	if r.Config != "" {
		cfg, err = config.Load(workDir, r.place(r.explicitConfig()))
	} else if cfg, err = config.LoadWithin(workDir); errors.Is(err, config.ErrNotFound) || (err == nil && cfg.FromRepoMap) {
		if outer, outerErr := config.Load(filepath.Dir(r.checkout), ""); outerErr == nil && (cfg == nil || !outer.FromRepoMap) {
			return outer, nil
		}
	}
	return cfg, err
}

// place sends a path that leads into the checkout to the stage, and any other to where it really is.
// It follows no link in the checkout, as those are the change's.
func (r *run) place(file string) string {
	if !filepath.IsAbs(file) {
		return file // none, or a bundled one
	}
	if within(r.scratch, file) {
		file = filepath.Join("/", strings.TrimPrefix(file, r.scratch))
	}
	if !within(r.checkout, file) {
		if file = resolved(file); !within(r.checkout, file) {
			return file
		}
	}
	// A workflow checks siblings out below its workspace. No commit can hold a .git folder.
	for dir := file; dir != r.checkout; dir = filepath.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && info.IsDir() && resolved(dir) == dir {
			return file
		}
	}
	return filepath.Join(r.scratch, file)
}

func (r *run) placePaths() {
	cfg := r.config
	var paths []*string
	add := func(more []string) {
		for i := range more {
			paths = append(paths, &more[i])
		}
	}
	add(cfg.Scenarios)
	for i := range cfg.Repos {
		row := &cfg.Repos[i]
		paths = append(paths, &row.Path, &row.URL, &row.Snapshot, &row.Binary, &row.Contract)
	}
	for i := range cfg.Integrations {
		in := &cfg.Integrations[i]
		paths = append(paths, &in.Path)
		add(in.Scenarios)
		add(in.Hosts)
	}
	for _, file := range paths {
		*file = r.place(*file)
	}
}

// noteRuleEdits says which of the change's edits do not count yet, and keeps it from leaving a config or a baseline that no later gate could read.
func (r *run) noteRuleEdits(ctx context.Context) error {
	changed, err := source.ChangedBetween(ctx, r.own.Dir, r.base, r.head)
	rules := []string{r.config.File}
	if r.config.FromRepoMap {
		r.note("the mesh is the repo map in the base's " + filepath.Base(r.config.File) + "; a " + config.FileName + " that has merged takes its place")
	}
	for _, row := range r.config.Repos {
		if rules = append(rules, row.Snapshot); !within(r.own.Dir, row.Path) {
			rules = append(rules, row.Contract)
		}
	}
	for _, file := range changed {
		staged := filepath.Join(r.own.Dir, file)
		if slices.Contains(rules, staged) || slices.Contains([]string{config.FileName, config.PrivateFile, baseline.FileName}, path.Base(file)) {
			r.note("the gate reads " + file + " from the base, so this change's edit counts once it has merged")
		}
		switch {
		case staged == r.config.File && !r.config.FromRepoMap:
			r.tryRules(ctx, "config", file, func(dir string) error { _, err := config.Load(dir, path.Base(file)); return err })
		case staged == filepath.Join(filepath.Dir(r.config.File), baseline.FileName):
			r.tryRules(ctx, "baseline", file, func(dir string) error { _, err := baseline.Read(filepath.Join(dir, baseline.FileName)); return err })
		}
	}
	return err
}

// tryRules loads the change's version of a file from a folder of its own.
func (r *run) tryRules(ctx context.Context, kind, file string, load func(dir string) error) {
	text, _ := r.own.Run(ctx, "cat-file", "blob", r.head+":"+file)
	if text == "" { // it is deleted
		return
	}
	dir, err := os.MkdirTemp(r.scratch, kind)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, path.Base(file)), []byte(text), 0o600)
	}
	if err == nil {
		err = load(dir)
	}
	if err != nil {
		r.gaps = append(r.gaps, "this change leaves a "+kind+" that does not load: "+strings.ReplaceAll(err.Error(), dir+"/", ""))
	}
}

func within(dir, file string) bool {
	inside, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(inside)
}

func resolved(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	return file
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}
