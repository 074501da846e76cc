package helptext

import (
	"regexp"

	"github.com/meshcheck/meshcheck/mesh/contract"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

const helpFlag = "--help"

// layout is what a page tells of the library that printed it.
type layout struct {
	mark   func() *regexp.Regexp
	parser contract.Parser
	// before and after surround a flag that is asked about, so that help is shown even if the flag
	// swallows the next word. They are nil for a library that shows help without checking other flags.
	before, after []string
	// greedy says that a variadic positional may take an unknown flag and all that follows it.
	greedy bool
	// untyped says that a flag with no placeholder may still take a value.
	untyped bool
}

var once, twice = []string{helpFlag}, []string{helpFlag, helpFlag}

var (
	cobraLayout    = layout{mark: lazy.Regexp(`(?m)^ +(?:-h, )?--help +(?:help for \S|Show help for command$)|^Use ".*--help" for more information about a command|^(?:Global Flags:|INHERITED FLAGS)$`), parser: contract.Cobra, before: once, after: once}
	urfaveV3Layout = layout{mark: lazy.Regexp(`(?ms)^NAME:$.*^USAGE:$.*(?:\[command \[command options\]\]|\[options\]|^ +--[\w-]+ (?:string|int|duration)[ ,]|^OPTIONS:$.*^GLOBAL OPTIONS:$)`), parser: contract.UrfaveV3, after: twice}
	urfaveV2Layout = layout{mark: lazy.Regexp(`(?ms)^NAME:$.*^USAGE:$.*--help, -h +show help`), parser: contract.UrfaveV2, before: once, after: once}
	goFlagLayout   = layout{mark: lazy.Regexp(`\AUsage of \S+:\n  -`), parser: contract.GoFlag, after: twice}
	clickLayout    = layout{mark: lazy.Regexp(`--help +Show this message and exit\.`), before: once, after: once}
	clapLayout     = layout{mark: lazy.Regexp(`(?m)^ +-h, --help\s+Print help(?:$| \(| information)`), after: twice, greedy: true}
	yargsLayout    = layout{mark: lazy.Regexp(`--help +Show help +\[boolean\]`), untyped: true}
	// Commander, argparse and hand-written pages need no rules of their own.
	plainLayout = layout{}
)

func layoutOf(text string) layout {
	for _, known := range []layout{urfaveV3Layout, urfaveV2Layout, cobraLayout, goFlagLayout, clickLayout, clapLayout, yargsLayout} {
		if known.mark().MatchString(text) {
			return known
		}
	}
	return plainLayout
}
