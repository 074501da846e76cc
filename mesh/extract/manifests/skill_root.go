package manifests

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

const (
	skillFile = "SKILL.md"
	// guardReach is how many bytes before a use a test of the variable may stand.
	guardReach = 200
)

var (
	// Fences that show a file, and not something to run.
	shownLanguages = strings.Fields("json jsonc yaml yml toml markdown md")
	// What a page names that teaches how to write a plugin.
	authoringWords = []string{"hooks.json", "plugin.json", ".mcp.json", "mcpServers", "allowed-tools", `"hooks"`, "PreToolUse"}
	cautions       = []string{"do not ", "don't ", "never ", "avoid ", "unset", "not set", "n't set", "not expand", "n't expand", "not substitut", "not resolve", "is empty"}
)

func init() {
	readers = append(readers, reader{"Claude Code", func(file string) bool {
		return path.Base(file) == skillFile || (path.Ext(file) == ".md" && !strings.EqualFold(path.Base(file), "README.md") && strings.Contains("/"+file, "/skills/"))
	}, (*manifest).rootInSkill})
}

// rootInSkill finds the paths below the plugin's root that a skill tells the model to run or read.
func (m *manifest) rootInSkill() {
	if !bytes.Contains(m.text, []byte(rootVariable)) {
		return
	}
	above := layout.Above(m.file)
	at := slices.IndexFunc(above, func(folder string) bool { return m.Has(path.Join(folder, skillFile)) })
	if at < 0 {
		return
	}
	skill, plugin := m.other(path.Join(above[at], skillFile)), slices.IndexFunc(above, m.isClaudePlugin)
	teaches := skill != nil && slices.ContainsFunc(authoringWords, func(word string) bool {
		return bytes.Contains(skill.text[len(markdown.FrontMatter(skill.text)):], []byte(word))
	})
	for _, p := range markdown.Summarize(m.text).Passages {
		text := p.Source.String()
		for offset := 0; !slices.Contains(shownLanguages, p.Language); offset += len(rootVariable) {
			found := strings.Index(text[offset:], rootVariable)
			if found < 0 {
				break
			}
			offset += found
			written, file := rootedPath(text, offset, p.Form == ir.Fence)
			isOwn := file != "" && plugin >= 0 && m.Has(path.Join(above[plugin], file))
			if written != "" && (isOwn || !teaches) && !isGuarded(text[:offset+len(rootVariable)]) && !warnsAgainst(p, offset) {
				m.reportRoot(p.Source.At(offset), written)
			}
		}
	}
}

// rootedPath returns the use of the variable whose name is at an offset, and the path below it. It returns
// nothing for a mere mention, for a use with a fallback, and for !`command`, which the host itself runs.
func rootedPath(text string, offset int, isCode bool) (written, file string) {
	before, after := text[strings.LastIndexByte(text[:offset], '\n')+1:offset], text[offset+len(rootVariable):]
	written = "$" + rootVariable
	if strings.HasSuffix(before, "${") && strings.HasPrefix(after, "}") {
		before, after, written = before[:len(before)-1], after[1:], "${"+rootVariable+"}"
	}
	span := strings.LastIndexByte(before, '`')
	if !strings.HasSuffix(before, "$") || (span > 0 && before[span-1] == '!') {
		return "", ""
	}
	file, isPath := strings.CutPrefix(strings.TrimPrefix(after, `"`), "/")
	lead := strings.Fields(strings.TrimRight(before, "$\"`"))
	if !isPath && !isCode && (len(lead) == 0 || !leadsToFolder(lead[len(lead)-1])) {
		return "", ""
	}
	if end := strings.IndexAny(file, " \t\n\"'`);,|"); end >= 0 {
		file = file[:end]
	}
	if file = strings.TrimRight(file, ".:*"); !isPath {
		return written, ""
	}
	return written + "/" + file, file
}

// leadsToFolder reports whether the word after this one is a folder to be used.
func leadsToFolder(word string) bool {
	return slices.Contains(strings.Fields("cd ls in under below inside within from at"), strings.TrimLeft(word, "`")) || strings.HasPrefix(word, "--") || strings.HasSuffix(word, "=")
}

// isGuarded reports whether the code up to the end of a use tests that the variable is set.
func isGuarded(before string) bool {
	before = bareRoot.Replace(before[max(0, len(before)-guardReach):])
	return slices.ContainsFunc([]string{"${" + rootVariable + ":+", "-n $" + rootVariable, "-z $" + rootVariable, "-n ${" + rootVariable}, func(test string) bool {
		return strings.Contains(before, test)
	})
}

// warnsAgainst reports whether the words around an offset tell the reader not to use what stands there.
func warnsAgainst(p *ir.Passage, offset int) bool {
	text := p.Source.String()
	if p.Form == ir.Fence {
		line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
		return strings.HasPrefix(strings.TrimSpace(line), "#") || markdown.Disclaims(p, offset)
	}
	around := strings.ToLower(strings.ReplaceAll(markdown.SentenceAt(text, offset), "*", ""))
	return markdown.Disclaims(p, offset) || slices.ContainsFunc(cautions, func(words string) bool { return strings.Contains(around, words) })
}

func (m *manifest) reportRoot(at fact.Place, written string) {
	defect := fact.Defect{
		Rule: fact.PluginRootInSkill, Subject: written,
		Fault:  "`" + written + "` is in a skill's instructions, and the shell that the model uses has no such variable",
		Advice: "give a path from the skill's own folder, or have a SessionStart hook state the full one",
	}
	m.report(&data.Node{Place: at}, defect)
}
