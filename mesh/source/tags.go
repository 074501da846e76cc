package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// ErrTagsUnknown says that a clone lacks the history that a tag may lie in.
var ErrTagsUnknown = errors.New("this shallow clone does not reach back to a tag; " + deepenAdvice)

var plainVersion = lazy.Regexp(`^(?:\D*[/@_-])?v?\d+(?:\.\d+)*$`)

// LastTag returns the nearest tag that Head descends from, or "" if there is none. With before, Head's own are passed over.
// So are tags such as nightly and v2.0.0-rc1, unless there is no plain version.
func (h *History) LastTag(ctx context.Context, before bool) (string, error) {
	list := func(filter string) ([]string, error) {
		out, err := git(ctx, h.dir, "for-each-ref", "--format=%(refname:strip=2)", filter+"="+h.Head, "refs/tags")
		return strings.Fields(out), err
	}
	tags, err := list("--merged")
	if before && err == nil {
		var own []string
		own, err = list("--points-at")
		tags = slices.DeleteFunc(tags, func(tag string) bool { return slices.Contains(own, tag) })
	}
	if versions := slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !plainVersion().MatchString(tag) }); len(versions) > 0 {
		tags = versions
	}
	switch {
	case err != nil:
		return "", err
	case len(tags) == 0 && isShallow(ctx, h.dir):
		return "", ErrTagsUnknown
	case len(tags) == 0:
		return "", nil
	}
	args := []string{"describe", "--tags", "--abbrev=0"}
	for _, tag := range tags {
		args = append(args, "--match="+tag) // a ref's name holds no wildcard
	}
	out, err := git(ctx, h.dir, append(args, h.Head)...)
	return strings.TrimSpace(out), err
}

// IsCommitID reports whether a ref is a whole object id.
func IsCommitID(ref string) bool {
	return (len(ref) == 40 || len(ref) == 64) && strings.Trim(strings.ToLower(ref), "0123456789abcdef") == ""
}
