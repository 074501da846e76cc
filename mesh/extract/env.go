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

func declareEnv(r *Repo, owner Owner, into *contract.Surface) []fact.Problem {
	product := r.product(owner)
	problems := r.variables(owner, product, into)
	if len(r.files.Files()) == 0 { // a surface file stands in
		return problems
	}
	spelled := r.spelledNames(product.Owns)
	for i := range into.Env {
		into.Env[i].Spelled = spelled
		// How a private server is set up need not be documented.
		into.Env[i].Hidden = into.Env[i].Hidden || !owner.Public && owner.Role == "control-plane"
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

// isEnvExample reports whether a file shows the variables that a user may set.
func isEnvExample(file string) bool {
	parts := strings.Split(strings.ToLower(path.Base(file)), ".")
	return slices.Contains(parts, "env") && !isProgram(file) && summarizerFor(file, nil) == nil
}
