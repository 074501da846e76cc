package githubtest_test

import (
	"strings"
	"testing"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/github/githubtest"
	"github.com/meshcheck/meshcheck/mesh/source"
)

func TestRules(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	refused := func(what string, status int, err error) {
		t.Helper()
		if github.Status(err) != status {
			t.Errorf("%s: %v, want %d", what, err, status)
		}
	}
	server := githubtest.Start(t.TempDir())
	defer server.Close()
	as := func(token string) *github.Client {
		client, err := github.New(github.Settings{API: server.URL, Token: token})
		check(err)
		return client
	}
	client, local := as(githubtest.Token), source.Git{Dir: t.TempDir()}
	_, err := local.Run(ctx, "init", "--quiet", "--initial-branch=main")
	check(err)
	_, err = server.AddRepo(ctx, "acme/empty", local.Dir)
	check(err)
	_, _, err = client.Git.GetRef(ctx, "acme", "empty", "heads/main")
	refused("an empty repo", 409, err)

	_, err = local.Fed("commit refs/heads/main\ncommitter t <t@example.com> 0 +0000\ndata 0\nM 644 inline kept\ndata 0\nM 644 inline gone\ndata 0\n").Run(ctx, "fast-import")
	check(err)
	repo, err := server.AddRepo(ctx, "acme/sdk", local.Dir)
	check(err)
	base, _, err := client.Git.GetCommit(ctx, "acme", "sdk", "main")
	check(err)
	entry := func(path string, content *string) *gh.TreeEntry {
		return &gh.TreeEntry{Path: &path, Mode: new("100644"), Content: content}
	}
	var tree *gh.Tree
	for baseTree, want := range map[string]string{"": "new\n", *base.Tree.SHA: "kept\nnew\n"} {
		tree, _, err = client.Git.CreateTree(ctx, "acme", "sdk", baseTree, []*gh.TreeEntry{entry("new", new("text")), entry("gone", nil)})
		check(err)
		if got, _ := repo.Git.Run(ctx, "ls-tree", "--name-only", tree.GetSHA()); got != want {
			t.Errorf("on the tree %q: %q, want %q", baseTree, got, want)
		}
	}
	_, _, err = as(githubtest.NoWorkflowToken).Git.CreateTree(ctx, "acme", "sdk", "", []*gh.TreeEntry{entry(".github/workflows/ci.yml", new(""))})
	refused("a workflow", 403, err)
	_, _, err = client.Git.CreateCommit(ctx, "acme", "sdk", &gh.Commit{Message: new("m"), Tree: tree, Parents: []*gh.Commit{{SHA: new(strings.Repeat("1", 40))}}}, nil)
	refused("an unknown parent", 422, err)
	commit, _, err := client.Git.CreateCommit(ctx, "acme", "sdk", &gh.Commit{Message: new("m"), Tree: tree, Parents: []*gh.Commit{base}}, nil)
	check(err)

	ref := &gh.Reference{Ref: new("refs/heads/topic"), Object: &gh.GitObject{SHA: commit.SHA}}
	_, _, err = as(githubtest.ReadToken).Git.CreateRef(ctx, "acme", "sdk", ref)
	refused("a token that only reads", 403, err)
	_, _, err = client.Git.CreateRef(ctx, "acme", "sdk", ref)
	check(err)
	_, _, err = client.Git.CreateRef(ctx, "acme", "sdk", ref)
	refused("a second ref", 422, err)
	_, _, err = client.Git.UpdateRef(ctx, "acme", "sdk", &gh.Reference{Ref: ref.Ref, Object: &gh.GitObject{SHA: base.SHA}}, false)
	refused("a step back", 422, err)

	pull := gh.NewPullRequest{Title: new("t"), Head: new("topic"), Base: new("main"), Body: new(strings.Repeat("x", 65_537))}
	_, _, err = client.PullRequests.Create(ctx, "acme", "sdk", &pull)
	refused("a long body", 422, err)
	pull.Body = nil
	opened, _, err := client.PullRequests.Create(ctx, "acme", "sdk", &pull)
	check(err)
	_, _, err = client.PullRequests.Create(ctx, "acme", "sdk", &pull)
	refused("a second pull request", 422, err)

	opened.State = new("closed")
	for range 130 {
		repo.Pulls = append(repo.Pulls, opened)
	}
	first, _, err := client.PullRequests.List(ctx, "acme", "sdk", &gh.PullRequestListOptions{State: "closed"})
	check(err)
	all, err := github.All(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return client.PullRequests.List(ctx, "acme", "sdk", &gh.PullRequestListOptions{State: "closed", ListOptions: page})
	})
	if err != nil || len(first) != 30 || len(all) != 130 {
		t.Errorf("%d on the first page and %d in all: %v", len(first), len(all), err)
	}

	repo.Private = true
	_, _, err = as(githubtest.PublicToken).Repositories.Get(ctx, "acme", "sdk")
	refused("a private repo", 404, err)
}
