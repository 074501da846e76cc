// Package config finds, reads and writes the description of a mesh: a
// meshcheck.yaml, or the repo-map table of a CLAUDE.md or AGENTS.md.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// The names of meshcheck's own files.
const (
	FileName    = "meshcheck.yaml"
	PrivateFile = ".meshcheck-private.yaml"
)

// BuiltinPrefix starts a Contract that names a bundled contract instead of a file.
const BuiltinPrefix = "builtin:"

// ErrNotFound means that there is neither a config file nor a repo map.
var ErrNotFound = errors.New("no " + FileName + " here or in a parent folder, and no repo-map table in a CLAUDE.md or AGENTS.md; " +
	"run `meshcheck init` to write one, or pass --config FILE")

// Role is the part that a repo plays in the mesh.
type Role string

// The roles.
const (
	ControlPlane Role = "control-plane"
	SDK          Role = "sdk"
	CLI          Role = "cli"
	Docs         Role = "docs"
	Plugin       Role = "plugin"
	Reference    Role = "reference"
)

// Visibility says whether the public can read a repo.
type Visibility string

// The visibilities.
const (
	Private Visibility = "private"
	Public  Visibility = "public"
)

// Config is a mesh.
type Config struct {
	File         string // absolute path of the config file, or of the document whose table was read
	FromRepoMap  bool
	Repos        []Repo
	Same         [][]string
	Leakguard    Leakguard
	Waivers      []Waiver
	Scenarios    []string // absolute paths of the folders that conform runs
	Integrations []Integration
	Warnings     []string // these never quote private values
}

// Repo is one row of the mesh.
type Repo struct {
	Name       string
	Path       string // absolute, or "" when none was given
	GivenPath  string // as the user wrote it, for messages
	URL        string // may hold credentials: show it through source.Redact
	Root       string // slash path inside the repo, "" for the top
	Exclude    []string
	Internal   []string
	Program    []string
	Role       Role
	Visibility Visibility
	Snapshot   string // absolute
	Binary     string // absolute
	Contract   string // "builtin:NAME", or an absolute path
	Optional   bool
	Pins       map[string]string // repo name to ref
	Wording    []Wording
}

// Wording is a word that a repo forbids, and what to use instead, if anything.
type Wording struct {
	Word string `yaml:"word"`
	Use  string `yaml:"use,omitempty"`
}

// Leakguard is the mesh-wide policy of the leak guard.
type Leakguard struct {
	Terms, Allow []string
}

// Waiver excuses a repo from having to follow a surface.
type Waiver struct {
	Repo, Subject, Command, Reason string
	// Rule makes it the waiver of a finding, in the files that File matches.
	Rule, File string
	Line       int
}

// Load reads explicitFile or, if that is empty, the nearest meshcheck.yaml from
// workDir upwards or, if there is none, the nearest repo map. Every error is a
// usage error.
func Load(workDir, explicitFile string) (*Config, error) {
	at, err := standIn(workDir)
	if err != nil {
		return nil, err
	}
	if explicitFile != "" {
		return loadExplicit(at, explicitFile)
	}
	if file := at.findConfig(); file != "" {
		return loadFile(at, file, at.show(file))
	}
	table, err := findRepoMap(at)
	if errors.Is(err, ErrNotFound) {
		// A config can name programs to run, so a sibling's is offered and never taken.
		if file := siblingConfig(at); file != "" {
			return nil, fmt.Errorf("%w; %s lists this repo, so --config %[2]s will do", err, at.show(file))
		}
	}
	if err != nil {
		return nil, err
	}
	return table.config(), nil
}

func loadExplicit(at place, given string) (*Config, error) {
	file := joinPath(at.dir, given)
	file = filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))
	if !strings.EqualFold(filepath.Ext(file), ".md") {
		return loadFile(at, file, given)
	}
	table, err := readRepoMap(at, file)
	if err != nil {
		return nil, err
	}
	if table == nil {
		return nil, fmt.Errorf("%s: no repo-map table; it needs the columns repo, path, role and public?", given)
	}
	return table.config(), nil
}

// Repo returns the row with this name, or nil.
func (c *Config) Repo(name string) *Repo {
	if i := slices.IndexFunc(c.Repos, func(r Repo) bool { return r.Name == name }); i >= 0 {
		return &c.Repos[i]
	}
	return nil
}

// readText returns a file's decoded text. Errors call the file by its shown name.
func readText(file, shown string) ([]byte, error) {
	raw, err := source.ReadFile(file, source.MaxSettingsSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: no such file; check the path, or run `meshcheck init` to write a config", shown)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read: %w", shown, errors.Unwrap(err))
	}
	return source.Decode(raw), nil
}
