package gate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// sibling is a row of another repo.
type sibling struct {
	*config.Repo
	slug github.Repo // zero if it is not on this GitHub
	// remote is where its commits are fetched from, and token what may be sent there.
	remote, token string
	isWithheld    bool
}

// claimOwnRows finds the rows of the changed repo, and lets the event decide whether they are public.
func (r *run) claimOwnRows(ctx context.Context) error {
	rows := r.config.Current(r.own.Dir)
	for i := range r.config.Repos {
		row := &r.config.Repos[i]
		isNamed := strings.HasSuffix(strings.ToLower(strings.TrimSuffix(strings.ReplaceAll(row.URL, ":", "/"), ".git")), "/"+strings.ToLower(r.Event.Repo))
		isMeant := len(rows) == 0 && row.URL == "" && strings.EqualFold(row.Name, path.Base(r.Event.Repo))
		if !slices.Contains(rows, row) && (isNamed || isMeant) {
			row.Path, rows = r.own.Dir, append(rows, row)
		}
	}
	if len(rows) == 0 {
		return usageErrorf("no repo of the config is %s; give its row the path of the checkout, such as path: \".\", or its url", r.Event.Repo)
	}
	if e := r.Event; !e.IsPublic && !e.IsPrivate {
		e.IsPublic = slices.ContainsFunc(rows, func(row *config.Repo) bool { return row.Visibility == config.Public })
	}
	r.Mesh.Public = r.Mesh.Public || r.Event.IsPublic
	for _, row := range rows {
		if row.Optional = false; r.Event.IsPublic && row.Visibility != config.Public {
			row.Visibility = config.Public
			r.note("the config calls " + row.Name + " private, but GitHub says that it is public, and so it is treated")
		}
		folder, _ := filepath.Rel(r.own.Dir, row.Path) // both are absolute
		r.Mesh.Gate.Own[row.Name], r.Mesh.Refs[row.Name] = strings.TrimPrefix(folder+"/", "./"), r.head
		r.Mesh.Public = r.Mesh.Public || row.Visibility == config.Public
		r.fetchPins(ctx, row.Name)
	}
	return nil
}

// fetchPins gets the versions of the changed repo that others are pinned to. The audit names one that is not to be had.
func (r *run) fetchPins(ctx context.Context, name string) {
	for _, row := range r.config.Repos {
		if pin := row.Pins[name]; pin != "" && r.own.resolve(ctx, pin) == "" {
			_ = r.own.fetch(ctx, "", pin+":refs/tags/"+pin)
		}
	}
}

// admitSiblings decides what this job may read of each other repo, and with which token.
func (r *run) admitSiblings(ctx context.Context) {
	for i := range r.config.Repos {
		row := &r.config.Repos[i]
		if _, isOwn := r.Mesh.Gate.Own[row.Name]; isOwn {
			continue
		}
		s := &sibling{Repo: row, remote: row.URL, token: r.SiblingToken}
		if source.CheckFolder(row.Path) == nil {
			s.remote = cmp.Or(row.URL, originOf(ctx, row.Path))
		}
		s.slug = r.slugOf(s)
		r.confirmPublic(ctx, s)
		r.confine(ctx, s)
		r.siblings = append(r.siblings, s)
	}
	if r.Event.IsFork && !within(r.own.Dir, r.config.File) {
		r.config.Leakguard.Terms = nil // a fork could test guesses against them
	}
}

// slugOf names a sibling on GitHub. One on another host has no pull requests to ask about.
func (r *run) slugOf(s *sibling) github.Repo {
	var slug github.Repo
	if api, err := github.New(r.GitHub); err == nil {
		slug, _ = api.RepoAt(source.Redact(s.remote))
	}
	beside := r.besideOwn(s)
	for _, ref := range references(r.Event.Body) {
		if strings.EqualFold(ref.repo.Owner, beside.Owner) && (strings.EqualFold(ref.repo.Name, beside.Name) || strings.EqualFold(ref.repo.Name, s.Name)) {
			return ref.repo
		}
	}
	return cmp.Or(slug, beside)
}

// besideOwn names a sibling that is known only as a folder: it is taken to have this repo's owner.
func (r *run) besideOwn(s *sibling) github.Repo {
	folder := cmp.Or(s.remote, s.Path)
	if !isLocal(folder) {
		return github.Repo{}
	}
	return github.Repo{Owner: path.Dir(r.Event.Repo), Name: url.PathEscape(strings.TrimSuffix(path.Base(folder), ".git"))}
}

