package contract

import (
	"slices"
	"strings"
)

// AnyEnding ends the name of a family of variables whose names are computed, as in ACME_PLUGIN_*.
const AnyEnding = "*"

// Env is an environment variable that a repo reads. A Hidden one is not named after the product, and may be anyone's.
type Env struct {
	Named
	// Spelled holds the product's names anywhere in the repo's code, which it may read in ways that are not followed. A surface file has none.
	Spelled map[string]bool `json:"-"`
}

// Kind implements Symbol.
func (*Env) Kind() Kind { return EnvKind }

// Traits implements Symbol.
func (*Env) Traits() [][2]string { return nil }

// EnvPrefix is the first word of a variable's name.
func EnvPrefix(name string) string {
	prefix, _, _ := strings.Cut(name, "_")
	return prefix
}

// MayRead reports whether any repo may read a variable that it does not declare.
func (s *Symbols) MayRead(name string) bool {
	return s.IsPartial(EnvKind) || slices.ContainsFunc(All[*Env](s), func(env *Env) bool { return env.Spelled == nil || env.Spelled[name] })
}
