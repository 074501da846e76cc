package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// In lower case and below the top, "history" may be the page of a command.
var history = lazy.Regexp(`(?:(?:^|/)(?:CHANGES|HISTORY|NEWS|(?i:change-?logs?|release[-_ ]?notes|whats-new|upgrading|migrating|migration(?:[-_]guide)?))|^(?i:changes|history|news))(?:/.*|[-_.][^/]*|)\.(?i:mdx?|txt)$`)

// onlyMentions reports whether a file is a test, a changelog or someone else's code.
// Every path of a repo is put to it several times, so it goes without patterns where it can.
func onlyMentions(file string) bool {
	return isForeign(file) || (!isMarkdown(file) && isTestOrBuilt(file)) || isHistory(file)
}

func isMarkdown(file string) bool {
	return strings.EqualFold(path.Ext(file), ".md") || strings.EqualFold(path.Ext(file), ".mdx")
}

func liesIn(file string, isWanted func(folder string) bool) bool {
	for {
		folder, rest, isFolder := strings.Cut(file, "/")
		if file = rest; !isFolder || isWanted(folder) {
			return isFolder
		}
	}
}

func isForeign(file string) bool {
	return liesIn(file, func(folder string) bool {
		switch folder {
		case "vendor", "node_modules", "venv", ".venv", "site-packages", "dist-packages", "_vendor", ".tox", "third_party",
			"testdata", "fixtures", "__fixtures__", "__snapshots__", "__mocks__", ".changeset":
			return true
		}
		return false
	})
}

var (
	testOrBuildFolders = []string{"test", "tests", "__tests__", "e2e", "dist"}
	testOrBuildNames   = []string{"tests.py", "conftest.py", "package-lock.json", "pnpm-lock.yaml"}
	testOrBuildEndings = []string{".test", "_test", "-test", ".spec", "_spec", "-spec", ".min", ".d"}
	codeExtension      = lazy.Regexp(`^\.(?:go|[cm]?[jt]sx?|sh|py)$`)
)

func isTestOrBuilt(file string) bool {
	name, extension := path.Base(file), path.Ext(file)
	endsIn := func(ending string) bool { return strings.HasSuffix(name[:len(name)-len(extension)], ending) }
	return liesIn(file, func(folder string) bool { return slices.Contains(testOrBuildFolders, folder) }) ||
		slices.Contains(testOrBuildNames, name) || (extension == ".py" && strings.HasPrefix(name, "test_")) ||
		(slices.ContainsFunc(testOrBuildEndings, endsIn) && (extension == ".go" || codeExtension().MatchString(extension)))
}

var historyWords = []string{"change", "history", "new", "release", "upgrading", "migrati"}

func isHistory(file string) bool {
	if !isMarkdown(file) && !strings.EqualFold(path.Ext(file), ".txt") {
		return false
	}
	lower := strings.ToLower(file)
	return slices.ContainsFunc(historyWords, func(word string) bool { return strings.Contains(lower, word) }) && history().MatchString(file)
}

// MayHoldFacts reports whether a change to the file could alter a declaration or a use.
func MayHoldFacts(file string) bool {
	// A package of the program may lie in a folder that is named like one for tests.
	return (isGo(file) && !strings.HasSuffix(file, "_test.go")) || (!onlyMentions(file) && (path.Ext(file) == "" || summarizerFor(file, nil) != nil))
}

var (
	unreadCode = strings.Fields(".rb .rs .java .kt .scala .cs .php .swift .dart .ex .lua .ps1 .astro")
	unreadTest = lazy.Regexp(`(?:^|/)test_[^/]*$|(?:_test|_spec|Tests?)\.\w+$`)
)

// IsUnreadCode reports whether a file is a program that could use a surface, in a language that is not read.
func IsUnreadCode(file string) bool {
	return slices.Contains(unreadCode, path.Ext(file)) && !onlyMentions(file) && !unreadTest().MatchString(file)
}
