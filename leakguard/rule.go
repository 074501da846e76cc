package leakguard

import (
	"path"
	"strings"
)

// maxStatement bounds the paragraph that may state a rule.
const maxStatement = 1200

var guides = wordSet(`claude.md agents.md gemini.md copilot-instructions.md .cursorrules contributing.md`)

func (t *text) isGuide() bool {
	return guides[strings.ToLower(path.Base(t.file))]
}

func (t *text) isConfig() bool {
	name := path.Base(t.file)
	return name == "meshcheck.yaml" || name == "meshcheck-baseline.json"
}

// statesRule reports whether an offset lies where a repo says what must not be written: in the config, or in such a paragraph of a guide.
func (t *text) statesRule(offset int) bool {
	if !t.isGuide() {
		return t.isConfig() && !strings.Contains(t.lineBefore(offset), "#")
	}
	statement := strings.Join(strings.Fields(t.paragraphAt(offset)), " ")
	return holdsAny(statement, "leak|never|do not|don't|must not|forbid|prohibit|strip|avoid|banned|keep |, not |instead of") &&
		holdsAny(statement, "leak|public|word|mention|say|term")
}

// mapsRepos reports whether an offset lies where the mesh's repos are listed.
func (t *text) mapsRepos(offset int) bool {
	return t.isConfig() || (t.isGuide() && strings.HasPrefix(strings.TrimSpace(t.lineBefore(offset)), "|"))
}

// paragraphAt returns the paragraph or list item around an offset, with the line or heading that leads in to its list.
func (t *text) paragraphAt(offset int) string {
	from := max(0, offset-maxStatement)
	var lead, paragraph string
	for line := range strings.Lines(t.lower[from:min(len(t.lower), offset+maxStatement)]) {
		marker, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		isItem := marker != "" && strings.Trim(marker, "-*+.)0123456789") == ""
		if isItem || marker == "" || marker[0] == '#' {
			if from > offset {
				break
			}
			if strings.HasSuffix(strings.TrimRight(paragraph, "* \n"), ":") || strings.HasPrefix(paragraph, "#") {
				lead = paragraph
			}
			if paragraph = ""; strings.HasPrefix(marker, "#") {
				lead = ""
			}
		} else if strings.TrimSpace(paragraph) == "" {
			lead = ""
		}
		paragraph, from = paragraph+line, from+len(line)
	}
	return lead + paragraph
}
