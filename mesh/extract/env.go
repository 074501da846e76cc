package extract

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/envvars"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.EnvKind}, declare: declareEnv, seek: seekEnv})
}

// maxWrapping is how many wrappers deep a variable is followed.
const maxWrapping = 4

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

func declareEnv(r *Repo, owner Owner, into *contract.Surface) []fact.Problem {
	if !owner.Public && owner.Role == "control-plane" {
		return nil
	}
	product := r.product(owner)
	problems := r.variables(owner, product, into)
	if len(r.files.Files()) == 0 { // a surface file stands in
		return problems
	}
	spelled := r.spelledNames(product.Owns)
	for i := range into.Env {
		into.Env[i].Spelled = spelled
	}
	if len(into.Env) == 0 && len(spelled) > 0 {
		into.Partial = append(into.Partial, contract.Partial{Kind: contract.EnvKind})
	}
	return problems
}

// product collects the names that the repo's own variables may start with.
func (r *Repo) product(owner Owner) envvars.Product {
	product := envvars.Product{}
	for _, program := range owner.Programs {
		product.NamedAfter(program)
	}
	// A plugin is often named after its host, so only the scope of its package counts.
	names := slices.Concat(slices.Collect(maps.Keys(r.goModules())), slices.Collect(maps.Keys(r.npmPackages())))
	for _, name := range names {
		if scope, _, scoped := strings.Cut(name, "/"); scoped && strings.HasPrefix(scope, "@") && !envvars.IsForeign(strings.ToUpper(scope[1:])) {
			for word := range strings.SplitSeq(scope, "-") {
				product.NamedAfter(word)
			}
		} else if owner.Role != "plugin" && (r.goModules()[name] == "." || r.npmPackages()[name] == ".") {
			product.NamedAfter(path.Base(golang.Unversioned(name)))
		}
	}
	return product
}

// variables declares what the repo's shipped code and its flags read.
func (r *Repo) variables(owner Owner, product envvars.Product, into *contract.Surface) []fact.Problem {
	reader, problems := r.readEnvironment(r.ownFiles(func(file string) bool { return isShipped(owner.Role, file) }))
	reads := slices.Concat(flagVariables(owner.Known), reader.Reads)
	var names []string
	for _, read := range reads {
		if envvars.IsName(read.Text) {
			names = append(names, read.Text)
		}
	}
	for _, prefix := range reader.Prefixes {
		product.NamedAfter(prefix)
	}
	product.Infer(names)
	if reader.Opaque {
		reads = append(reads, slices.DeleteFunc(reader.Spelled, func(word fact.Word) bool { return !product.Owns(word.Text) || strings.HasSuffix(word.Text, "_") })...)
	}
	isPartial, seen := len(reader.Prefixes) > 0 || len(problems) > 0, map[string]bool{}
	for _, read := range reads {
		name, _, isComputed := strings.Cut(read.Text, fact.Hole)
		isOwn := product.Owns(name)
		switch {
		case !envvars.IsName(name) || (!isOwn && (isComputed || envvars.IsForeign(name))):
			continue
		case isComputed && name == contract.EnvPrefix(name)+"_":
			isPartial = true
			continue
		case isComputed:
			name += contract.AnyEnding
		}
		if !seen[name] {
			seen[name], into.Env = true, append(into.Env, contract.Env{Named: contract.Named{Name: name, Hidden: !isOwn || isComputed, Place: read.Place}})
		}
	}
	slices.SortFunc(into.Env, func(a, b contract.Env) int { return strings.Compare(a.Name, b.Name) })
	if isPartial {
		into.Partial = append(into.Partial, contract.Partial{Kind: contract.EnvKind})
	}
	return problems
}

func flagVariables(known *contract.Surface) (reads []fact.Word) {
	for _, command := range append([]contract.Command{{Flags: known.GlobalFlags}}, known.Commands...) {
		for _, flag := range command.Flags {
			for _, name := range flag.Env {
				reads = append(reads, fact.Word{Text: name, Place: flag.Place})
			}
		}
	}
	return reads
}

