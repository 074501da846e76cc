package github

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

// actionsLogin is whom a job's own token writes as.
const actionsLogin = "github-actions[bot]"

// Comment is the one comment that a tool keeps on a pull request.
type Comment struct {
	Repo   Repo
	Number int
	// Marker starts the comment. It is ours only if the token's account wrote it, too.
	Marker, Text string
	// OnlyUpdate leaves a pull request that has no such comment without one.
	OnlyUpdate bool
}

// Keep writes a comment in the place of the earlier one.
func (c *Client) Keep(ctx context.Context, comment Comment) error {
	owner, name := comment.Repo.Owner, comment.Repo.Name
	body := &gh.IssueComment{Body: new(Fit(comment.Marker + "\n" + comment.Text))}
	find := func() (*gh.IssueComment, error) { return c.findComment(ctx, comment) }
	earlier, err := find()
	switch {
	case err != nil || earlier.GetBody() == body.GetBody():
		return err
	case earlier != nil:
		// One that was deleted meanwhile is written anew.
		if _, _, err = c.Issues.EditComment(Repeatable(ctx), owner, name, earlier.GetID(), body); Status(err) != http.StatusNotFound {
			return err
		}
	}
	if comment.OnlyUpdate {
		return nil
	}
	_, err = Once(ctx, c, func() (*gh.IssueComment, error) {
		made, _, err := c.Issues.CreateComment(ctx, owner, name, comment.Number, body)
		return made, err
	}, find)
	return err
}

func (c *Client) findComment(ctx context.Context, comment Comment) (*gh.IssueComment, error) {
	all, err := All(func(page gh.ListOptions) ([]*gh.IssueComment, *gh.Response, error) {
		return c.Issues.ListComments(ctx, comment.Repo.Owner, comment.Repo.Name, comment.Number, &gh.IssueListCommentsOptions{ListOptions: page})
	})
	all = slices.DeleteFunc(all, func(other *gh.IssueComment) bool { return !strings.HasPrefix(other.GetBody(), comment.Marker) })
	if len(all) == 0 {
		return nil, err
	}
	login := actionsLogin
	// An app's token, as a job's is, has no user to ask about.
	if user, _, err := c.Users.Get(ctx, ""); err == nil {
		login = user.GetLogin()
	} else if Status(err) == 0 || Status(err) >= http.StatusInternalServerError {
		return nil, err
	} else if slices.ContainsFunc(all, isByOtherApp) {
		login = cmp.Or(c.appLogin(ctx), login)
	}
	if at := slices.IndexFunc(all, func(other *gh.IssueComment) bool { return cmp.Or(other.GetUser().GetLogin(), login) == login }); at >= 0 {
		return all[at], nil
	}
	return nil, nil
}

func isByOtherApp(comment *gh.IssueComment) bool {
	login := comment.GetUser().GetLogin()
	return login != actionsLogin && strings.HasSuffix(login, "[bot]")
}

// appLogin returns whom an app's token writes as, or "". Only GraphQL tells, which lies beside /api/v3 or at the root.
func (c *Client) appLogin(ctx context.Context) string {
	var reply struct {
		Data struct{ Viewer struct{ Login string } }
	}
	request, err := c.NewRequest(http.MethodPost, "../graphql", map[string]string{"query": "query { viewer { login } }"})
	if err == nil {
		_, err = c.Do(Repeatable(ctx), request, &reply)
	}
	if err != nil || reply.Data.Viewer.Login == "" {
		return ""
	}
	return strings.TrimSuffix(reply.Data.Viewer.Login, "[bot]") + "[bot]"
}
