package usage

import (
	"strings"

	"golang.org/x/mod/semver"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// AtPin says that the use was resolved against the very release that its repo is built with.
func (r *Ref) AtPin() {
	if missing, ok := r.Detail.(MissingMethod); ok {
		missing.Required = nil
		r.Detail = missing
	}
}

// otherRelease returns a requirement unless it allows the release that was read, or nothing shows that it does not.
func otherRelease(pkg *contract.Method, required fact.Requirement) *fact.Requirement {
	bare := strings.TrimLeft(required.Release, "^~=v")
	wanted := "v" + strings.TrimRight(bare, ".x*")
	if pkg == nil || !semver.IsValid(wanted) {
		return nil
	}
	read, part := "v"+pkg.Version, semver.Canonical
	switch dots := strings.Count(wanted, "."); {
	case dots == 0 || (required.Release[0] == '^' && semver.Major(wanted) != "v0"):
		part = semver.Major
	case dots == 1 || required.Release[0] == '^' || required.Release[0] == '~':
		part = semver.MajorMinor
	}
	if ((!semver.IsValid(read) || read == "v0.0.0") && !required.Locked) || (part(read) == part(wanted) && semver.Compare(read, wanted) >= 0) {
		return nil
	}
	return &required
}
