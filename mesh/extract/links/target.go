package links

import (
	"bytes"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/markdown"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var (
	// What an example writes in the place of a target, as all of it and as a part.
	standIns      = strings.Fields("url link href src path file image img todo tbd here none null")
	standInParts  = strings.Fields("... … path/to/ path-to- path_to_ link-to- link_to_ url-to- your- your_ xxx nnn yyyy")
	promptFolders = []string{"/skills/", "/commands/", "/agents/", "/prompts/"}
)

// pathOf returns the path that a target spells, or "" if it is an address, an anchor, an alias or computed.
func pathOf(target string) string {
	if end := strings.IndexAny(target, "#?"); end >= 0 {
		target = target[:end]
	}
	if target == "" || strings.ContainsAny(target, ":{}<>[]$*|`\"\\"+fact.Hole) || strings.ContainsAny(target[:1], "@~!=^'(") || strings.HasPrefix(target, "//") {
		return ""
	}
	decoded, _ := url.PathUnescape(target)
	return decoded
}

// isStandIn reports whether a link only shows where one would go, or is code that reads like one: `table[key](value)`.
func isStandIn(file string, link markdown.Link, target string) bool {
	lower := strings.ToLower(target)
	if slices.Contains(standIns, lower) || slices.ContainsFunc(standInParts, func(part string) bool { return strings.Contains(lower, part) }) {
		return true
	}
	// A prompt shows the model what to write, links and all.
	if path.Ext(target) == "" && target[0] != '.' && slices.ContainsFunc(promptFolders, func(folder string) bool { return strings.Contains("/"+file, folder) }) {
		return true
	}
	isWord := !strings.Contains(target, "/") && path.Ext(target) == ""
	return isWord && !strings.HasPrefix(target, "LICEN") && !strings.Contains(strings.ToLower(link.Label), lower)
}

// mayHoldBroken looks at the bytes after whatever may open a target, so that a page whose every target is sound is not parsed.
func (c *Checker) mayHoldBroken(file string, text []byte) bool {
	const longTarget = 2 << 10 // left to the parser, or unclosed links would each be read to the end of their line
	for _, opener := range []string{"](", "]:", "href=", "src="} {
		for rest, found := text, true; found; {
			if _, rest, found = bytes.Cut(rest, []byte(opener)); !found {
				break
			}
			written := bytes.TrimLeft(rest, " \n\"'")
			if end := bytes.IndexAny(written[:min(len(written), longTarget)], ")\"'\n"); end >= 0 {
				written = written[:end]
			} else if len(written) > longTarget {
				return true
			}
			target := pathOf(string(written))
			if first, _, _ := bytes.Cut(written, []byte(" ")); bytes.ContainsAny(written, "<\\ ") && !bytes.Contains(first, []byte("://")) && written[0] != '#' {
				return true
			}
			if isJudged(target) && c.Lacks(from(path.Dir(file), target)) {
				return true
			}
		}
	}
	return false
}

// isJudged leaves out a path from the top that may as well be an address on a site.
func isJudged(target string) bool { return target != "" && (!path.IsAbs(target) || isPage(target)) }

func from(folder, target string) string {
	if path.IsAbs(target) {
		folder = "."
	}
	return path.Join(folder, target)
}

func isPage(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".markerb", ".mdoc"}, strings.ToLower(path.Ext(file)))
}
