package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

var (
	foreignFolder = lazy.Regexp(`(?:^|/)(?:vendor|node_modules|\.?venv|(?:site|dist)-packages|_vendor|\.tox|third_party|testdata|fixtures|__fixtures__|__snapshots__|__mocks__|\.changeset)/`)
	testOrBuild   = lazy.Regexp(`(?:^|/)(?:tests?|__tests__|e2e|dist)/|(?:_test|[._-](?:test|spec)|\.min|\.d)\.(?:go|[cm]?[jt]sx?|sh|py)$|(?:^|/)(?:test_[^/]*\.py|tests\.py|conftest\.py|package-lock\.json|pnpm-lock\.yaml)$`)
	// In lower case and below the top, "history" may be the page of a command.
	history = lazy.Regexp(`(?:(?:^|/)(?:CHANGES|HISTORY|NEWS|(?i:change-?logs?|release[-_ ]?notes|whats-new|upgrading|migrating|migration(?:[-_]guide)?))|^(?i:changes|history|news))(?:/.*|[-_.][^/]*|)\.(?i:mdx?|txt)$`)
)

// onlyMentions reports whether a file is a test, a changelog or someone else's code.
func onlyMentions(file string) bool {
	isPage := strings.EqualFold(path.Ext(file), ".md") || strings.EqualFold(path.Ext(file), ".mdx")
	return foreignFolder().MatchString(file) || history().MatchString(file) || (!isPage && testOrBuild().MatchString(file))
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
