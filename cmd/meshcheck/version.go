package main

import (
	"cmp"
	"runtime/debug"
)

// stampedVersion is set by .ci/build. Any other build has the version that Go gives its module.
var stampedVersion string

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(stampedVersion, build.Main.Version, "(devel)")
	}
	return cmp.Or(stampedVersion, "(devel)")
}
