package manifests

import (
	"path"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

const codexManifest = ".codex-plugin/plugin.json"

var codexName = spelled(`[\w.-]*`, "letters, digits, `.`, `_` and `-`")

func init() {
	readers = append(readers,
		reader{"Codex", named(codexManifest), (*manifest).codexPlugin},
		reader{"Codex", named(".agents/plugins/marketplace.json"), func(m *manifest) { m.codexMarketplace(path.Dir(m.pluginRoot())) }},
		reader{"Codex", named(skillFile), (*manifest).codexSkill},
	)
}

// CheckForCodex is Check for a plugin of Codex, which reads Claude Code's two manifests by rules of its own.
func CheckForCodex(repo *layout.Layout, file string, text []byte) (defects []fact.Defect) {
	switch m := (&manifest{Layout: repo, host: "Codex", file: file, text: text, defects: &defects}); {
	case named(claudeManifest)(file):
		m.codexPlugin()
	case named(claudeMarketplace)(file):
		m.codexMarketplace(m.pluginRoot())
	default:
		return Check(repo, file, text)
	}
	return defects
}

func (m *manifest) codexPlugin() {
	plugin := m.parse(data.ParseStrictJSON, anObject)
	m.matches(m.optional(plugin, "name", aString), codexName)
	m.optional(plugin, "version", aString|aNull)
	m.optional(plugin, "description", aString|aNull)
	m.optional(plugin, "interface", anObject|aNull)
	m.each(m.optional(plugin, "keywords", aList), aString)
	for _, key := range []string{"skills", "hooks", "mcpServers", "apps"} {
		for _, part := range m.each(plugin.Get(key), aString|anObject) {
			// The default folder may be named and not be there.
			if shapeOf(part) == aString && part.Text != "" && strings.TrimSuffix(part.Text, "/") != "./skills" {
				m.localPath(part, m.pluginRoot(), false)
			}
		}
	}
}

func (m *manifest) codexMarketplace(root string) {
	market := m.parse(data.ParseStrictJSON, anObject)
	m.matches(m.required(market, "name", aString), codexName)
	for _, entry := range m.each(m.required(market, "plugins", aList), anObject) {
		m.matches(m.required(entry, "name", aString), codexName)
		source := m.required(entry, "source", aString|anObject)
		if source.Get("source").String() == "local" {
			source = m.required(source, "path", aString)
		}
		if source != nil && source.Kind == data.Scalar {
			m.localPath(source, root, true)
		}
	}
}

func (m *manifest) codexSkill() {
	if root := componentRoot(m.file); root != "" && m.Has(path.Join(root, codexManifest)) {
		m.required(m.frontMatter(), "description", aString)
	}
}
