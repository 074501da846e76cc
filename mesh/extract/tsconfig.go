package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// alias is an entry of compilerOptions.paths. It holds for the files below folder.
type alias struct{ folder, pattern, target string }

func (l *loader) aliases() []alias { return lazy.Get(&l.learnt, "aliases", l.readAliases) }

// readAliases lists the aliases of every tsconfig and jsconfig, the innermost first.
func (l *loader) readAliases() []alias {
	var aliases []alias
	for _, file := range named(l.whole(), "tsconfig.json", "tsconfig.base.json", "tsconfig.app.json", "jsconfig.json") {
		folder := path.Dir(file)
		if isForeign(file) {
			continue
		}
		options := l.repo.root(file).Get("compilerOptions")
		base := path.Join(folder, options.Get("baseUrl").String())
		for _, entry := range options.Get("paths").All() {
			for _, target := range entry.All() {
				aliases = append(aliases, alias{folder, entry.Key, path.Join(base, target.Text)})
			}
		}
		if options.Get("baseUrl") != nil {
			aliases = append(aliases, alias{folder, "*", path.Join(base, "*")})
		}
	}
	slices.SortStableFunc(aliases, func(a, b alias) int { return cmp.Compare(len(b.folder), len(a.folder)) })
	return aliases
}

func (l *loader) resolveAlias(from, spec string) (string, bool) {
	for _, a := range l.aliases() {
		prefix, isWildcard := strings.CutSuffix(a.pattern, "*")
		rest, matches := strings.CutPrefix(spec, prefix)
		if matches && (isWildcard || rest == "") && (a.folder == "." || strings.HasPrefix(from, a.folder+"/")) {
			if file, ok := l.scriptAt(strings.Replace(a.target, "*", rest, 1)); ok {
				return file, true
			}
		}
	}
	return "", false
}
