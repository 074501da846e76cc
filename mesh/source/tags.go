package source

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// ErrTagsUnknown says that a clone lacks some of the history since a release.
var ErrTagsUnknown = errors.New("this shallow clone does not reach back to the last release; " + deepenAdvice)

// Tag is a tag that Head has, or descends from.
type Tag struct {
	Name, Commit string
	// Message is "" unless the tag is annotated.
	Message string
}

// Tags lists those of Head and its ancestors, less those of since and its ancestors.
func (h *History) Tags(ctx context.Context, since string) (tags []Tag, err error) {
	const format = "%(refname:strip=2)%00%(if)%(*objectname)%(then)%(*objectname)%00%(contents:subject)%0a%0a%(contents:body)%(else)%(objectname)%00%(end)%00"
	args := []string{"for-each-ref", "--format=" + format, "--merged=" + h.Head}
	if since != "" {
		args = append(args, "--no-merged="+since)
	}
	out, err := git(ctx, h.dir, append(args, "refs/tags")...)
	for fields := range slices.Chunk(strings.Split(out, "\x00"), 3) {
		if len(fields) == 3 {
			tags = append(tags, Tag{strings.TrimSpace(fields[0]), fields[1], fields[2]})
		}
	}
	return tags, err
}

// Nearest returns the name of the one of some tags that is closest to Head, or "" if there are none.
func (h *History) Nearest(ctx context.Context, tags []Tag) (string, error) {
	if len(tags) == 0 {
		return "", nil
	}
	args := []string{"describe", "--tags", "--abbrev=0"}
	for _, tag := range tags {
		args = append(args, "--match="+tag.Name) // a ref's name holds no wildcard
	}
	out, err := git(ctx, h.dir, append(args, h.Head)...)
	return strings.TrimSpace(out), err
}

// IsCut reports whether a shallow clone lacks commits between since, or the start, and Head.
func (h *History) IsCut(ctx context.Context, since string) bool {
	if !isShallow(ctx, h.dir) {
		return false
	}
	if since == "" {
		return true
	}
	// Where a clone is cut, a commit seems to have no parent.
	roots, err := git(ctx, h.dir, "rev-list", "--max-parents=0", h.Head, "^"+since, "--")
	return err != nil || roots != ""
}

// IsCommitID reports whether a ref is a whole object id.
func IsCommitID(ref string) bool {
	return (len(ref) == 40 || len(ref) == 64) && strings.Trim(strings.ToLower(ref), "0123456789abcdef") == ""
}
