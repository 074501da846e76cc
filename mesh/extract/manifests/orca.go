package manifests

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
)

const orcaManifest = "orca-plugin.json"

var (
	orcaOne      = spelled(`1(?:\.0+)?`, "1")
	orcaFormat   = spelled(`1(?:\.0+)?`, "1 or 2")
	orcaID       = spelled(`[a-z0-9]+(?:-[a-z0-9]+)*`, "kebab-case")
	orcaIDLength = spelled(`.{1,64}`, "at most 64 characters")
	orcaVersion  = spelled(`(?:0|[1-9]\d*)(?:\.(?:0|[1-9]\d*)){2}(?:-[\w.-]+)?(?:\+[\w.-]+)?`, "a semantic version such as 1.0.0")
	orcaRange    = spelled(`>=\d+\.\d+\.\d+`, "of the form >=x.y.z")
	orcaRecipeID = spelled(`[a-z0-9][a-z0-9._-]{0,63}`, "at most 64 lowercase letters, digits, `.`, `_` and `-`")
	// What any version of Orca lets a plugin contribute.
	orcaContributions = strings.Fields(`panels commands events languagePacks keybindings vmRecipes taskSources agents skills hooks themes terminalThemes
		iconThemes fonts syntaxes customEditors newFiles settings statusBarItems composerItems mcpServers agentHarnesses connections sidebarCards`)
	orcaRecipeKeys = strings.Fields("schemaVersion id name description checkoutMode create suspend resume destroy")
)

func init() { readers = append(readers, reader{"Orca", named(orcaManifest), (*manifest).orcaPlugin}) }

func (m *manifest) orcaPlugin() {
	m.orcaLayout()
	plugin := m.parse(data.ParseStrictJSON, anObject)
	version := m.required(plugin, "manifestVersion", aNumber)
	if version.String() == "2" {
		return // a later format, with rules of its own
	}
	m.matches(version, orcaFormat)
	m.matches(m.required(plugin, "pluginApi", aNumber), orcaOne)
	for _, key := range []string{"id", "publisher"} {
		m.matches(m.matches(m.required(plugin, key, aString), orcaID), orcaIDLength)
	}
	m.required(plugin, "name", aString)
	m.matches(m.required(plugin, "version", aString), orcaVersion)
	m.matches(m.required(m.required(plugin, "engines", anObject), "orca", aString), orcaRange)
	m.orcaFile(m.optional(plugin, "main", aString))
	m.orcaFile(m.optional(plugin, "icon", aString))
	contributes := m.optional(plugin, "contributes", anObject)
	for _, point := range contributes.All() {
		m.oneOf(point, point.Key, "key of `contributes`", orcaContributions)
	}
	for _, panel := range m.each(m.optional(contributes, "panels", aList), anObject) {
		m.orcaFile(m.required(panel, "entry", aString))
	}
	for _, entry := range m.each(m.optional(contributes, "vmRecipes", aList), anObject) {
		if recipe := m.orcaFile(m.required(entry, "path", aString)); recipe != nil {
			recipe.orcaRecipe()
		}
	}
}

func (m *manifest) orcaLayout() {
	root, top := path.Dir(m.file), &data.Node{}
	if root != "." {
		m.warn(top, orcaManifest, "`"+orcaManifest+"` is not at the repo's root, so Orca cannot install the plugin from git",
			"move the plugin to the root of a repo, or have users add "+root+" as a local path")
	}
	for _, symlink := range m.Symlinks() {
		if root == "." || strings.HasPrefix(symlink, root+"/") {
			m.refuse(top, symlink, "the plugin holds the symlink `"+symlink+"`", "put a copy in its place")
		}
	}
}

// orcaFile checks a path within the plugin, and opens the file if it is there.
func (m *manifest) orcaFile(n *data.Node) *manifest {
	if n == nil {
		return nil
	}
	written := strings.ReplaceAll(n.Text, `\`, "/")
	if slices.ContainsFunc(strings.Split(written, "/"), func(part string) bool { return strings.Trim(part, ".") == "" }) {
		m.refuse(n, n.Text, "`"+n.Text+"` has an empty, `.` or `..` part", "it must be a plain path within the plugin, such as `"+path.Base(written)+"`")
		return nil
	}
	m.exists(n, path.Dir(m.file), written)
	return m.other(path.Join(path.Dir(m.file), written))
}

func (m *manifest) orcaRecipe() {
	recipe := m.parse(data.ParseStrictJSON, anObject)
	for _, member := range recipe.All() {
		m.oneOf(member, member.Key, "key of a recipe", orcaRecipeKeys)
	}
	m.matches(m.required(recipe, "schemaVersion", aNumber), orcaOne)
	m.matches(m.required(recipe, "id", aString), orcaRecipeID)
	m.required(recipe, "name", aString)
	m.required(recipe, "create", aString)
	mode := m.optional(recipe, "checkoutMode", aString)
	m.oneOf(mode, mode.String(), "checkout mode", []string{"orca-worktree", "provisioned-root"})
	for _, pair := range [][2]string{{"suspend", "resume"}, {"resume", "suspend"}} {
		if phase := m.optional(recipe, pair[0], aString); phase != nil && recipe.Get(pair[1]) == nil {
			m.refuse(phase, pair[0], "the recipe has `"+pair[0]+"` and no `"+pair[1]+"`", "declare both or neither")
		}
	}
}
