package apply

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/source"
)

const maxTitle = 256

func (p *pull) inspect(ctx context.Context) error {
	if strings.TrimSpace(p.Title) == "" || utf8.RuneCountInString(p.Title) > maxTitle {
		return Refuse("the plan's title is not one that GitHub takes: it must have 1 to %d characters", maxTitle)
	}
	tip, err := p.locate(ctx)
	if err != nil {
		return err
	}
	branch, err := p.branch(ctx, p.Branch)
	if err != nil {
		return p.failed("look for the branch", err)
	}
	if p.request, err = p.find(ctx, branch != nil, tip != p.Base); err != nil {
		return p.failed("read the pull requests", err)
	}
	switch p.commit = ""; {
	case p.request != nil && p.request.GetState() == "closed" && p.request.MergedAt == nil:
		return Refuse("%s made this change and was closed; reopen it, or delete its branch to get a new one", p.request.GetHTMLURL())
	case p.request != nil:
		*p.Result = Result{Repo: p.Repo, Status: AlreadyThere, Branch: p.request.GetHead().GetRef(), URL: p.request.GetHTMLURL()}
		return nil
	case branch != nil:
		err = p.adopt(ctx, branch)
	default:
		err = p.checkBase(ctx)
	}
	if err != nil || tip == p.Base {
		return err
	}
	return p.checkMoved(ctx, tip)
}

// locate finds the repo on GitHub and the branch to merge into, whose tip it returns.
func (p *pull) locate(ctx context.Context) (tip string, err error) {
	remote, address := p.remote(ctx)
	if p.repo, err = p.client.RepoAt(address); err != nil {
		return "", Refusal{err}
	}
	repo, _, err := p.client.Repositories.Get(ctx, p.repo.Owner, p.repo.Name)
	if err != nil {
		return "", p.failed("read the settings", err)
	}
	if owner, name, found := strings.Cut(repo.GetFullName(), "/"); found { // it may have been renamed
		p.repo = github.Repo{Owner: owner, Name: name}
	}
	switch p.isPublic = !repo.GetPrivate(); {
	case p.isPublic && p.IsPrivate:
		return "", Refuse("the config says that it is private, but %s is public on GitHub; correct one of them, and run `meshcheck propose` again", p.repo)
	case repo.GetArchived():
		return "", Refuse("%s is archived", p.repo)
	}
	if tip, err = p.aim(ctx, repo.GetDefaultBranch()); err != nil || tip == p.Base {
		return tip, err
	}
	// A checkout that follows another branch of the remote, such as develop, is proposed to that branch.
	followed, _ := p.git.Line(ctx, "rev-parse", "--symbolic-full-name", "@{upstream}")
	if name, found := strings.CutPrefix(followed, "refs/remotes/"+remote+"/"); found && name != p.into && name != p.Branch {
		if other, err := p.aim(ctx, name); other != "" || err != nil {
			return other, err
		}
	}
	if tip == "" {
		return "", Refuse("%s is empty, so it does not have the base commit %s; push that first", p.repo, short(p.Base))
	}
	return tip, nil
}

// aim makes a branch the one to merge into, and returns its tip, if it exists.
func (p *pull) aim(ctx context.Context, name string) (tip string, err error) {
	ref, err := p.branch(ctx, name)
	if err != nil {
		return "", p.failed("read the branch "+name, err)
	}
	if ref != nil {
		p.into = name
	}
	return ref.GetObject().GetSHA(), nil
}

// remote returns origin, or else the only remote. The config's url goes before its address.
func (p *pull) remote(ctx context.Context) (name, address string) {
	name = "origin"
	if all, _ := p.git.Run(ctx, "remote"); len(strings.Fields(all)) == 1 {
		name = strings.TrimSpace(all)
	}
	if address = p.URL; address == "" {
		address, _ = p.git.Line(ctx, "remote", "get-url", "--", name)
	}
	return name, source.Redact(address)
}

// branch returns nil if the repo has none of that name.
func (p *pull) branch(ctx context.Context, name string) (*gh.Reference, error) {
	ref, _, err := p.client.Git.GetRef(ctx, p.repo.Owner, p.repo.Name, "heads/"+name)
	if status := github.Status(err); status == http.StatusNotFound || status == http.StatusConflict {
		return nil, nil
	}
	return ref, err
}

