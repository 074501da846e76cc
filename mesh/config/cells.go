package config

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/lazy"
	"github.com/meshcheck/meshcheck/mesh/source"
)

var (
	thisRepo = lazy.Regexp(`(?i)\bthis (repo|repository|one)\b|\byou are here\b|(^|\()(here|this|current)($|\))`)
	gitURL   = lazy.Regexp(`^(\w+://|[\w.-]+@[\w.-]+:)`)
	// remarked splits a cell at the first bracket or spaced dash outside a code span.
	remarked = lazy.Regexp("^((?:`[^`]*`|[^`])*?)(?:[(\\[]([^)\\]]*)| [—–←-] |$)")
)

func splitRemark(cell string) (main, remark string) {
	match := remarked().FindStringSubmatch(cell)
	if match == nil {
		return cell, ""
	}
	return strings.TrimSpace(match[1]), strings.TrimSpace(match[2])
}

// isOrnament is true of emoji, arrows, footnote marks and spaces.
func isOrnament(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`./\~_@`, r)
}

func nameIn(cell string) string {
	main, _ := splitRemark(cell)
	name := strings.TrimRight(strings.TrimFunc(codeOrText(main), isOrnament), "/")
	if words(name) == "" || strings.HasPrefix(name, "~~") { // struck out
		return ""
	}
	return name
}

// locationIn returns the path or URL in a cell, "" if it gives none, and the remark that follows it.
func locationIn(cell string) (location, remark string) {
	main, remark := splitRemark(cell)
	if codeSpan().MatchString(main) {
		return codeOrText(main), remark
	}
	location = strings.TrimFunc(main, isOrnament)
	if thisRepo().MatchString(location) || slices.Contains([]string{"n a", "none", "tbd", "not checked out"}, words(location)) {
		return "", remark
	}
	return location, remark
}

// rootIn tells a subfolder in brackets from a comment such as "(archived)".
func rootIn(remark, repoPath string) string {
	given := slashed(codeOrText(remark))
	root, err := source.CleanRoot(strings.TrimPrefix(given, "/"))
	if err != nil || root == "" {
		return ""
	}
	onlyCode := remark == "`"+codeOrText(remark)+"`"
	looksLikeFolder := root == "docs" || strings.Contains(given, "/") && !strings.ContainsAny(given, " :")
	if onlyCode || looksLikeFolder || repoPath != "" && checkedOut(filepath.Join(repoPath, root)) {
		return root
	}
	return ""
}

var emojiAsWords = strings.NewReplacer(
	"✅", " yes ", "✔", " yes ", "✓", " yes ", "☑", " yes ", ":white_check_mark:", " yes ", ":heavy_check_mark:", " yes ",
	"❌", " no ", "✗", " no ", "✘", " no ", "✖", " no ", "🚫", " no ", "⛔", " no ", ":x:", " no ",
	"🔒", " private ", "🔐", " private ", ":lock:", " private ",
	"🌐", " public ", "🌍", " public ", "🌎", " public ", "🌏", " public ", ":globe_with_meridians:", " public ",
	"?", " unsure ", "❓", " unsure ", "~", " unsure ",
)

// visibilityIn returns "" when a cell is unclear. It is public only if every
// word agrees, so "not public" and "public soon" are not.
func visibilityIn(cell string, question Visibility) Visibility {
	opposite := map[Visibility]Visibility{Public: Private, Private: Public}
	said := map[Visibility]bool{}
	for word := range strings.FieldsSeq(words(emojiAsWords.Replace(cell))) {
		switch word {
		case "public", "oss", "open":
			said[Public] = true
		case "private", "internal", "closed", "proprietary":
			said[Private] = true
		case "yes", "y", "true":
			if question != "" {
				said[question] = true
			}
		case "no", "n", "false":
			said[opposite[question]] = true
		case "source", "repo", "on", "github", "npm", "mit", "apache": // these change nothing
		default:
			said[""] = true
		}
	}
	switch {
	case said[Private] && !said[Public]:
		return Private
	case said[Public] && len(said) == 1:
		return Public
	default:
		return ""
	}
}