// readEnvironment reads the files that touch the environment, then those that call their wrappers, and so on.
func (r *Repo) readEnvironment(files []string) (*envvars.Reader, []fact.Problem) {
	reader := envvars.NewReader(r.loader)
	var mutex sync.Mutex
	var direct []fact.Word
	var all []string
	var problems []fact.Problem
	words := append([]string{`env:"`, "${"}, envvars.Markers...)
	for round := 0; round <= maxWrapping && len(words) > 0; round++ {
		found, unread := r.candidates(files, func(file string, text []byte) bool {
			isShell := isShellScript(file, text)
			if !containsAny(text, words) || isMinified(file, text) || (round == 0 && !isShell && !containsAny(text, words[:1]) && !containsAny(text, words[2:])) {
				return false
			}
			if round == 0 {
				reads := directReads(file, text, isShell)
				mutex.Lock()
				direct = append(direct, reads...)
				mutex.Unlock()
			}
			return !isShell && r.summarize(file, text) != nil
		})
		if round == 0 {
			problems = unread
		}
		for _, file := range found {
			if code := r.summaries[file].code; code != nil && code.Lang != ir.Shell {
				reader.Read(file, code)
			}
		}
		all, words = append(all, found...), nil
		for _, wrapper := range reader.NewWrappers() {
			words = append(words, wrapper+"(")
		}
	}
	reader.Reads = append(reader.Reads, direct...)
	slices.SortStableFunc(reader.Reads, func(a, b fact.Word) int { return a.Place.Compare(b.Place) })
	return reader, append(problems, r.problems(slices.Compact(slices.Sorted(slices.Values(all))))...)
}

func isShellScript(file string, text []byte) bool {
	l := languageOf(file, text)
	return l != nil && l.lang == ir.Shell
}

// directReads lists the inputs of a shell script, or the variables that Go struct tags name.
func directReads(file string, text []byte, isShell bool) (reads []fact.Word) {
	if isShell {
		for _, input := range shell.VariablesOf(text).Inputs {
			reads = append(reads, fact.Word{Text: input.Text, Place: input.Place.In(file)})
		}
	}
	if !isGo(file) || !containsAny(text, []string{`env:"`, `envconfig:"`}) {
		return reads
	}
	for _, field := range golang.Tags(file, text) {
		names, _, _ := strings.Cut(field.Tag.Get("env")+field.Tag.Get("envconfig"), ",")
		reads = append(reads, fact.Word{Text: names, Place: field.Place})
		if prefix := field.Tag.Get("envPrefix") + field.Tag.Get("env-prefix"); prefix != "" {
			reads = append(reads, fact.Word{Text: prefix + fact.Hole, Place: field.Place})
		}
	}
	return reads
}

// spelledNames lists the wanted names in all files but documents, tests and unread languages included.
func (r *Repo) spelledNames(wanted func(name string) bool) map[string]bool {
	var mutex sync.Mutex
	names := map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(r.files.Files()), func(file string) bool { return isProse(file) || isEnvExample(file) })
	r.files.Scan(files, func(_ string, text []byte, _ error) {
		for _, name := range envvars.Names(text) {
			if wanted(string(name)) && !bytes.HasSuffix(name, []byte("_")) {
				mutex.Lock()
				names[string(name)] = true
				mutex.Unlock()
			}
		}
	})
	return names
}

func isProse(file string) bool {
	return slices.Contains(strings.Fields(".md .markdown .mdx .mdc .mdoc .markerb .rst .adoc .txt"), path.Ext(file)) || strings.Contains(file, ".md.")
}

// isEnvExample reports whether a file shows the variables that a user may set.
func isEnvExample(file string) bool {
	parts := strings.Split(strings.ToLower(path.Base(file)), ".")
	return slices.Contains(parts, "env") && !isProgram(file) && summarizerFor(file, nil) == nil
}
