package mesh

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// plainVersion matches v1.2.3, sdk/v1.2.3 and @acme/sdk@1.2.3. Its group is the package.
var plainVersion = lazy.Regexp(`^(?:(.*)[/@_-])?v?\d+(?:\.\d+)*$`)

func packageOf(tag source.Tag) (name string, isVersion bool) {
	match := plainVersion().FindStringSubmatch(tag.Name)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// isNamedBy reports whether a tag's package is the member.
func (m *member) isNamedBy(tag source.Tag) bool {
	name, _ := packageOf(tag)
	return name != "" && (path.Base(name) == m.Name || path.Base(name) == path.Base(m.Root))
}

// releaseTags picks the tags that mark a member's releases: those of the first kind that it has.
func (m *member) releaseTags(tags []source.Tag) []source.Tag {
	isVersion := func(tag source.Tag) bool { _, is := packageOf(tag); return is }
	isAnothers := func(tag source.Tag) bool {
		return slices.ContainsFunc(m.mesh.members, func(row *member) bool { return row.Path == m.Path && row.URL == m.URL && row.isNamedBy(tag) })
	}
	for _, isOfKind := range []func(source.Tag) bool{
		func(tag source.Tag) bool { return m.Root != "" && m.isNamedBy(tag) },
		func(tag source.Tag) bool { name, is := packageOf(tag); return is && (name == "" || m.isNamedBy(tag)) },
		func(tag source.Tag) bool { return isVersion(tag) && !isAnothers(tag) },
		func(tag source.Tag) bool { return strings.ContainsAny(tag.Name, "0123456789") && !isAnothers(tag) },
		func(tag source.Tag) bool { return !isAnothers(tag) },
	} {
		if found := slices.DeleteFunc(slices.Clone(tags), func(tag source.Tag) bool { return !isOfKind(tag) }); len(found) > 0 {
			return found
		}
	}
	return nil
}
