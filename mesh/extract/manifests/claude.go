package manifests

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

const (
	claudeManifest    = ".claude-plugin/plugin.json"
	claudeMarketplace = ".claude-plugin/marketplace.json"
)

var (
	claudeName      = spelled(`[A-Za-z0-9][\w.-]*`, "letters, digits, `.`, `_` and `-`, starting with a letter or a digit")
	marketplaceName = spelled(`[^\s/\\]+`, "free of spaces and slashes")
	// The members that each type of source requires.
	claudeSources = map[string][]string{"github": {"repo"}, "url": {"url"}, "git-subdir": {"url", "path"}, "npm": {"package"}, "archive": {"url"}, "command": {"command"}}
)

func init() {
	readers = append(readers,
		reader{"Claude Code", named(claudeManifest), func(m *manifest) {
			plugin := m.parse(data.ParseStrictJSON, anObject)
			m.matches(m.required(plugin, "name", aString), claudeName)
			m.claudePlugin(plugin, m.pluginRoot())
		}},
		reader{"Claude Code", named(claudeMarketplace), (*manifest).claudeMarketplace},
	)
}

// pluginRoot is the folder that the paths of a plugin.json or a marketplace.json start from.
func (m *manifest) pluginRoot() string { return path.Dir(path.Dir(m.file)) }

// claudePlugin checks what a plugin.json and an entry of a marketplace have in common.
func (m *manifest) claudePlugin(plugin *data.Node, root string) {
	for _, key := range []string{"version", "description", "homepage", "repository", "license"} {
		m.optional(plugin, key, aString)
	}
	m.each(m.optional(plugin, "keywords", aList), aString)
	m.required(m.optional(plugin, "author", anObject), "name", aString)
	for _, key := range []string{"skills", "commands", "agents", "workflows", "outputStyles", "hooks", "mcpServers", "lspServers"} {
		want := aString
		if slices.Contains([]string{"commands", "hooks", "mcpServers", "lspServers"}, key) {
			want |= anObject
		}
		for _, part := range m.each(m.optional(plugin, key, want|aList), want) {
			switch {
			case part.Kind == data.Map && key == "hooks" && part.Get("hooks") != nil:
				m.hooksFile(part, root)
			case part.Kind == data.Map && key == "hooks":
				m.hookEvents(part, root)
			case part.Kind == data.Map, strings.Contains(part.Text, "://"):
			case m.localPath(part, root, key == "skills") && key == "hooks":
				m.other(path.Join(root, part.Text)).claudeHooks(root)
			}
		}
	}
}

// localPath checks a path that must start with ./ and stay within its root, and reports whether it is there.
func (m *manifest) localPath(n *data.Node, root string, mayBeDot bool) bool {
	switch {
	case slices.Contains(strings.Split(n.Text, "/"), ".."):
		m.refuse(n, n.Text, "`"+n.Text+"` holds `..`", "the path must start with `./` and stay within "+root+"/")
	case !strings.HasPrefix(n.Text, "./") && (!mayBeDot || n.Text != "."):
		m.refuse(n, n.Text, "`"+n.Text+"` does not start with `./`", "write it as a path from "+root+"/ that does")
	default:
		return m.exists(n, root, n.Text)
	}
	return false
}

func (m *manifest) claudeMarketplace() {
	market := m.parse(data.ParseStrictJSON, anObject)
	m.matches(m.required(market, "name", aString), marketplaceName)
	m.required(m.required(market, "owner", anObject), "name", aString)
	root, names := m.pluginRoot(), map[string]*data.Node{}
	base := market.Get("metadata").Get("pluginRoot").String()
	for _, entry := range m.each(m.required(market, "plugins", aList), anObject) {
		m.unique(m.matches(m.required(entry, "name", aString), claudeName), names)
		switch source := m.required(entry, "source", aString|anObject); {
		case source == nil:
		case source.Kind == data.Map:
			for _, key := range claudeSources[m.required(source, "source", aString).String()] {
				m.required(source, key, aString)
			}
		case base != "" && !strings.Contains(source.Text, "/"):
			m.exists(source, path.Join(root, base), source.Text)
		case m.localPath(source, root, true):
			m.claudePlugin(entry, path.Join(root, source.Text))
		}
	}
}

// isListed reports whether a marketplace above a folder has it as a source, which makes it a plugin with no manifest.
func (m *manifest) isListed(folder string) bool {
	for root := folder; ; root = path.Dir(root) {
		if file := path.Join(root, claudeMarketplace); m.Has(file) {
			text, _ := m.Read(file)
			for _, market := range data.ParseJSON(text).Documents {
				return slices.ContainsFunc(market.Get("plugins").All(), func(entry *data.Node) bool {
					return entry.Get("source").String() != "" && path.Join(root, entry.Get("source").String()) == folder
				})
			}
		}
		if root == "." {
			return false
		}
	}
}

func (m *manifest) isClaudePlugin(folder string) bool {
	return m.Has(path.Join(folder, claudeManifest)) || m.isListed(folder)
}
