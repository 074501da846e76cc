// Package mesh checks the repos of one product against each other.
package mesh

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/cache"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// Options are what a command line adds to the config.
type Options struct {
	WorkDir string
	Refs    map[string]string // read these repos at these refs
	// Public keeps everything of the private repos, but their status, out of the results.
	Public bool
	// ListUnverified fills a report's Unverified.
	ListUnverified bool
	CacheDir       string
	// StoreDir is where listings and results are kept, or "" to keep none.
	StoreDir string
	// Indexing, if it is set, is source.Spec's Progress for every repo.
	Indexing func(done, due int)
	// Builtins holds the bundled surface files, each as NAME.json.
	Builtins fs.FS
	// Gate is set when the change under test is not trusted.
	Gate *Gate
}

// UsageError is a fault of the command line or the config, as opposed to something that could not be checked.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Mesh is the repos of a config, for one check. Each is opened when it is first needed.
type Mesh struct {
	config  *config.Config
	options Options
	// results is one of the other two stores. What is found in one repo may draw on the declarations of any.
	public, private, results *cache.Store
	members                  []*member
	extra                    []*member // other versions of members
	// kinds are the named kinds that the check is about.
	kinds []contract.Kind
	// skipRouters spares a query about a CLI the evaluation of the control plane.
	skipRouters bool
	// isIdle, if it is set, tells the members whose commands and endpoints have no bearing on the check.
	isIdle func(*member) bool
	fence  *fence
	// outside holds what readOutside has read.
	outside *sync.Map
	// sift, if it is set, says whether a fault is reported.
	sift func(m *member, use *judged, isWarning bool) bool
}

// New prepares a mesh.
func New(cfg *config.Config, options Options) (*Mesh, error) {
	m := &Mesh{config: cfg, options: options, kinds: contract.NamedKinds, outside: &sync.Map{}}
	if options.StoreDir != "" {
		m.public, m.private = cache.Open(options.StoreDir, false), cache.Open(options.StoreDir, true)
		if m.results = m.public; slices.ContainsFunc(cfg.Repos, func(repo config.Repo) bool { return repo.Visibility != config.Public }) {
			m.results = m.private
		}
	}
	for _, name := range slices.Sorted(maps.Keys(options.Refs)) {
		if cfg.Repo(name) == nil {
			return nil, m.noSuchRepo(name)
		}
	}
	for i := range cfg.Repos {
		m.members = append(m.members, &member{Repo: &cfg.Repos[i], mesh: m, ref: options.Refs[cfg.Repos[i].Name]})
	}
	return m, nil
}

// Close releases every repo that was opened.
func (m *Mesh) Close() error {
	var errs []error
	for _, member := range slices.Concat(m.members, m.extra) {
		errs = append(errs, member.close())
	}
	return errors.Join(errs...)
}

func (m *Mesh) noSuchRepo(name string) error {
	return usageErrorf("the mesh has no repo %q; its repos are %s", name, strings.Join(m.Names(), ", "))
}

func (m *Mesh) member(name string) *member {
	if i := slices.IndexFunc(m.members, func(member *member) bool { return member.Name == name }); i >= 0 {
		return m.members[i]
	}
	return nil
}

// at returns another version of a member.
func (m *Mesh) at(of *member, ref string) *member {
	for _, other := range m.extra {
		if other.Repo == of.Repo && other.ref == ref {
			return other
		}
	}
	m.extra = append(m.extra, &member{Repo: of.Repo, mesh: m, ref: ref})
	return m.extra[len(m.extra)-1]
}

// each works on members in parallel.
func each(members []*member, work func(*member)) {
	iter.Iterator[*member]{MaxGoroutines: len(members)}.ForEach(members, func(member **member) { work(*member) })
}

// open opens members. A repo that is absent is not an error, but a ref that the user mistyped is.
func (m *Mesh) open(ctx context.Context, members []*member) error {
	each(members, func(member *member) { member.open(ctx) })
	for _, member := range members {
		if member.ref != "" && (errors.Is(member.unread, source.ErrBadRef) || errors.Is(member.unread, source.ErrNotRepo)) {
			if m.hides(member.Name) {
				return usageErrorf("--ref %s=%s: that ref cannot be read", member.Name, member.ref)
			}
			return usageErrorf("--ref %s=%s: %w", member.Name, member.ref, member.unread)
		}
		if member.ref != "" && member.Path == "" && member.URL == "" {
			return usageErrorf("--ref %s=%s: that repo has no path or url to read a ref from", member.Name, member.ref)
		}
	}
	return nil
}

// load opens members and reads their declarations.
func (m *Mesh) load(ctx context.Context, members []*member) error {
	go leakguard.Mask("") // so that the rules for secrets are ready when they are needed
	if err := m.open(ctx, members); err != nil {
		return err
	}
	return m.declareAll(ctx, members)
}

// ownersAnd lists the members that declare something, and the others that are given.
func (m *Mesh) ownersAnd(others []*member) []*member {
	return slices.DeleteFunc(slices.Clone(m.members), func(member *member) bool {
		return !member.declares() && len(member.ownedKinds()) == 0 && !slices.Contains(others, member)
	})
}

// hides reports whether the audience may see no more of a repo than its status.
func (m *Mesh) hides(name string) bool {
	repo := m.config.Repo(name)
	return m.options.Public && repo != nil && repo.Visibility != config.Public
}