// confirmPublic keeps a private repo that the config calls public out of a public log.
func (r *run) confirmPublic(ctx context.Context, s *sibling) {
	if s.Visibility != config.Public || !r.Event.IsPublic {
		return
	}
	// What is fetched with no token is public, whatever the config says.
	if s.token = ""; r.siblingAPI == nil || s.slug == (github.Repo{}) {
		return
	}
	repo, _, err := r.siblingAPI.Repositories.Get(ctx, s.slug.Owner, s.slug.Name)
	// A checkout may have been made with any token. A config that nobody has approved gets no benefit of the doubt.
	isUnknown := github.Status(err) == http.StatusNotFound || (err != nil && r.isAdoption)
	isHidden := isUnknown && source.OnServer(source.Redact(s.remote)) != "" && source.CheckFolder(s.Path) == nil && r.knowsRepos(ctx)
	if err == nil {
		s.token = r.SiblingToken
	}
	if repo.GetPrivate() || isHidden {
		s.Visibility = config.Private
		r.note("the config calls " + s.Name + " public, but GitHub does not, so it is treated as private")
	}
}

// knowsRepos reports whether a 404 says anything of a repo. It does not from a server that gives one for this public repo too.
func (r *run) knowsRepos(ctx context.Context) bool {
	_, _, err := r.siblingAPI.Repositories.Get(ctx, path.Dir(r.Event.Repo), path.Base(r.Event.Repo))
	return github.Status(err) != http.StatusNotFound
}

// confine takes from a row what this change must not reach.
func (r *run) confine(ctx context.Context, s *sibling) {
	e, isPrivate := r.Event, s.Visibility != config.Public
	refusal := errors.New("a fork's pull request is shown no private repo")
	if r.isAdoption {
		s.Binary, s.token, refusal = "", "", errors.New("it is not read until the config has merged")
	}
	// A config of a fork's writing may name any folder of the runner, and any host.
	isForged := r.isAdoption && e.IsFork && r.holdsSecrets()
	if s.isWithheld = isPrivate && (e.IsFork || r.isAdoption); s.isWithheld || isForged {
		s.Binary = ""
		for _, file := range []*string{&s.Path, &s.Snapshot, &s.Contract} {
			if filepath.IsAbs(*file) && (file == &s.Path || !within(r.own.Dir, resolved(*file))) {
				*file = ""
			}
		}
	}
	// ssh would bring the runner's keys to a config that nobody has approved.
	isOpen := strings.HasPrefix(s.URL, "https://") || strings.HasPrefix(s.URL, "http://")
	if address := source.OnServer(s.URL); r.isAdoption && address != "" {
		s.URL, s.remote = address, address
	} else if r.isAdoption && s.URL != "" && source.CheckFolder(s.Path) != nil && (isForged || (!isOpen && !isLocal(s.URL))) {
		s.isWithheld = true
	}
	r.Mesh.Gate.Clones[s.Name] = sync.OnceValues(func() (string, error) {
		if s.isWithheld {
			return "", refusal
		}
		// In a private repo's job, nothing has confirmed that what the token reads is public.
		return source.Clone(ctx, source.Spec{URL: s.URL, Private: isPrivate || (!e.IsPublic && s.token != ""), CacheDir: r.Mesh.CacheDir}, s.token)
	})
	if isPrivate && (e.IsFork || e.IsDependabot) {
		if _, err := r.folderOf(s); err != nil {
			r.Mesh.Gate.Deferred[s.Name] = true
		}
	}
}

func isLocal(remote string) bool {
	return filepath.IsAbs(remote) || strings.HasPrefix(remote, "file://")
}

// folderOf returns a sibling's checkout, or else its clone.
func (r *run) folderOf(s *sibling) (string, error) {
	err := source.CheckFolder(s.Path)
	if err != nil && s.URL != "" {
		return r.Mesh.Gate.Clones[s.Name]()
	}
	return s.Path, err
}

// World is the mesh with each repo at one version.
type World struct {
	Config  *config.Config
	Options mesh.Options
	// hasForksCode says that a repo is at a fork's commit.
	hasForksCode bool
}

// copy returns a world whose rows and refs can be changed.
func (w World) copy() World {
	cfg := *w.Config
	cfg.Repos = slices.Clone(cfg.Repos)
	w.Config, w.Options.Refs = &cfg, maps.Clone(w.Options.Refs)
	return w
}
