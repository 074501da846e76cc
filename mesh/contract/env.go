package contract

import (
	"slices"
	"strings"
)

// AnyEnding ends the name of a family of variables whose names are computed, as in ACME_PLUGIN_*.
const AnyEnding = "*"

// Env is an environment variable that a repo reads. A Hidden one is not named after the product, and may be anyone's.
//
// A Partial of this kind has in its Type one name that the repo spells, and may read in a way that was not followed.
type Env struct {
	Named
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
	return slices.ContainsFunc(s.partial, func(part Partial) bool { return part.Kind == EnvKind && (part.Type == "" || part.Type == name) })
}
