package config

import "github.com/meshcheck/meshcheck/mesh/source"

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