// adopt takes over the branch of an earlier run, and refuses any other.
func (p *pull) adopt(ctx context.Context, branch *gh.Reference) error {
	commit, _, err := p.client.Git.GetCommit(ctx, p.repo.Owner, p.repo.Name, branch.GetObject().GetSHA())
	if err != nil {
		return p.failed("read the branch", err)
	}
	if commit.GetTree().GetSHA() != p.tree || len(commit.Parents) != 1 || commit.Parents[0].GetSHA() != p.Base {
		return Refuse("the branch %s of %s holds other commits, which are never overwritten; rename or delete it", p.Branch, p.repo)
	}
	p.commit = commit.GetSHA()
	return nil
}

// checkMoved judges a base that is not the tip. Only a run that has its branch up already may finish on an older base.
func (p *pull) checkMoved(ctx context.Context, tip string) error {
	comparison, _, err := p.client.Repositories.CompareCommits(ctx, p.repo.Owner, p.repo.Name, p.Base, tip, &gh.ListOptions{PerPage: 1})
	switch {
	case err != nil && github.Status(err) != http.StatusNotFound:
		return p.failed("look for the base commit", err)
	case comparison.GetStatus() != "ahead":
		return Refuse("the base commit %s is not on %s of %s, and a pull request would publish it; push it first, or run `meshcheck propose` on a checkout of %[2]s", short(p.Base), p.into, p.repo)
	case p.commit == "":
		return Refuse("the base has moved: the plan was made at %s, and %s of %s is at %s; pull, and run `meshcheck propose` again", short(p.Base), p.into, p.repo, short(tip))
	}
	return nil
}

func (p *pull) list(ctx context.Context, filter gh.PullRequestListOptions) ([]*gh.PullRequest, error) {
	return github.All(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		filter.ListOptions = page
		return p.client.PullRequests.List(ctx, p.repo.Owner, p.repo.Name, &filter)
	})
}

// isOwn reports whether a pull request comes from the plan's branch, and not from a fork's of that name.
func (p *pull) isOwn(request *gh.PullRequest) bool {
	return request.GetHead().GetRef() == p.Branch && strings.EqualFold(request.GetHead().GetRepo().GetFullName(), p.repo.String())
}

// find returns a pull request that makes the change, or nil. The plan's own come first: one that is open,
// one that was merged since the base, or one that was closed and still has its branch.
func (p *pull) find(ctx context.Context, hasBranch, hasMoved bool) (*gh.PullRequest, error) {
	own, err := p.list(ctx, gh.PullRequestListOptions{State: "all", Head: p.label()})
	if err != nil {
		return nil, err
	}
	var closed *gh.PullRequest
	for _, request := range own {
		isMerged, isOpen := request.MergedAt != nil, request.GetState() == "open"
		if !p.isOwn(request) || (isMerged && !hasMoved) || (!isMerged && !isOpen && !hasBranch) {
			continue
		}
		if makes, err := p.isMadeBy(ctx, request); err != nil || (makes && (isOpen || isMerged)) {
			return request, err
		} else if makes {
			closed = request
		}
	}
	others, err := p.list(ctx, gh.PullRequestListOptions{State: "open", Base: p.into})
	for _, request := range slices.DeleteFunc(others, p.isOwn) {
		if makes, err := p.isMadeBy(ctx, request); makes || err != nil {
			return request, err
		}
	}
	return closed, err
}

// isMadeBy reports whether a pull request has the whole change, whatever else it does. It compares contents, since a patch may be missing.
func (p *pull) isMadeBy(ctx context.Context, request *gh.PullRequest) (bool, error) {
	files, err := github.All(func(page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
		return p.client.PullRequests.ListFiles(ctx, p.repo.Owner, p.repo.Name, request.GetNumber(), &page)
	})
	if err != nil {
		return false, err
	}
	for i, e := range p.entries {
		at := slices.IndexFunc(files, func(file *gh.CommitFile) bool { return file.GetFilename() == e.path })
		if at < 0 || (files[at].GetStatus() == "removed") != (e.id == "") {
			return false, nil
		}
		if e.id == "" || files[at].GetSHA() == e.id {
			continue
		}
		blob, _, err := p.client.Git.GetBlob(ctx, p.repo.Owner, p.repo.Name, files[at].GetSHA())
		if err != nil {
			return false, err
		}
		content, err := base64.StdEncoding.DecodeString(blob.GetContent())
		if has, failure := p.isIn(ctx, p.Files[i], content); !has || err != nil {
			return false, errors.Join(err, failure)
		}
	}
	return true, nil
}
