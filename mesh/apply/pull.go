package apply

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/github"
)

// Open makes a draft pull request of each change, in order, and links them.
// mayName reports whether the guard lets a change's pull request hold a text.
func Open(ctx context.Context, client *github.Client, changes []*Change, ask Ask, mayName func(*Change, string) bool) {
	all := &series{mayName: mayName}
	for _, c := range changes {
		all.pulls = append(all.pulls, &pull{Change: c, client: client, series: all})
	}
	if run(ctx, all.pulls, ask) {
		all.link(ctx, ask)
	}
}

// pull takes a change to GitHub. It sends blobs, a tree and one commit, and never pushes, so no local commit can go along.
type pull struct {
	*Change
	client *github.Client
	series *series

	repo     github.Repo
	isPublic bool   // on GitHub
	into     string // the branch that it is to be merged into
	commit   string // the change's commit, once its branch is on GitHub
	request  *gh.PullRequest
}

func (p *pull) question() string {
	visibility := map[bool]string{true: "public", false: "private"}[p.isPublic]
	return fmt.Sprintf("Open a draft pull request in %s (%s), from %s into %s?", p.repo, visibility, p.Branch, p.into)
}

func (p *pull) write(ctx context.Context) error {
	if p.commit == "" {
		if err := p.createBranch(ctx); err != nil {
			return err
		}
	}
	p.Result.Branch, p.Result.Commit = p.Branch, p.commit
	request, err := github.Once(ctx, p.client, func() (*gh.PullRequest, error) {
		request, _, err := p.client.PullRequests.Create(ctx, p.repo.Owner, p.repo.Name, &gh.NewPullRequest{
			Title: &p.Title, Body: new(withLinks(github.Fit(p.Body), p.series.linksOf(p))), Head: &p.Branch, Base: &p.into, Draft: new(true),
		})
		return request, err
	}, func() (*gh.PullRequest, error) {
		requests, err := p.list(ctx, gh.PullRequestListOptions{Head: p.label(), Base: p.into})
		if len(requests) == 0 {
			return nil, err
		}
		return requests[0], nil
	})
	if err != nil {
		return p.failed("open the pull request", err)
	}
	p.request, p.Result.Status, p.Result.URL = request, Opened, request.GetHTMLURL()
	return nil
}

func (p *pull) label() string { return p.repo.Owner + ":" + p.Branch }

func (p *pull) failed(step string, err error) error {
	return fmt.Errorf("cannot %s in %s: %w", step, p.repo, github.Explain(err))
}

func (p *pull) createBranch(ctx context.Context) error {
	tree, err := p.createTree(github.Repeatable(ctx))
	if err != nil {
		return p.failed("store the files", err)
	}
	// With no author, GitHub signs the commit of an App.
	commit, _, err := p.client.Git.CreateCommit(github.Repeatable(ctx), p.repo.Owner, p.repo.Name, &gh.Commit{Message: &p.Message, Tree: tree, Parents: []*gh.Commit{{SHA: &p.Base}}}, nil)
	if err != nil {
		return p.failed("make the commit", err)
	}
	ref, err := github.Once(ctx, p.client, func() (*gh.Reference, error) {
		ref, _, err := p.client.Git.CreateRef(ctx, p.repo.Owner, p.repo.Name, &gh.Reference{Ref: new(p.ref()), Object: &gh.GitObject{SHA: commit.SHA}})
		return ref, err
	}, func() (*gh.Reference, error) { return p.branch(ctx, p.Branch) })
	if err != nil {
		return p.failed("create the branch", err)
	}
	if ref.GetObject().GetSHA() != commit.GetSHA() {
		return p.adopt(ctx, ref)
	}
	p.commit = commit.GetSHA()
	return nil
}

func (p *pull) createTree(ctx context.Context) (*gh.Tree, error) {
	var entries []*gh.TreeEntry
	for i, file := range p.Files {
		entry := &gh.TreeEntry{Path: &p.entries[i].path, Mode: &p.entries[i].mode, Type: new("blob")}
		switch {
		case file.After == nil: // an entry with no content deletes
		case utf8.Valid(file.After) && !bytes.Contains(file.After, []byte{0}):
			entry.Content = new(string(file.After))
		default:
			blob, _, err := p.client.Git.CreateBlob(ctx, p.repo.Owner, p.repo.Name, &gh.Blob{Encoding: new("base64"), Content: new(base64.StdEncoding.EncodeToString(file.After))})
			if err != nil {
				return nil, err
			}
			entry.SHA = new(blob.GetSHA())
		}
		entries = append(entries, entry)
	}
	base, err := p.git.Line(ctx, "rev-parse", p.Base+"^{tree}")
	if err != nil {
		return nil, err
	}
	tree, _, err := p.client.Git.CreateTree(ctx, p.repo.Owner, p.repo.Name, base, entries)
	if err == nil && tree.GetSHA() != p.tree {
		err = errors.New("GitHub made another tree than the one that was approved")
	}
	return tree, err
}
