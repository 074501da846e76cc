package extract

import (
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// manifest is what the manifests of a folder, and of those above it, say of the SDKs.
type manifest struct {
	requires map[string]fact.Requirement
	// aliases are the other names that npm packages are installed under.
	aliases map[string]string
}

func (s *methodSeeker) manifestOf(file string) *manifest { return s.manifestAt(path.Dir(file)) }

func (s *methodSeeker) manifestAt(folder string) *manifest {
	if s.manifests[folder] == nil {
		m := &manifest{requires: map[string]fact.Requirement{}, aliases: map[string]string{}}
		if folder != "." {
			outer := s.manifestAt(path.Dir(folder))
			m.requires, m.aliases = maps.Clone(outer.requires), maps.Clone(outer.aliases)
		}
		s.manifests[folder] = m
		s.readPackageJSON(m, path.Join(folder, "package.json"))
		s.readGoMod(m, path.Join(folder, "go.mod"))
		s.readRequirements(m, folder)
	}
	return s.manifests[folder]
}

func (m *manifest) unaliased(spec string) string {
	for name := spec; name != "." && name != "/"; name = path.Dir(name) {
		if actual := m.aliases[name]; actual != "" {
			return actual + spec[len(name):]
		}
	}
	return spec
}

// require notes a release for a package, and for those below it.
func (s *methodSeeker) require(m *manifest, name string, release fact.Requirement) {
	for pkg := range s.packages {
		if pkg == name || strings.HasPrefix(pkg, name+"/") || strings.HasPrefix(pkg, name+".") {
			m.requires[pkg] = release
		}
	}
}

func (s *methodSeeker) readPackageJSON(m *manifest, file string) {
	if !s.whole().Has(file) {
		return
	}
	root := s.root(file)
	for _, dependency := range slices.Concat(root.Get("peerDependencies").All(), root.Get("devDependencies").All(), root.Get("dependencies").All()) {
		name, release := dependency.Key, dependency.Text
		switch protocol, rest, _ := strings.Cut(release, ":"); protocol {
		case "file", "link":
			name, release = s.root(path.Join(path.Dir(file), rest, "package.json")).Get("name").String(), ""
		case "npm":
			if name, release = rest, ""; strings.LastIndexByte(rest, '@') > 0 {
				name, release = rest[:strings.LastIndexByte(rest, '@')], rest[strings.LastIndexByte(rest, '@')+1:]
			}
		}
		if name != dependency.Key && s.packages[contract.ScriptSDK+":"+name] != nil {
			m.aliases[dependency.Key] = name
		}
		s.require(m, contract.ScriptSDK+":"+name, fact.Requirement{Release: release, File: file})
	}
}

func (s *methodSeeker) readGoMod(m *manifest, file string) {
	if !s.whole().Has(file) {
		return
	}
	text, _ := s.whole().Read(file)
	parsed, err := modfile.Parse(file, text, nil)
	if err != nil {
		return
	}
	for _, required := range parsed.Require {
		release := fact.Requirement{Release: required.Mod.Version, File: file, Locked: s.whole().Has(path.Join(path.Dir(file), "go.sum"))}
		if slices.ContainsFunc(parsed.Replace, func(r *modfile.Replace) bool { return r.Old.Path == required.Mod.Path && r.New.Version == "" }) {
			release = fact.Requirement{}
		}
		s.require(m, contract.GoSDK+":"+required.Mod.Path, release)
	}
}

// readRequirements takes Python's name==1.2.3, which allows one release alone.
func (s *methodSeeker) readRequirements(m *manifest, folder string) {
	for _, name := range []string{"pyproject.toml", "requirements.txt"} {
		file := path.Join(folder, name)
		if !s.whole().Has(file) {
			continue
		}
		text, _ := s.whole().Read(file)
		lines := append(strings.Fields(string(text)), stringsIn(s.root(file).Get("project").Get("dependencies"))...)
		for _, line := range lines {
			if project, release, isPinned := strings.Cut(strings.ReplaceAll(line, " ", ""), "=="); isPinned {
				project, _, _ = strings.Cut(strings.ToLower(project), "[")
				s.require(m, contract.PythonSDK+":"+strings.ReplaceAll(project, "-", "_"), fact.Requirement{Release: strings.TrimSuffix(release, ";"), File: file})
			}
		}
	}
}
