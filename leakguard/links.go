package leakguard

import (
	"path"
	"strings"
)

// privateRepo is a repo's name and, if it is known, its owner's, in lower case.
type privateRepo struct{ owner, name string }

func (g *Guard) addRepo(slug string) {
	owner, name := path.Split(strings.ToLower(slug))
	if name != "" {
		g.repos = append(g.repos, privateRepo{strings.TrimSuffix(owner, "/"), name})
		g.own[name] = g.own[name] || !isOrdinary(name)
	}
}

// links finds owner/name, name#12 and name/issues/12.
func (g *Guard) links(t *text) (found []Match) {
	seen := map[int]bool{}
	for _, repo := range g.repos {
		for at := range t.each(repo.name) {
			if start, end, ok := t.linkAt(at, repo); ok && !seen[at] {
				seen[at] = true
				found = append(found, Match{Rule: PrivateLink, What: "a link to a private repo", start: start, end: end})
			}
		}
	}
	return found
}

func (t *text) linkAt(at int, repo privateRepo) (start, end int, ok bool) {
	start, end = at, at+len(repo.name)
	name := strings.TrimSuffix(strings.TrimRight(t.lower[at:t.while(at, isDotted)], "."), ".git")
	if isDotted(t.at(at-1)) || name != repo.name {
		return 0, 0, false
	}
	owner := ""
	if t.at(at-1) == '/' {
		start = t.back(at-1, isDotted)
		owner = t.lower[start : at-1]
	}
	issueEnd := t.issueAfter(end)
	switch {
	case owner != "" && repo.owner != "" && owner != path.Base(repo.owner):
		return 0, 0, false
	case issueEnd > 0:
		return start, issueEnd, owner != "" || t.at(end) == '#'
	case owner == "" || t.mapsRepos(at) || t.at(start-1) == '@': // a package's scope is no owner
		return 0, 0, false
	}
	// The words owner/name may as well be a folder or an image, unless a forge or the end of the name follows suit.
	onForge := holdsAny(t.lower[t.back(max(0, start-1), isDotted):start], "git|bitbucket|codeberg")
	isAlone := repo.owner != "" && t.at(start-1) != '/' && t.at(end) != '/' && t.at(end) != ':'
	return start, end, isAlone || (onForge && (repo.owner != "" || !isOrdinary(repo.name)))
}

// issueAfter returns the end of a reference to an issue, a pull request or a commit that starts at an offset, or 0.
func (t *text) issueAfter(offset int) int {
	for _, marker := range []string{"#", "/issues/", "/pull/", "/pulls/", "/-/issues/", "/-/merge_requests/", "/discussions/"} {
		if digits := offset + len(marker); strings.HasPrefix(t.lower[offset:], marker) && isDigit(t.at(digits)) {
			if end := t.while(digits, isDigit); !isLabel(t.at(end)) {
				return end
			}
		}
	}
	return 0
}
