package contract

import (
	"slices"
	"strings"
)

// Tool is an agent tool or, if its name starts with a slash, a slash command. Its Package is a folder of its repo.
type Tool struct {
	Named
	// Host is what loads it: mcp, pi, opencode, claude-code or gemini.
	Host string `json:"host,omitempty"`
	// Plugin is the name that its package's manifest gives.
	Plugin     string   `json:"plugin,omitempty"`
	Parameters []string `json:"parameters,omitempty"`
	// Optional marks one that is registered on a condition which others of its package do not have.
	Optional bool `json:"optional,omitempty"`
	// Skill marks a slash command that a skill implies.
	Skill bool `json:"skill,omitempty"`
}

// Kind implements Symbol.
func (*Tool) Kind() Kind { return ToolKind }

// Traits implements Symbol.
func (t *Tool) Traits() [][2]string {
	return [][2]string{{"parameters", strings.Join(slices.Sorted(slices.Values(t.Parameters)), ", ")}}
}

// IsSlash reports whether a name is a slash command's.
func IsSlash(name string) bool { return strings.HasPrefix(name, "/") }

// Words that start the names of many products' tools.
var toolVerbs = strings.Fields("get list create update delete add remove set search read write query find run fetch describe manage generate check " +
	"analyze start stop execute put validate edit send export import")

// ToolPrefix returns the first word of a name with its separator, as in sandbox_, or "" if that is a verb or all of it.
func ToolPrefix(name string) string {
	end := strings.IndexAny(name, "_-.")
	if end < 1 || IsSlash(name) || slices.Contains(toolVerbs, strings.ToLower(name[:end])) {
		return ""
	}
	return name[:end+1]
}

// ToolsIn lists the tools, or else the slash commands, of one package.
func (s *Symbols) ToolsIn(owner, pkg string, slash bool) []*Tool {
	return slices.DeleteFunc(All[*Tool](s), func(t *Tool) bool { return t.Owner != owner || t.Package != pkg || IsSlash(t.Name) != slash })
}
