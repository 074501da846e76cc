package manifests

import (
	"path"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

func init() { readers = append(readers, reader{"dsh", named("package.json"), (*manifest).dshBundle}) }

func (m *manifest) dshBundle() {
	bundle, folder := m.optional(m.packageKey("dsh"), "bundle", anObject), path.Dir(m.file)
	for _, entry := range m.each(m.required(bundle, "patch", aString|aList), aString) {
		if !m.exists(entry, folder, entry.Text) {
			continue
		}
		if patch := m.other(path.Join(folder, entry.Text)); patch != nil {
			patch.each(patch.parse(data.ParseYAML, aList), anObject)
		}
	}
}
