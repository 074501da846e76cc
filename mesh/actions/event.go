// Package actions speaks GitHub Actions' side of a job: its event, its workflow commands, its summary and its outputs.
package actions

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

// The events that carry a change.
const (
	PullRequest       = "pull_request"
	PullRequestTarget = "pull_request_target"
	MergeGroup        = "merge_group"
	Push              = "push"
)

// ErrNoEvent means that this is no job of GitHub Actions.
var ErrNoEvent = errors.New("the gate runs in GitHub Actions, which sets GITHUB_EVENT_NAME and GITHUB_EVENT_PATH; " +
	"here, run meshcheck --base REF and meshcheck leaks --base REF")

// Event is the change that a job was started for.
type Event struct {
	Name          string
	Repo          string // owner/name
	DefaultBranch string
	// IsPublic and IsPrivate are both false if the payload does not say.
	IsPublic, IsPrivate bool
	// Base and Head are commits. Base is "" for a new branch, and Head for a deleted one.
	Base, Head string
	// Target is the branch that the change goes to, and Branch the name that it was pushed under.
	Target, Branch string

	// The rest is of a pull request.
	Number               int
	Title, Body          string
	IsFork, IsDependabot bool
}

// payload holds the parts of all four events. go-github's own event types differ in how they give the repo.
type payload struct {
	Repository struct {
		FullName      string `json:"full_name"`
		DefaultBranch string `json:"default_branch"`
		Private       *bool
		Visibility    string
	} `json:"repository"`
	Pull               *gh.PullRequest `json:"pull_request"`
	MergeGroup         *gh.MergeGroup  `json:"merge_group"`
	Number             int
	Ref, Before, After string
}

// ReadEvent reads the job's event.
func ReadEvent() (*Event, error) {
	name, file := os.Getenv("GITHUB_EVENT_NAME"), os.Getenv("GITHUB_EVENT_PATH")
	if name == "" || file == "" {
		return nil, ErrNoEvent
	}
	var p payload
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return nil, fmt.Errorf("the event in GITHUB_EVENT_PATH cannot be read: %w", err)
	}
	e := &Event{Name: name, Repo: cmp.Or(os.Getenv("GITHUB_REPOSITORY"), p.Repository.FullName), DefaultBranch: p.Repository.DefaultBranch}
	if private := cmp.Or(p.Repository.Private, cmp.Or(p.Pull.GetBase().GetRepo(), &gh.Repository{}).Private); private != nil {
		e.IsPublic, e.IsPrivate = !*private, *private
	} else if p.Repository.Visibility != "" {
		e.IsPublic, e.IsPrivate = p.Repository.Visibility == "public", p.Repository.Visibility != "public"
	}
	switch name {
	case PullRequest, PullRequestTarget:
		e.readPull(p.Pull)
		e.Number = cmp.Or(e.Number, p.Number)
		// To take it for a fork would defer the private repos, and so pass what they would fail.
		if head := p.Pull.GetHead().GetRepo(); name == PullRequest && head.GetFullName() == "" {
			e.IsFork = head.GetFork() || isForkDeleted(text)
		}
	case MergeGroup:
		e.Base, e.Head, e.Target = p.MergeGroup.GetBaseSHA(), p.MergeGroup.GetHeadSHA(), strings.TrimPrefix(p.MergeGroup.GetBaseRef(), "refs/heads/")
	case Push:
		e.Base, e.Head, p.Ref = p.Before, cmp.Or(p.After, os.Getenv("GITHUB_SHA")), cmp.Or(p.Ref, os.Getenv("GITHUB_REF"))
		e.Target, e.Branch = strings.TrimPrefix(p.Ref, "refs/heads/"), strings.TrimPrefix(strings.TrimPrefix(p.Ref, "refs/heads/"), "refs/tags/")
	default:
		return nil, fmt.Errorf("the event %q carries no change that can be trusted; run the gate on pull_request, merge_group and push", name)
	}
	for _, commit := range []*string{&e.Base, &e.Head} {
		isZero := strings.Trim(*commit, "0") == ""
		if !IsCommit(*commit) || (isZero && name != Push) {
			return nil, fmt.Errorf("the payload in GITHUB_EVENT_PATH lacks the commits of a %s event", name)
		} else if isZero {
			*commit = ""
		}
	}
	return e, nil
}

func (e *Event) readPull(pull *gh.PullRequest) {
	e.Repo = cmp.Or(e.Repo, pull.GetBase().GetRepo().GetFullName())
	e.Number, e.Title, e.Body = pull.GetNumber(), pull.GetTitle(), pull.GetBody()
	e.Base, e.Target, e.Head, e.Branch = pull.GetBase().GetSHA(), pull.GetBase().GetRef(), pull.GetHead().GetSHA(), pull.GetHead().GetRef()
	e.IsFork, e.IsDependabot = IsFork(pull, e.Repo), pull.GetUser().GetLogin() == "dependabot[bot]"
}

// isForkDeleted tells a head whose repo is null from one that leaves its repo out.
func isForkDeleted(event []byte) bool {
	var p struct {
		Pull struct {
			Head struct{ Repo json.RawMessage }
		} `json:"pull_request"`
	}
	return json.Unmarshal(event, &p) != nil || string(p.Pull.Head.Repo) == "null"
}

// IsFork reports whether a pull request to a repo comes from another. The repo of a fork that was deleted is null.
func IsFork(pull *gh.PullRequest, repo string) bool {
	return !strings.EqualFold(pull.GetHead().GetRepo().GetFullName(), repo)
}

// IsCommit reports whether text is a commit's whole id, and so safe as an argument of git.
func IsCommit(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

// IsPull reports whether the change is a pull request.
func (e *Event) IsPull() bool { return e.Name == PullRequest || e.Name == PullRequestTarget }
