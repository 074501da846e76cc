package mesh

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/helptext"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// member is one row of the config, at one version.
type member struct {
	*config.Repo
	mesh *Mesh
	ref  string // "" for the work tree
	// isCompared says that the member's change is being checked.
	isCompared bool

	opened      bool
	tree, whole *source.Tree // tree is nil if the repo has no files to read
	unread      error        // why that is, unless the config gives it none
	wholeErr    error
	repo        *extract.Extractor

	declared *declarations
	symbols  *symbols
	rules    func() (config.PrivateRules, error)
}

// declarations is what a member declares.
type declarations struct {
	surface *contract.Surface // nil if that could not be read
	// missing says why there is no surface, and invalid that the config is to blame.
	missing  error
	invalid  bool
	problems []fact.Problem
	internal internal
	// file is the surface file that it was read from, if that lies outside the repo.
	file string
	// binary is what it was read from, if that is a program's help.
	binary *helptext.Binary
}

func (m *member) spec() source.Spec {
	spec := source.Spec{Dir: m.Path, URL: m.URL, Ref: m.ref, Private: m.Visibility != config.Public, CacheDir: m.mesh.options.CacheDir, Cache: m.mesh.private, Progress: m.mesh.options.Indexing}
	if !m.mesh.touchesPrivate(m.Repo) {
		spec.Cache = m.mesh.public
	}
	if gate := m.mesh.options.Gate; gate != nil {
		spec.Clone = gate.Clones[m.Name]
	}
	return spec
}

func (m *member) open(ctx context.Context) {
	if m.opened || (m.Path == "" && m.URL == "") {
		return
	}
	m.opened = true
	spec := m.spec()
	spec.Root, spec.Exclude = m.Root, m.Exclude
	tree, err := source.Open(ctx, spec)
	if err != nil {
		m.unread = fmt.Errorf("%s: %w", cmp.Or(m.GivenPath, source.Redact(m.URL)), err)
		return
	}
	if len(tree.Files()) == 0 && m.ref == "" {
		m.unread = errors.Join(errors.New("it has no files, or none that `root` and `exclude` leave"), tree.Close())
		return
	}
	m.tree = tree
	m.repo = extract.Open(memo.Repo{Own: tree, Store: m.mesh.results, Whole: func() *source.Tree {
		whole, _ := m.wholeTree(ctx) // imports that lead there are then not followed
		return cmp.Or(whole, tree)
	}})
}

// wholeTree opens the repo that the member's tree is a part of.
func (m *member) wholeTree(ctx context.Context) (*source.Tree, error) {
	if m.Root == "" && len(m.Exclude) == 0 {
		return m.tree, nil
	}
	if m.whole == nil {
		m.whole, m.wholeErr = source.Open(ctx, m.spec())
	}
	return m.whole, m.wholeErr
}

func (m *member) close() error {
	var errs []error
	for _, tree := range []*source.Tree{m.tree, m.whole} {
		if tree != nil {
			errs = append(errs, tree.Close())
		}
	}
	return errors.Join(errs...)
}

// unreadable says why nothing is known of the member, or returns nil.
func (m *member) unreadable() error {
	if m.tree != nil || (m.declared != nil && m.declared.surface != nil) {
		return nil
	}
	if m.unread == nil && m.declared != nil {
		return m.declared.missing
	}
	return cmp.Or(m.unread, errors.New("it has no path or url"))
}

// commit returns the short id and the date of what was read.
func (m *member) commit() (id, date string) {
	if m.tree == nil || m.tree.Commit == "" {
		return "", ""
	}
	return m.tree.Commit[:7], m.tree.Date.Format(time.DateOnly)
}

// folder is what goes before the member's paths so that a terminal can open them.
func (m *member) folder() string {
	if gate := m.mesh.options.Gate; gate != nil {
		return gate.Folder(m.Name)
	}
	if source.IsCommitID(m.ref) {
		return m.Name + "@" + m.ref[:7] + ":"
	}
	if m.ref != "" {
		return m.Name + "@" + m.ref + ":"
	}
	if source.CheckFolder(m.Path) != nil {
		return m.Name + ":"
	}
	if relative := m.mesh.relative(m.Path); relative != "." {
		return relative + "/"
	}
	return ""
}

// relative spells a path from the working directory.
func (m *Mesh) relative(path string) string {
	from := m.options.WorkDir
	if resolved, err := filepath.EvalSymlinks(from); err == nil {
		from = resolved
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if relative, err := filepath.Rel(from, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return filepath.Base(path)
}

// cannotDeclare says why a member has no declarations at its version.
func (m *member) cannotDeclare() error {
	return cmp.Or(m.unread, m.declared.missing, errors.New("it has no path or url to read a ref from"))
}
