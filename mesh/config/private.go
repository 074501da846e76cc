package config

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// PrivateRules is the content of a PrivateFile.
type PrivateRules struct {
	Terms    []string `yaml:"terms,omitempty"`    // words that must not reach a public repo
	Internal []string `yaml:"internal,omitempty"` // surfaces that are never shared
}

// ParsePrivate reads a PrivateFile. Its errors may be shown in public, so they
// give line numbers and quote nothing from the file.
func ParsePrivate(data []byte) (PrivateRules, error) {
	r := &reader{file: PrivateFile, secret: true}
	top := r.parse(source.Decode(data))
	if top == nil || !r.checkVersion(top) {
		return PrivateRules{}, r.err()
	}
	rec := r.record(top, "the file", "terms", "internal", "version")
	rules := PrivateRules{Terms: rec.texts("terms"), Internal: rec.globs("internal")}
	if err := r.err(); err != nil {
		return PrivateRules{}, err
	}
	return rules, nil
}

// PrivateFiles lists where a checkout's PrivateFile may lie: in the row's folder, and at the top of its repo.
func (r *Repo) PrivateFiles() []string {
	if r.Path == "" {
		return nil
	}
	at := placeOf(r.Path)
	return slices.Compact([]string{filepath.Join(at.dir, PrivateFile), filepath.Join(cmp.Or(at.top, at.dir), PrivateFile)})
}
