package manifests

import (
	"bytes"
	"cmp"
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

func init() {
	readers = append(readers,
		reader{"OpenCode", named("opencode.json", "opencode.jsonc"), (*manifest).openCodeConfig},
		reader{"OpenCode", named("package.json"), (*manifest).openCodePackage},
	)
}

func (m *manifest) openCodeConfig() {
	// These are filled in before the file is parsed, and need no quotes.
	if data.ParseJSON(m.text).Problem != nil && (bytes.Contains(m.text, []byte("{env:")) || bytes.Contains(m.text, []byte("{file:"))) {
		return
	}
	if len(bytes.TrimSpace(m.text)) == 0 {
		return
	}
	config := m.parse(data.ParseJSON, anObject)
	for _, key := range []string{"plugin", "plugins"} {
		for _, entry := range m.each(m.optional(config, key, aList), aString|aList|anObject) {
			// A plugin with options is [name, options], or {package, options}.
			if entry.Kind == data.List && len(entry.Kids) > 0 {
				entry = entry.Kids[0]
			}
			if entry = cmp.Or(entry.Get("package"), entry); strings.HasPrefix(entry.Text, "./") || strings.HasPrefix(entry.Text, "../") {
				m.exists(entry, path.Dir(m.file), entry.Text)
			}
		}
	}
}

func (m *manifest) openCodePackage() {
	if !bytes.Contains(m.text, []byte(`"@opencode-ai/plugin"`)) {
		return
	}
	// A script may be built from TypeScript, and a bare name may have any extension.
	if entry := m.packageKey("main"); path.Ext(entry.String()) == ".ts" {
		m.exists(entry, path.Dir(m.file), entry.Text)
	}
}
