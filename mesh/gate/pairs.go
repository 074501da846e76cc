package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v62/github"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// maxPairs bounds the requests that a description can cause.
const maxPairs = 20

// reference is a pull request that a description names.
type reference struct {
	repo    github.Repo
	number  int
	written string
}

func (ref reference) String() string { return ref.repo.String() + "#" + strconv.Itoa(ref.number) }

// references finds what follows "Pairs with" and "Depends-On:". Code blocks and comments, as in a template, name nothing.
func references(description string) (all []reference) {
	const one = `(?:https?://[\w.:-]+/)?([\w.-]+)/([\w.-]+)(?:#|/pull/)(\d{1,9})\b`
	list := regexp.MustCompile(`(?i)(?:\b|_)(?:pairs with|depends-on[*_]*:|depends on[*_]*:)(?:(?:[\s:,&*_<>()\[\]` + "`" + `]|and\b)*` + one + `(?:/[\w#-]*)?)+`)
	single, comment := regexp.MustCompile(one), regexp.MustCompile(`(?s)<!--.*?-->`)
	src := []byte(description)
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(src)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Type() != ast.TypeBlock || n.IsRaw() {
			return ast.WalkContinue, nil
		}
		for _, listed := range list.FindAllString(comment.ReplaceAllString(string(n.Lines().Value(src)), ""), -1) {
			for _, match := range single.FindAllStringSubmatch(listed, -1) {
				number, _ := strconv.Atoi(match[3]) // at most nine digits
				all = append(all, reference{github.Repo{Owner: match[1], Name: match[2]}, number, match[0]})
			}
		}
		return ast.WalkContinue, nil
	})
	return all
}

// pair is a pull request that the change goes with.
type pair struct {
	*gh.PullRequest
	sibling *sibling
	// title is how the audience may know it.
	title string
}

func (r *run) siblingAt(repo github.Repo) *sibling {
	if at := slices.IndexFunc(r.siblings, func(s *sibling) bool { return strings.EqualFold(s.slug.String(), repo.String()) }); at >= 0 {
		return r.siblings[at]
	}
	return nil
}

func (r *run) hides(s *sibling) bool { return r.Mesh.Public && s.Visibility != config.Public }

// findPairs looks up the pull requests that the description names.
func (r *run) findPairs(ctx context.Context) (open, merged []pair) {
	seen := map[string]bool{}
	for _, ref := range references(r.Event.Body) {
		key, s := strings.ToLower(ref.String()), r.siblingAt(ref.repo)
		if seen[key] {
			continue
		}
		if seen[key] = true; len(seen) > maxPairs {
			r.gaps = append(r.gaps, fmt.Sprintf("the description names more than %d pairs, and the rest were not looked at", maxPairs))
			break
		}
		if s == nil {
			r.say(ref.String() + " is ignored as a pair: its repo is not a sibling in the mesh")
			continue
		}
		p := pair{sibling: s, title: ref.String()}
		if r.hides(s) {
			p.title = "a pull request of " + s.Name
		}
		if r.Mesh.Gate.Deferred[s.Name] || s.isWithheld {
			r.say(p.title + " is not looked at as a pair, since this job does not read " + s.Name)
			continue
		}
		if r.siblingAPI == nil {
			r.notePairGap(p, errors.New("GITHUB_API_URL is not set"))
			continue
		}
		var err error
		switch p.PullRequest, _, err = r.siblingAPI.PullRequests.Get(ctx, s.slug.Owner, s.slug.Name, ref.number); {
		case err != nil:
			r.notePairGap(p, github.Explain(err))
		case p.MergedAt != nil || p.GetMerged():
			r.note(p.title + " has merged")
			merged = append(merged, p)
		case p.GetState() == "closed":
			r.say(p.title + " is ignored as a pair: it was closed without merging")
		default:
			open = append(open, p)
		}
	}
	return open, merged
}

