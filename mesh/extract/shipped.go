package extract

import (
	"path"
	"slices"
	"strings"
)

var (
	developerFolders = strings.Fields("hack script scripts example examples _example _examples sample samples demo demos doc docs contrib bench benchmark benchmarks " +
		"evals integration integration-tests testutil testutils testing .github .ci .husky .buildkite .circleci")
	developerFiles = strings.Fields("build*.sh build.*[jt]s release*.sh publish*.sh test*.sh ci.sh ci-*.sh *.config.* magefile.go setup.py conftest.py noxfile.py")
)

// isShipped reports whether a file is code that the product's users run, and not an example or a step of its build.
func isShipped(role, file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	if role == "plugin" && (folders[0] != "scripts" || !slices.Contains(scriptExtensions, path.Ext(file))) { // its host runs its scripts
		folders = slices.DeleteFunc(folders, func(folder string) bool { return folder == "scripts" })
	}
	return isProgram(file) && !strings.HasPrefix(file, "tools/") &&
		!slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(developerFolders, folder) }) &&
		!slices.ContainsFunc(developerFiles, func(pattern string) bool { matches, _ := path.Match(pattern, path.Base(file)); return matches })
}

func isProse(file string) bool {
	return slices.Contains(strings.Fields(".md .markdown .mdx .mdc .mdoc .markerb .rst .adoc .txt"), path.Ext(file)) || strings.Contains(file, ".md.")
}
