package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	gh "github.com/google/go-github/v62/github"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/mesh/github/githubtest"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// githubServers holds each script's server.
var githubServers sync.Map

// githubScript is the script command `github`; docs/testing.md lists its words.
func githubScript(ts *testscript.TestScript, args []string) {
	ctx, server := context.Background(), githubOf(ts)
	number := func(i int) (n int) {
		if i < len(args) {
			var err error
			n, err = strconv.Atoi(args[i])
			ts.Check(err)
		}
		return n
	}
	switch word := args[0]; word {
	case "repo": // OWNER/NAME DIR [private] [archived] [no-drafts]
		repo, err := server.AddRepo(ctx, args[1], ts.MkAbs(args[2]))
		ts.Check(err)
		repo.Private, repo.Archived, repo.NoDrafts = slices.Contains(args, "private"), slices.Contains(args, "archived"), slices.Contains(args, "no-drafts")
		for _, step := range [][]string{{"remote", "add", "origin", "file://" + repo.Git.Dir}, {"fetch", "--quiet", "origin"}} {
			_, err = source.Git{Dir: ts.MkAbs(args[2]), Env: repo.Git.Env}.Run(ctx, step...)
			ts.Check(err)
		}
	case "fail": // [FAILURE MATCH [TIMES [SKIP]]]
		if server.Fail(); len(args) > 1 {
			if !slices.Contains(githubtest.Failures, githubtest.Failure(args[1])) {
				ts.Fatalf("the failures are %v", githubtest.Failures)
			}
			server.Fail(githubtest.Fault{Failure: githubtest.Failure(args[1]), Match: args[2], Times: number(3), Skip: number(4)})
		}
	case "requests", "writes":
		for _, request := range server.Requests() {
			if word == "requests" {
				fmt.Fprintln(ts.Stdout(), request, strings.TrimSpace(request.Body))
			} else if request.Method != "GET" {
				fmt.Fprintln(ts.Stdout(), request)
			}
		}
		fmt.Fprint(ts.Stdout()) // so that no earlier output is taken for this one
	case "open": // OWNER/NAME BRANCH [FORK]
		repo, from := server.Repo(args[1]), server.Repo(args[1])
		if len(args) > 3 {
			from = server.Repo(args[3])
		}
		_, err := repo.Open(ctx, from, gh.NewPullRequest{Title: new("By hand"), Head: &args[2], Base: new("main")})
		ts.Check(err)
	case "merge": // OWNER/NAME NUMBER
		ts.Check(server.Repo(args[1]).Merge(ctx, number(2)))
	case "close": // OWNER/NAME NUMBER
		server.Repo(args[1]).Pulls[number(2)-1].State = new("closed")
	case "pulls": // OWNER/NAME...
		for _, slug := range args[1:] {
			for _, pull := range server.Repo(slug).Pulls {
				fmt.Fprintf(ts.Stdout(), "%s#%d %s draft=%t %s into %s: %s\n%s\n", slug, *pull.Number, *pull.State, *pull.Draft, *pull.Head.Ref, *pull.Base.Ref, *pull.Title, pull.GetBody())
			}
		}
		fmt.Fprint(ts.Stdout())
	default:
		gateScript(ts, server, args)
	}
}

// githubOf starts the script's server when it is first needed.
func githubOf(ts *testscript.TestScript) *githubtest.Server {
	if server, started := githubServers.Load(ts); started {
		return server.(*githubtest.Server)
	}
	server := githubtest.Start(filepath.Join(ts.Getenv("WORK"), "github"))
	githubServers.Store(ts, server)
	ts.Defer(func() {
		githubServers.Delete(ts)
		server.Close()
	})
	ts.Setenv("GITHUB_API_URL", server.URL)
	ts.Setenv("GITHUB_TOKEN", githubtest.Token)
	return server
}
