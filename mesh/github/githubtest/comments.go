package githubtest

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	gh "github.com/google/go-github/v62/github"
)

// Whom the tokens write as: NoWorkflowToken is a person's, AppToken an app's, and the others are a job's.
const (
	UserLogin = "maintainer"
	AppLogin  = "gatekeeper[bot]"
	BotLogin  = "github-actions[bot]"
)

func loginOf(token string) string {
	return cmp.Or(map[string]string{NoWorkflowToken: UserLogin, AppToken: AppLogin}[token], BotLogin)
}

// Comment is one on a pull request.
type Comment struct {
	gh.IssueComment
	Number int `json:"-"`
}

// AddComment comments on a pull request.
func (r *Repo) AddComment(number int, login, body string) *Comment {
	comment := &Comment{gh.IssueComment{ID: new(int64(len(r.Comments) + 1)), Body: &body, User: &gh.User{Login: &login}}, number}
	r.Comments = append(r.Comments, comment)
	return comment
}

func (s *Server) handleComments() {
	s.mux.HandleFunc("GET "+prefix+"/user", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+NoWorkflowToken {
			reply(w, r, gh.User{Login: new(UserLogin)}, nil)
		} else {
			reply(w, r, nil, errNoPermission)
		}
	})
	s.mux.HandleFunc("POST /api/graphql", func(w http.ResponseWriter, r *http.Request) {
		viewer := gh.User{Login: new(loginOf(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")))}
		reply(w, r, map[string]any{"data": map[string]any{"viewer": viewer}}, nil)
	})
	s.Handle("GET", "/issues/{number}/comments", func(c *Call) (any, error) {
		var comments []*Comment
		for _, comment := range c.Repo.Comments {
			if strconv.Itoa(comment.Number) == c.PathValue("number") {
				comments = append(comments, comment)
			}
		}
		return Page(c, comments), nil
	})
	s.Handle("POST", "/issues/{number}/comments", func(c *Call) (any, error) {
		number, _ := strconv.Atoi(c.PathValue("number"))
		if number < 1 || number > len(c.Repo.Pulls) {
			return nil, errNotFound
		}
		body, err := c.commentBody()
		if err != nil {
			return nil, err
		}
		return c.Repo.AddComment(number, loginOf(c.Token), body), nil
	})
	// As on GitHub, who may write to the repo may edit anyone's comment.
	s.Handle("PATCH", "/issues/comments/{id}", func(c *Call) (any, error) {
		id, _ := strconv.Atoi(c.PathValue("id"))
		if id < 1 || id > len(c.Repo.Comments) {
			return nil, errNotFound
		}
		body, err := c.commentBody()
		if err == nil {
			c.Repo.Comments[id-1].Body = &body
		}
		return c.Repo.Comments[id-1], err
	})
}

func (c *Call) commentBody() (string, error) {
	var in gh.IssueComment
	err := c.Decode(&in)
	if count := utf8.RuneCountInString(in.GetBody()); err == nil && (count == 0 || count > maxBody) {
		err = fmt.Errorf("Validation Failed: body is missing or too long (maximum is %d characters)", maxBody)
	}
	return in.GetBody(), err
}
