package manifests

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

var (
	herdrID      = spelled(`\s*[\w:.-]{1,120}\s*`, "at most 120 letters, digits, `:`, `.`, `_` and `-`")
	herdrLocalID = spelled(`\s*[\w:-]{1,120}\s*`, "at most 120 letters, digits, `:`, `_` and `-`")
	herdrVersion = spelled(`\s*v?\d+\.\d+\.\d+\S*\s*`, "a version such as 0.7.5")
)

func init() {
	readers = append(readers, reader{"Herdr", named("herdr-plugin.toml"), (*manifest).herdrPlugin})
}

func (m *manifest) herdrPlugin() {
	plugin := m.parse(data.ParseTOML, anObject)
	m.matches(m.required(plugin, "id", aString), herdrID)
	m.required(plugin, "name", aString)
	m.required(plugin, "version", aString)
	m.matches(m.required(plugin, "min_herdr_version", aString), herdrVersion)
	m.herdrPlatforms(plugin)
	ids := map[string]map[string]*data.Node{"actions": {}, "panes": {}, "link_handlers": {}}
	for _, key := range []string{"build", "actions", "events", "panes", "link_handlers"} {
		for _, table := range m.tables(plugin, key) {
			m.herdrPlatforms(table)
			if seen := ids[key]; seen != nil {
				m.unique(m.matches(m.required(table, "id", aString), herdrLocalID), seen)
				m.required(table, "title", aString)
			}
			switch key {
			case "link_handlers":
				m.required(table, "pattern", aString)
				action := m.required(table, "action", aString)
				m.oneOf(action, action.String(), "action", slices.Sorted(maps.Keys(ids["actions"])))
			case "events":
				m.required(table, "on", aString)
				fallthrough
			default:
				m.herdrCommand(m.required(table, "command", aList))
			}
		}
	}
}

// tables lists an array of tables, which TOML may spell inline or with a header for each.
func (m *manifest) tables(n *data.Node, key string) (tables []*data.Node) {
	for _, member := range n.All() {
		if member.Key == key {
			tables = append(tables, m.each(m.as(member, key, aList|anObject), anObject)...)
		}
	}
	return tables
}

func (m *manifest) herdrCommand(command *data.Node) {
	isBlank := func(word *data.Node) bool { return strings.TrimSpace(word.Text) == "" }
	if command != nil && (len(command.Kids) == 0 || slices.ContainsFunc(m.each(command, aString), isBlank)) {
		m.refuse(command, "command", "`command` is empty or has an empty word", "it must be a program and its arguments")
	}
}

func (m *manifest) herdrPlatforms(n *data.Node) {
	platforms := m.optional(n, "platforms", aList)
	if platforms != nil && len(platforms.Kids) == 0 {
		m.refuse(platforms, "platforms", "`platforms` is empty", "name one, or leave it out")
	}
	for _, platform := range m.each(platforms, aString) {
		m.oneOf(platform, platform.Text, "platform", []string{"linux", "macos", "windows"})
	}
}
