package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	outputFolders = strings.Fields("dist build out target node_modules vendor coverage generated _build _site")
	// Braces mean nothing to git.
	literalBraces = strings.NewReplacer("{", `\{`, "}", `\}`)
)

// IsOutput reports whether a path lies in a folder that is named like one that a build fills, and that the repo lacks.
func (l *Layout) IsOutput(target string) bool {
	return slices.ContainsFunc(append(Above(target), target), func(folder string) bool {
		return slices.Contains(outputFolders, path.Base(folder)) && !l.Has(folder)
	})
}

// Ignores reports whether the repo's .gitignore files cover a path, be it a file or a folder.
func (l *Layout) Ignores(target string) bool {
	if Leaves(target) || target == "." {
		return false
	}
	ignored := false
	for _, folder := range slices.Backward(Above(target)) {
		for _, rule := range l.ignoreRules(folder) {
			if doublestar.MatchUnvalidated(rule.glob, strings.TrimPrefix(target, folder+"/")) {
				ignored = !rule.excepts
			}
		}
	}
	return ignored || l.Ignores(path.Dir(target))
}

type ignoreRule struct {
	glob    string
	excepts bool
}

func (l *Layout) ignoreRules(folder string) (rules []ignoreRule) {
	if known, ok := l.ignores.Load(folder); ok {
		return known.([]ignoreRule)
	}
	text, _ := l.Read(path.Join(folder, ".gitignore"))
	for line := range strings.Lines(string(text)) {
		glob, excepts := strings.CutPrefix(strings.TrimSuffix(strings.TrimSpace(line), "/"), "!")
		if glob == "" || glob[0] == '#' {
			continue
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if glob = literalBraces.Replace(strings.TrimPrefix(glob, "/")); doublestar.ValidatePattern(glob) {
			rules = append(rules, ignoreRule{glob, excepts})
		}
	}
	l.ignores.Store(folder, rules)
	return rules
}
