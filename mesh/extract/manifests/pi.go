package manifests

import (
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

func init() { readers = append(readers, reader{"Pi", named("package.json"), (*manifest).piPackage}) }

func (m *manifest) piPackage() {
	pi := m.packageKey("pi")
	if pi == nil || pi.Kind != data.Map {
		return
	}
	for _, key := range []string{"extensions", "skills", "prompts", "themes"} {
		for _, entry := range m.each(m.optional(pi, key, aList), aString) {
			// The others filter what the plain entries find.
			if strings.IndexAny(entry.Text, "!+-") != 0 {
				m.exists(entry, path.Dir(m.file), entry.Text)
			}
		}
	}
}
