package githubtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"
)

const (
	maxTitle     = 256
	maxBody      = 65_536
	maxPullFiles = 3000
)

func (s *Server) handlePulls() {
	s.Handle("GET", "/pulls", listPulls)
	s.Handle("POST", "/pulls", func(c *Call) (any, error) {
		var in gh.NewPullRequest
		if err := c.Decode(&in); err != nil {
			return nil, err
		}
		return c.Repo.Open(c.Context(), c.Repo, in)
	})
	handle := func(method, path string, handler func(*Call, *gh.PullRequest) (any, error)) {
		s.Handle(method, "/pulls/{number}"+path, func(c *Call) (any, error) {
			number, _ := strconv.Atoi(c.PathValue("number"))
			if number < 1 || number > len(c.Repo.Pulls) {
				return nil, errNotFound
			}
			return handler(c, c.Repo.refresh(c.Context(), c.Repo.Pulls[number-1]))
		})
	}
	handle("GET", "", func(_ *Call, pull *gh.PullRequest) (any, error) { return pull, nil })
	handle("PATCH", "", editPull)
	handle("GET", "/files", listFiles)
}

// Open opens a pull request from a branch of from, which is the repo itself or a fork.
func (r *Repo) Open(ctx context.Context, from *Repo, in gh.NewPullRequest) (*gh.PullRequest, error) {
	owner, _, _ := strings.Cut(from.Slug, "/")
	branch, number := strings.TrimPrefix(in.GetHead(), owner+":"), len(r.Pulls)+1
	head, base := from.resolve(ctx, "refs/heads/"+branch), r.resolve(ctx, "refs/heads/"+in.GetBase())
	pull := &gh.PullRequest{
		Number: &number, State: new("open"), Title: in.Title, Body: in.Body, Draft: new(in.GetDraft()),
		HTMLURL: new(fmt.Sprintf("https://github.example.com/%s/pull/%d", r.Slug, number)),
		Head:    &gh.PullRequestBranch{Label: new(owner + ":" + branch), Ref: &branch, SHA: &head, Repo: from.describe()},
		Base:    &gh.PullRequestBranch{Ref: in.Base, SHA: &base, Repo: r.describe()},
	}
	switch {
	case head == "" || base == "":
		return nil, errors.New("Validation Failed: head or base is invalid")
	case r.holds(ctx, base, head):
		return nil, fmt.Errorf("Validation Failed: No commits between %s and %s", in.GetBase(), branch)
	case in.GetDraft() && r.NoDrafts:
		return nil, errors.New("Draft pull requests are not supported in this repository.")
	case slices.ContainsFunc(r.Pulls, func(other *gh.PullRequest) bool {
		return other.GetState() == "open" && *other.Head.Label == *pull.Head.Label && *other.Base.Ref == in.GetBase()
	}):
		return nil, fmt.Errorf("Validation Failed: A pull request already exists for %s.", *pull.Head.Label)
	}
	if err := checkTexts(pull); err != nil {
		return nil, err
	}
	if _, err := r.Git.Run(ctx, "fetch", "--quiet", "--no-auto-gc", from.Git.Dir, fmt.Sprintf("+refs/heads/%s:refs/pull/%d/head", branch, number)); err != nil {
		return nil, err
	}
	r.Pulls = append(r.Pulls, pull)
	return pull, nil
}

// Merge squashes a pull request into its base, and deletes its branch.
func (r *Repo) Merge(ctx context.Context, number int) error {
	pull := r.refresh(ctx, r.Pulls[number-1])
	base := "refs/heads/" + *pull.Base.Ref
	tree, err := r.Git.Line(ctx, "merge-tree", "--write-tree", base, *pull.Head.SHA)
	if err != nil {
		return err
	}
	id, err := r.Git.Line(ctx, "commit-tree", "-p", base, "-m", pull.GetTitle(), tree)
	if err != nil {
		return err
	}
	pull.State, pull.MergeCommitSHA, pull.MergedAt = new("closed"), &id, &gh.Timestamp{Time: time.Now()}
	updates := "update " + base + " " + id + "\n"
	if pull.Head.Repo.GetFullName() == r.Slug {
		updates += "delete refs/heads/" + *pull.Head.Ref + "\n"
	}
	_, err = r.Git.Fed(updates).Run(ctx, "update-ref", "--stdin")
	return err
}

// refresh lets an open pull request follow its branch.
func (r *Repo) refresh(ctx context.Context, pull *gh.PullRequest) *gh.PullRequest {
	if pull.GetState() == "open" && pull.Head.Repo.GetFullName() == r.Slug {
		pull.Head.SHA = new(cmp.Or(r.resolve(ctx, "refs/heads/"+*pull.Head.Ref), *pull.Head.SHA))
	}
	return pull
}

func checkTexts(pull *gh.PullRequest) error {
	switch {
	case strings.TrimSpace(pull.GetTitle()) == "" || utf8.RuneCountInString(pull.GetTitle()) > maxTitle:
		return fmt.Errorf("Validation Failed: title is missing or too long (maximum is %d characters)", maxTitle)
	case utf8.RuneCountInString(pull.GetBody()) > maxBody:
		return fmt.Errorf("Validation Failed: body is too long (maximum is %d characters)", maxBody)
	}
	return nil
}

func listPulls(c *Call) (any, error) {
	query := c.URL.Query()
	state, head, base := cmp.Or(query.Get("state"), "open"), query.Get("head"), query.Get("base")
	var pulls []*gh.PullRequest
	for _, pull := range slices.Backward(c.Repo.Pulls) {
		// A head that lacks its owner filters nothing.
		if (state == "all" || state == pull.GetState()) && (!strings.Contains(head, ":") || head == *pull.Head.Label) && (base == "" || base == *pull.Base.Ref) {
			pulls = append(pulls, pull)
		}
	}
	pulls = Page(c, pulls)
	for _, pull := range pulls {
		c.Repo.refresh(c.Context(), pull)
	}
	return pulls, nil
}

func editPull(c *Call, pull *gh.PullRequest) (any, error) {
	var in struct{ Title, Body, State *string }
	if err := c.Decode(&in); err != nil {
		return nil, err
	}
	edited := *pull
	edited.Title, edited.Body, edited.State = cmp.Or(in.Title, pull.Title), cmp.Or(in.Body, pull.Body), cmp.Or(in.State, pull.State)
	if err := checkTexts(&edited); err != nil {
		return nil, err
	}
	*pull = edited
	return pull, nil
}

// listFiles gives no patches, as GitHub does not for large and binary files.
func listFiles(c *Call, pull *gh.PullRequest) (any, error) {
	base := *pull.Base.SHA
	if pull.GetState() == "open" {
		base = "refs/heads/" + *pull.Base.Ref
	}
	records, err := c.Repo.Git.Records(c.Context(), "diff", "--raw", "-z", "--no-abbrev", "--no-renames", base+"..."+*pull.Head.SHA, "--")
	var files []*gh.CommitFile
	for record := range slices.Chunk(records, 2) {
		fields := strings.Fields(record[0]) // two modes, two ids, a letter
		file := &gh.CommitFile{Filename: &record[1], SHA: &fields[3], Status: new("modified")}
		switch fields[4] {
		case "A":
			file.Status = new("added")
		case "D":
			file.Status, file.SHA = new("removed"), &fields[2]
		}
		files = append(files, file)
	}
	return Page(c, files[:min(len(files), maxPullFiles)]), err
}
