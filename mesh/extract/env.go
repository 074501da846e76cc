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
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func init() {
	namedKinds = append(namedKinds, namedKind{kinds: []contract.Kind{contract.EnvKind}, declare: declareEnv, seek: seekEnv})
}

func declareEnv(e *Extractor, owner Owner) (*contract.Surface, []fact.Problem) {
	ofFlags := flagVariables(owner.Known)
	owner.Known = nil
	return gatherDeclarations(e, func(e *Extractor, into *contract.Surface) []fact.Problem {
		product := recall(e, func(r *Repo) envvars.Product { return r.product(owner) }, "product", owner)
		environment := e.environment(owner.Role)
		environment.declare(ofFlags, product, into)
		if len(e.repo.Own.Files()) == 0 { // a surface file stands in
			return environment.Problems
		}
		var starts []string
		for _, prefix := range slices.Sorted(maps.Keys(product)) {
			starts = append(starts, prefix+"_")
		}
		spelled := e.spelledNames(starts, product.Owns)
		for i := range into.Env {
			into.Env[i].Spelled = spelled
			// How a private server is set up need not be documented.
			into.Env[i].Hidden = into.Env[i].Hidden || !owner.Public && owner.Role == "control-plane"
		}
		if len(into.Env) == 0 && len(spelled) > 0 {
			into.Partial = append(into.Partial, contract.Partial{Kind: contract.EnvKind})
		}
		return environment.Problems
	}, "env", owner, ofFlags)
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

// declare adds what the repo's shipped code and its flags read.
func (found *environment) declare(ofFlags []fact.Word, product envvars.Product, into *contract.Surface) {
	reads := slices.Concat(ofFlags, found.Reads)
	var names []string
	for _, read := range reads {
		if envvars.IsName(read.Text) {
			names = append(names, read.Text)
		}
	}
	for _, prefix := range found.Prefixes {
		product.NamedAfter(prefix)
	}
	product.Infer(names)
	if found.Opaque {
		reads = append(reads, slices.DeleteFunc(found.Spelled, func(word fact.Word) bool { return !product.Owns(word.Text) || strings.HasSuffix(word.Text, "_") })...)
	}
	isPartial, seen := len(found.Prefixes) > 0 || len(found.Problems) > 0, map[string]bool{}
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

// spelledNames lists the wanted names, each of which holds one of the words, in all files but documents, tests and unread languages included.
func (e *Extractor) spelledNames(words []string, wanted func(name string) bool) map[string]bool {
	all := map[string]bool{}
	files := slices.DeleteFunc(slices.Clone(e.repo.Own.Containing(words)), func(file string) bool { return isProse(file) || isEnvExample(file) })
	e.inShards(files, func(e *Extractor, shard []string) {
		for name := range recall(e, func(r *Repo) map[string]bool { return r.namesIn(shard, words) }, "spelled", words, shard) {
			if wanted(name) {
				all[name] = true
			}
		}
	})
	return all
}

func (r *Repo) namesIn(files, words []string) map[string]bool {
	var mutex sync.Mutex
	names := map[string]bool{}
	r.files.Scan(files, func(_ string, text []byte, _ error) {
		if !containsAny(text, words) {
			return
		}
		for _, name := range envvars.Names(text) {
			if containsAny(name, words) && !bytes.HasSuffix(name, []byte("_")) {
				mutex.Lock()
				names[string(name)] = true
				mutex.Unlock()
			}
		}
	})
	return names
}

// isEnvExample reports whether a file shows the variables that a user may set.
func isEnvExample(file string) bool {
	parts := strings.Split(strings.ToLower(path.Base(file)), ".")
	return slices.Contains(parts, "env") && !isProgram(file) && summarizerFor(file, nil) == nil
}
