package manifests

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
)

func init() {
	readers = append(readers, reader{"Claude Code", func(file string) bool { return componentRoot(file) != "" }, func(m *manifest) {
		if m.isClaudePlugin(componentRoot(m.file)) {
			m.frontMatter()
		}
	}})
}

// componentRoot returns the folder of the plugin that would take a file for a skill, a command or an agent, or "".
func componentRoot(file string) string {
	folder := path.Dir(file)
	switch {
	case path.Base(file) == skillFile && path.Base(path.Dir(folder)) == "skills":
		return path.Dir(path.Dir(folder))
	case path.Ext(file) == ".md" && slices.Contains([]string{"commands", "agents"}, path.Base(folder)):
		return path.Dir(folder)
	}
	return ""
}

// frontMatter returns a page's front matter, which may be empty, or nil if it is refused.
func (m *manifest) frontMatter() *data.Node {
	front := markdown.FrontMatter(m.text)
	if !strings.HasPrefix(front, "---") {
		return &data.Node{Kind: data.Map}
	}
	parsed := data.ParseYAML([]byte(front))
	// Both hosts try again with loose values quoted: `argument-hint: [a] [b]`.
	if parsed.Problem != nil && data.ParseYAML(withQuotedValues(front)).Problem == nil {
		return nil
	}
	if parsed.Problem != nil {
		m.refuse(&data.Node{Place: parsed.Problem.Place}, "front matter", "the front matter is not YAML", "it reads none of its fields: "+parsed.Problem.Message)
		return nil
	}
	return parsed.Documents[0]
}

func withQuotedValues(front string) []byte {
	var quoted bytes.Buffer
	for line := range strings.Lines(front) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		if value = strings.TrimSpace(value); value != "" && !strings.ContainsAny(strings.TrimSpace(key), " \t") && !strings.ContainsAny(value[:1], "|>") {
			line = key + ": " + strconv.Quote(value) + "\n"
		}
		quoted.WriteString(line)
	}
	return quoted.Bytes()
}
