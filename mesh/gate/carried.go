package gate

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"unicode"

	gh "github.com/google/go-github/v62/github"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// Of each sibling's open pull requests, so many of the newest are searched for a surface's name, and so many of those that hold it are checked.
const (
	maxSearched = 100
	maxChecked  = 5
)

// showCarried names, in each cell that lags, an open pull request that would bring it in step. It is a hint, so a failure is only noted.
func (r *run) showCarried(ctx context.Context, w World, into *report.Report) {
	for _, s := range r.siblings {
		if r.siblingAPI == nil || s.slug == (github.Repo{}) || r.hides(s) || s.isWithheld || !slices.Contains(into.Repos(matrix.Missing), s.Name) {
			continue
		}
		if err := r.findCarried(ctx, w, s, into); err != nil {
			r.note("the open pull requests of " + s.Name + " were not all searched: " + github.Explain(err).Error())
		}
	}
}

func (r *run) findCarried(ctx context.Context, w World, s *sibling, into *report.Report) error {
	pulls, err := r.openPulls(ctx, s.slug)
	if beside := r.besideOwn(s); github.Status(err) == http.StatusNotFound && beside != (github.Repo{}) && beside != s.slug {
		if pulls, err = r.openPulls(ctx, beside); err == nil {
			s.slug = beside
		}
	}
	pulls = slices.DeleteFunc(pulls, func(pull *gh.PullRequest) bool { return !actions.IsCommit(pull.GetHead().GetSHA()) })
	if len(pulls) == 0 {
		return err
	}
	st, tip, err := r.stageOf(ctx, w, s)
	if err != nil {
		return err
	}
	var heads []string
	for _, pull := range pulls {
		heads = append(heads, pull.GetHead().GetSHA())
	}
	_ = st.get(ctx, heads...) // if one cannot be had, each is fetched by itself
	var unread []error
	checked := 0
	for i, pull := range pulls {
		fork, err := st.mergeBase(ctx, tip, heads[i])
		if err != nil {
			if unread = append(unread, err); len(unread) == maxChecked {
				break
			}
			continue
		}
		patch, _ := st.Run(ctx, "diff-tree", "-r", "--patch", "--text", "--unified=0", fork, heads[i]) // with no merge base, it carries nothing
		patch = letters(patch)
		if !slices.ContainsFunc(into.Surfaces, func(surface report.Surface) bool { return lagging(&surface, s.Name) != nil && names(patch, &surface) }) {
			continue
		}
		if checked++; checked > maxChecked {
			break
		}
		if err := r.tryCarried(ctx, w, s, pull, into); err != nil {
			return err
		}
	}
	return cmp.Or(unread...)
}

func (r *run) openPulls(ctx context.Context, repo github.Repo) (all []*gh.PullRequest, err error) {
	options := &gh.PullRequestListOptions{State: "open", Sort: "updated", Direction: "desc", ListOptions: gh.ListOptions{PerPage: maxSearched}}
	for {
		pulls, reply, err := r.siblingAPI.PullRequests.List(ctx, repo.Owner, repo.Name, options)
		if all = append(all, pulls...); len(pulls) == 0 || reply.NextPage == 0 || len(all) >= maxSearched {
			return all, err
		}
		options.Page = reply.NextPage
	}
}

func (r *run) tryCarried(ctx context.Context, w World, s *sibling, pull *gh.PullRequest, into *report.Report) error {
	w, err := r.withPull(ctx, w, s, pull)
	if err != nil {
		return err
	}
	m, err := mesh.New(w.Config, w.Options)
	if err != nil {
		return err
	}
	defer m.Close()
	with, err := m.Changes(ctx, r.base)
	if err != nil {
		return err
	}
	for _, surface := range into.Surfaces {
		isInStep := slices.ContainsFunc(with.Surfaces, func(other report.Surface) bool {
			return other.Kind == surface.Kind && other.Name == surface.Name && other.Change == surface.Change &&
				slices.Contains(slices.Concat(other.Repos(matrix.Present), other.Repos(matrix.NotApplicable)), s.Name)
		})
		if cell := lagging(&surface, s.Name); cell != nil && isInStep {
			cell.Pull = reference{repo: s.slug, number: pull.GetNumber()}.String()
			cell.Reason += "; the open pull request " + cell.Pull + " covers it"
		}
	}
	return nil
}

// lagging returns a repo's cell if it lags, and no pull request is known to cover it.
func lagging(surface *report.Surface, repo string) *report.Cell {
	for i := range surface.Cells {
		if cell := &surface.Cells[i]; cell.Repo == repo && cell.Status == matrix.Missing && cell.Pull == "" {
			return cell
		}
	}
	return nil
}

// names reports whether the letters of a patch hold the last plain word of a surface's name, in any spelling.
func names(patch string, surface *report.Surface) bool {
	return slices.ContainsFunc([]string{surface.Name, surface.Previous}, func(name string) bool {
		words := slices.DeleteFunc(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" /.", r) }), func(word string) bool {
			return strings.ContainsAny(word, "{:*")
		})
		return len(words) > 0 && strings.Contains(patch, letters(words[len(words)-1]))
	})
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}
