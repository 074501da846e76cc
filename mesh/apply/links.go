package apply

import (
	"context"
	"fmt"
	"strings"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/mesh/github"
)

const (
	linksStart = "<!-- meshcheck:links -->\n"
	linksEnd   = "<!-- /meshcheck:links -->"
)

// series is the pull requests of one plan, in merge order.
type series struct {
	pulls   []*pull
	mayName func(*Change, string) bool
}

// linksOf lists the others that exist, and that the readers of from may know of.
func (s *series) linksOf(from *pull) (links string) {
	relation := "Depends-On"
	for _, to := range s.pulls {
		if to == from {
			relation = "Followed-By"
			continue
		}
		// Both the config and GitHub have a say in who is public.
		isHidden := (to.IsPrivate && !from.IsPrivate) || (!to.isPublic && from.isPublic)
		link := fmt.Sprintf("%s: %s#%d\n", relation, to.repo, to.request.GetNumber())
		if to.request != nil && !isHidden && s.mayName(from.Change, link) {
			links += link
		}
	}
	return links
}

// withLinks adds to the links in a description, and keeps all that it has.
func withLinks(body, links string) string {
	var added string
	plain := strings.ReplaceAll(body, "\r\n", "\n") // as it is after an edit in a browser
	for link := range strings.Lines(links) {
		if !strings.Contains(plain+"\n", link) {
			added += link
		}
	}
	switch {
	case added == "":
		return body
	case strings.Contains(body, linksEnd):
		return strings.Replace(body, linksEnd, added+linksEnd, 1)
	}
	return strings.TrimRight(body, "\n") + "\n\n" + linksStart + added + linksEnd
}

// link gives the plan's own open pull requests the links that they lack.
func (s *series) link(ctx context.Context, ask Ask) {
	for _, p := range s.pulls {
		if p.request.GetState() != "open" || !p.isOwn(p.request) {
			continue
		}
		links := s.linksOf(p)
		if withLinks(p.request.GetBody(), links) == p.request.GetBody() {
			continue
		}
		if ask != nil && p.Result.Status == AlreadyThere && !ask(p.Change, "Link "+p.Result.URL+" to the plan's other pull requests?") {
			continue
		}
		// It is read again, so that an edit of the last minutes is kept.
		request, _, err := p.client.PullRequests.Get(ctx, p.repo.Owner, p.repo.Name, p.request.GetNumber())
		if err == nil {
			_, _, err = p.client.PullRequests.Edit(github.Repeatable(ctx), p.repo.Owner, p.repo.Name, request.GetNumber(), &gh.PullRequest{Body: new(withLinks(request.GetBody(), links))})
		}
		if err != nil {
			p.Result.Stop(p.failed("link the pull request", err))
			return
		}
	}
}