func (r *run) notePairGap(p pair, cause error) {
	gap := p.title + ", which this change pairs with, could not be read"
	if !r.hides(p.sibling) {
		gap += ": " + cause.Error()
	}
	r.gaps = append(r.gaps, gap)
}

// withPull returns a world in which a sibling's pull request has merged.
func (r *run) withPull(ctx context.Context, w World, s *sibling, pull *gh.PullRequest) (World, error) {
	if !actions.IsCommit(pull.GetHead().GetSHA()) {
		return w, errors.New("GitHub names no commit for it")
	}
	st, tip, err := r.stageOf(ctx, w, s)
	if err != nil {
		return w, err
	}
	merged, err := st.merge(ctx, tip, pull.GetHead().GetSHA())
	if err != nil || st.holds(ctx, tip, merged) {
		return w, err
	}
	w.hasForksCode = w.hasForksCode || actions.IsFork(pull, s.slug.String())
	return r.withCommit(ctx, w, s, st, merged), nil
}

// caughtUp moves a checkout that was made before a pair merged to that merge. If it cannot, the checkout stands.
func (r *run) caughtUp(ctx context.Context, w World, p pair) World {
	commit, target := p.GetMergeCommitSHA(), p.GetBase()
	isDefault := target.GetRef() == cmp.Or(target.GetRepo().GetDefaultBranch(), "main")
	if !isDefault || !actions.IsCommit(commit) || source.CheckFolder(p.sibling.Path) != nil {
		return w
	}
	st, tip, err := r.stageOf(ctx, w, p.sibling)
	if err != nil || tip == commit {
		return w
	}
	if fork, _ := st.mergeBase(ctx, tip, commit); fork != tip {
		return w
	}
	return r.withCommit(ctx, w, p.sibling, st, commit)
}

// withCommit returns a world that has each row of a sibling's repo at a commit of its stage.
func (r *run) withCommit(ctx context.Context, w World, s *sibling, st *stage, commit string) World {
	w = w.copy()
	for _, other := range r.siblings {
		if other.slug != s.slug || other.isWithheld {
			continue
		}
		folder := ""
		if source.CheckFolder(other.Path) == nil {
			folder, _ = source.Git{Dir: other.Path}.Line(ctx, "rev-parse", "--show-prefix") // a plain folder is its own top
		}
		row := w.Config.Repo(other.Name)
		row.Path, w.Options.Refs[other.Name] = filepath.Join(st.Dir, folder), commit
		if other.Path != "" && within(other.Path, other.Contract) {
			row.Contract = filepath.Join(row.Path, strings.TrimPrefix(other.Contract, other.Path))
		}
	}
	return w
}

// stageOf returns a sibling's stage, and the commit that a world has it at.
func (r *run) stageOf(ctx context.Context, w World, s *sibling) (st *stage, tip string, err error) {
	if w.Config.Repo(s.Name).Path != s.Path { // a pair is in it
		return r.stages[s.slug], w.Options.Refs[s.Name], nil
	}
	from, err := r.folderOf(s)
	if err != nil {
		return nil, "", err
	}
	tip, err = source.Git{Dir: from}.Line(ctx, "rev-parse", "--verify", "--end-of-options", cmp.Or(r.Mesh.Refs[s.Name], "HEAD")+"^{commit}")
	if st = r.stages[s.slug]; st != nil || err != nil {
		return st, tip, err
	}
	// It lies where no scenario can look, and where no workflow keeps it.
	parent := filepath.Join(r.Mesh.CacheDir, "private")
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, "", err
	}
	dir, err := os.MkdirTemp(parent, "stage-")
	if err != nil {
		return nil, "", err
	}
	r.folders = append(r.folders, dir)
	if st, err = newStage(ctx, dir, from, s.remote, s.token); err == nil {
		err = cmp.Or(st.copyRefs(ctx, from), st.get(ctx, tip))
	}
	if err == nil {
		r.stages[s.slug], err = st, st.show(ctx, tip)
	}
	return st, tip, err
}
