package apply_test

import (
	"maps"
	"strings"
	"testing"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/apply"
	"github.com/meshcheck/meshcheck/mesh/github/githubtest"
)

func TestOpenKeepsBytesAndModes(t *testing.T) {
	f, dir := newForge(t), everyKindCheckout(t)
	f.add("sdk", dir, everyKind...)
	f.changes[0].Body = strings.Repeat("é", 70_000)
	before := snapshot(dir)
	f.want("opened", 6)
	checkEveryKind(t, f.repos[0].Git.Dir)
	f.want("already-there", 0)
	if !maps.Equal(before, snapshot(dir)) {
		t.Error("the checkout was written to")
	}
}

func TestFaultsAtEveryStep(t *testing.T) {
	f := newForge(t, "sdk", "docs")
	f.open()
	steps := f.Requests()
	checkAndReset := func(what any) {
		t.Helper()
		for i, repo := range f.repos {
			link := []string{"Followed-By: acme/docs#1\n", "Depends-On: acme/sdk#1\n"}[i]
			if len(repo.Pulls) != 1 || !repo.Pulls[0].GetDraft() || strings.Count(repo.Pulls[0].GetBody(), link) != 1 || git(repo.Git.Dir, "rev-list", "--count", "--branches") != "2" {
				t.Fatalf("after %v, %s has %v", what, repo.Slug, repo.Pulls)
			}
			repo.Pulls = nil
			git(repo.Git.Dir, "branch", "-D", branch)
		}
	}
	checkAndReset("no fault")
	for _, failure := range githubtest.Failures[1:] { // a plain 403 does not pass
		var faults []githubtest.Fault
		for _, step := range steps {
			faults = append(faults, githubtest.Fault{Failure: failure, Match: step.String(), Times: 1})
		}
		f.Fail(faults...)
		f.want("opened, opened", -1)
		checkAndReset(failure)
	}
	// An outage that starts at a step, and lasts until the next run.
	for i, step := range steps {
		failures := []githubtest.Failure{githubtest.Failures[i%len(githubtest.Failures)]}
		if step.Method != "GET" {
			failures = append(failures, githubtest.LostReply)
		}
		for _, failure := range failures {
			f.Fail(githubtest.Fault{Failure: failure, Skip: i})
			f.want("failed cannot", -1)
			if len(f.repos[1].Pulls) > len(f.repos[0].Pulls) {
				t.Fatalf("%s at %s broke the merge order", failure, step)
			}
			f.Fail()
			f.open()
			checkAndReset(step.String() + " " + string(failure))
		}
	}
}

func TestOpenRefusesBeforeAnyWrite(t *testing.T) {
	for want, plant := range map[string]func(*forge){
		"is public on GitHub":    func(f *forge) { f.changes[0].IsPrivate = true },
		"is archived":            func(f *forge) { f.repos[0].Archived = true },
		"main of acme/sdk is at": func(f *forge) { f.push("main", "main", "other\n") },
		"the repo is at":         func(f *forge) { commit(f.changes[0].Dir) },
		"never overwritten":      func(f *forge) { f.push("main", branch, "other\n") },
		"names no repo":          func(f *forge) { git(f.changes[0].Dir, "remote", "remove", "origin") },
		"would publish it": func(f *forge) {
			dir := f.changes[0].Dir
			commit(dir)
			f.changes[0] = must(stage(dir, proposal(dir, addRegion)))
		},
		"is not on main": func(f *forge) { // pushed, but as another's work in progress
			dir := f.changes[0].Dir
			commit(dir)
			git(dir, "push", "--quiet", "origin", "main:wip")
			f.changes[0] = must(stage(dir, proposal(dir, addRegion)))
		},
		"has moved": func(f *forge) {
			f.ask = func(*apply.Change, string) bool {
				f.push("main", "main", "while the user reads\n")
				return true
			}
		},
	} {
		f := newForge(t, "sdk", "docs")
		plant(f)
		f.changes[0], f.changes[1] = f.changes[1], f.changes[0] // the sound one goes first
		f.want(want, 0)
	}
}

func TestOpenIntoTheBranchThatIsFollowed(t *testing.T) {
	f := newForge(t, "sdk")
	dir := f.changes[0].Dir
	commit(dir)
	git(dir, "push", "--quiet", "--set-upstream", "origin", "main:develop")
	f.changes[0] = must(stage(dir, proposal(dir, addRegion)))
	if f.want("opened", 4); f.repos[0].Pulls[0].Base.GetRef() != "develop" {
		t.Errorf("%v", f.repos[0].Pulls[0].Base)
	}
}

func TestOpenFindsAnotherPullRequest(t *testing.T) {
	after := string(addRegion.After)
	for text, want := range map[string]string{
		after:                 "already-there",
		after + "And more.\n": "already-there",
		readme + "- region\n": "opened",
		strings.Replace(after, "region", "zone", 1): "opened",
	} {
		f := newForge(t, "sdk")
		f.push("main", "by-hand", text)
		theirs := must(f.repos[0].Open(t.Context(), f.repos[0], gh.NewPullRequest{Title: new("By hand"), Head: new("by-hand"), Base: new("main")}))
		if f.want(want, map[string]int{"opened": 4}[want]); theirs.Body != nil {
			t.Errorf("it was edited: %s", *theirs.Body)
		}
	}
}

func TestOpenAgain(t *testing.T) {
	f := newForge(t, "sdk", "docs")
	f.Fail(githubtest.Fault{Failure: githubtest.Forbidden, Match: "POST /repos/acme/docs/pulls"})
	f.want("opened, failed", -1)
	f.Fail()
	sdk := f.repos[0].Pulls[0]
	sdk.Body = new("Rewritten by a reviewer.")
	f.push(branch, branch, string(addRegion.After)+"A reviewer's line.\n")
	tip := git(f.repos[0].Git.Dir, "rev-parse", branch)
	f.want("already-there, opened", 2)
	if !strings.HasPrefix(sdk.GetBody(), "Rewritten by a reviewer.\n") || git(f.repos[0].Git.Dir, "rev-parse", branch) != tip {
		t.Errorf("the reviewer's work is lost: %s", sdk.GetBody())
	}
	must(0, f.repos[0].Merge(t.Context(), 1))
	f.want("already-there, already-there", 0)
	f.repos[1].Pulls[0].State = new("closed")
	f.want("was closed", 0)
	git(f.repos[1].Git.Dir, "branch", "-D", branch)
	f.want("already-there, opened", 4)
}

func TestLinksKeepToTheAudience(t *testing.T) {
	f := newForge(t, "core", "unlisted", "sdk", "declined", "docs")
	f.changes[0].IsPrivate, f.repos[0].Private, f.repos[1].Private = true, true, true
	f.ask = func(c *apply.Change, _ string) bool { return c != f.changes[3] }
	f.want("opened, opened, opened, declined, opened", -1)
	for i, want := range map[int]string{
		0: "Followed-By: acme/unlisted#1\nFollowed-By: acme/sdk#1\nFollowed-By: acme/docs#1\n",
		1: "Followed-By: acme/sdk#1\nFollowed-By: acme/docs#1\n",
		2: "Followed-By: acme/docs#1\n",
		4: "Depends-On: acme/sdk#1\n",
	} {
		if got := f.repos[i].Pulls[0].GetBody(); got != "It is new.\n\n<!-- meshcheck:links -->\n"+want+"<!-- /meshcheck:links -->" {
			t.Errorf("%s says:\n%s", f.repos[i].Slug, got)
		}
	}
}
