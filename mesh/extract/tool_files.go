package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/agenttools"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func mayLieLikeTool(file string) bool {
	return slices.ContainsFunc([]string{"command", "prompts/", "SKILL.md", ".opencode/"}, func(part string) bool { return strings.Contains(file, part) })
}

// toolsInFiles finds the tools and slash commands that a host loads by where their files lie.
func (r *Repo) toolsInFiles(files []string, partial map[string]bool) (tools []contract.Tool) {
	for _, file := range files {
		if isForeign(file) || exampleFolder().MatchString(file) {
			continue
		}
		folder := r.toolPackageOf(file)
		within, rest, _ := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/")
		stem, extension := strings.TrimSuffix(rest, path.Ext(rest)), path.Ext(rest)
		tool := contract.Tool{Host: r.hostOf(folder), Named: contract.Named{Package: folder, Place: fact.Place{File: file, Line: 1}}}
		// A repo's own settings are for those who work on it.
		tool.Hidden = slices.Contains(hostFolders, path.Base(folder))
		switch isCommand := strings.TrimSuffix(within, "s") == "command"; {
		case tool.Host == agenttools.OpenCode && strings.TrimSuffix(within, "s") == "tool" && isScript(file):
			tools = append(tools, r.exportedTools(file, stem, tool)...)
		case tool.Host == agenttools.Claude && within == "skills" && path.Base(rest) == "SKILL.md":
			tool.Name, tool.Skill, tool.Hidden = "/"+path.Base(path.Dir(file)), true, true
		case tool.Host == agenttools.Gemini && isCommand && extension == ".toml":
			tool.Name = "/" + strings.ReplaceAll(stem, "/", ":")
		case extension == ".md" && (isCommand && (tool.Host == agenttools.Claude || tool.Host == agenttools.OpenCode) || within == "prompts" && tool.Host == agenttools.Pi):
			tool.Name = "/" + path.Base(stem)
		}
		if tool.Name != "" {
			tools = append(tools, tool)
			if manifest := path.Join(folder, claudeManifest); r.whole().Has(manifest) && r.namesOtherFolders(manifest) {
				partial[folder] = true
			}
		}
	}
	return tools
}

// namesOtherFolders reports whether a plugin's manifest has commands or skills beyond the usual folders.
func (r *Repo) namesOtherFolders(manifest string) bool {
	for _, key := range []string{"commands", "skills"} {
		given := r.root(manifest).Get(key)
		for _, entry := range append(slices.Clone(given.All()), given) {
			if entry != nil && (entry.Key != "" && entry != given || entry.Text != "" && !strings.HasPrefix(path.Clean(entry.Text)+"/", key+"/")) {
				return true
			}
		}
	}
	return false
}

func (r *Repo) hostOf(folder string) string {
	switch name := path.Base(folder); {
	case name == ".claude" || r.whole().Has(path.Join(folder, claudeManifest)):
		return agenttools.Claude
	case name == ".gemini" || r.whole().Has(path.Join(folder, geminiManifest)):
		return agenttools.Gemini
	case name == ".opencode":
		return agenttools.OpenCode
	case name == ".pi" || r.root(path.Join(folder, "package.json")).Get("pi").Get("prompts") != nil:
		return agenttools.Pi
	}
	return ""
}

// exportedTools reads a file of OpenCode's tools: its default export goes by the file's name, and any other by file_export.
func (r *Repo) exportedTools(file, stem string, like contract.Tool) (tools []contract.Tool) {
	s := r.summary(file)
	if s == nil || s.code == nil || strings.Contains(stem, "/") {
		return nil
	}
	ir.Make(ir.Sequence, "", s.code.Body...).Walk(func(n *ir.Node) bool {
		if name, value := n.Kid(0), n.Kid(1); n.Op == ir.Define && name != nil && value != nil {
			isExported := slices.ContainsFunc(s.code.Types, func(d ir.Declaration) bool { return d.Name == name.Text && d.Exported })
			like.Name, like.Place.Line = stem+"_"+name.Text, max(1, value.Place.Line)
			if name.Text == ir.DefaultExport {
				like.Name = stem
			}
			if like.Name == stem || (isExported && (value.Op == ir.Call || value.Op == ir.Record)) {
				tools = append(tools, like)
			}
		}
		return n.Op == ir.Sequence
	})
	return tools
}
