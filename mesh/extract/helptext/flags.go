package helptext

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// longOffset is how far a flag with no short name is indented beyond "-x, ".
const longOffset = len("-x, ")

var (
	columnGap = lazy.Regexp(`\s{2,}|\t`)
	// A name, or a placeholder with any commas and dashes that its brackets hold.
	flagToken   = lazy.Regexp(`--?(?:\[no-\])?[A-Za-z\d?][\w-]*(?:\.\w[\w-]*)*|\[[^\]]*\]+|<[^>]*>|\{[^}]*\}|[^\s,/|=][^\s,\[]*`)
	yargsType   = lazy.Regexp(`\[(boolean|count|string|number|array)\]`)
	aliasesNote = lazy.Regexp(`\[alias(?:es)?: ([^\]]+)\]`)
	trailingTag = lazy.Regexp(`(?:\s*(?:\[[^\[\]]*\]|\(default[: ].*\)))+$`)
)

var typeOfPlaceholder = map[string]string{
	"boolean": "bool", "count": "count", "duration": "duration",
	"int": "int", "int32": "int", "int64": "int", "uint": "int", "uint32": "int", "uint64": "int", "integer": "int",
	"float": "float", "float32": "float", "float64": "float", "number": "float",
	"strings": "list", "stringarray": "list", "stringtostring": "list", "ints": "list", "array": "list",
}

// readFlags adds the flags that a section lists.
func (p *page) readFlags(s section, flags []contract.Flag) []contract.Flag {
	starts := flagStarts(s.lines)
	for i, start := range starts {
		end := len(s.lines)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		spec, description := splitColumns(s.lines[start].text)
		for _, more := range s.lines[start+1 : end] {
			if more.indent > s.lines[start].indent {
				description += " " + more.text
			}
		}
		for _, flag := range p.parseFlag(spec, strings.TrimSpace(description)) {
			flags = withFlag(flags, flag)
		}
	}
	return flags
}

// flagStarts finds the lines that begin a flag, as opposed to those of a description that begin with a dash.
func flagStarts(lines []line) []int {
	margin := -1
	for _, l := range lines {
		if l.text[0] == '-' && (margin < 0 || l.indent < margin) {
			margin = l.indent
		}
	}
	if margin < 0 || margin > lines[0].indent+longOffset {
		return nil
	}
	isProseColumn := slices.ContainsFunc(lines, func(l line) bool { return l.indent == margin+longOffset && l.text[0] != '-' })
	var starts []int
	for i, l := range lines {
		if l.text[0] == '-' && (l.indent == margin || (l.indent <= margin+longOffset && !isProseColumn)) {
			starts = append(starts, i)
		}
	}
	return starts
}

func splitColumns(text string) (first, rest string) {
	if gap := columnGap().FindStringIndex(text); gap != nil {
		return text[:gap[0]], text[gap[1]:]
	}
	return text, ""
}

// parseFlag reads a spec such as "-n, --name <NAME>". A flag and its negation are two.
func (p *page) parseFlag(spec, description string) []contract.Flag {
	var names, placeholders []string
	for _, token := range flagToken().FindAllString(spec, -1) {
		switch bare, isNegatable := strings.CutPrefix(token, "--[no-]"); {
		case p.layout.parser == contract.Cobra && len(names) > 0 && !strings.Contains(spec, ", "+token):
			placeholders = append(placeholders, token) // it is any word that the description quotes, even a flag
		case isNegatable:
			names = append(names, "--"+bare, "--no-"+bare)
		case token[0] == '-' && strings.Trim(token, "-") != "":
			names = append(names, contract.Dashed(token))
		case len(names) == 0:
			return nil // a bullet, or a rule
		default:
			placeholders = append(placeholders, token)
		}
	}
	if len(names) == 0 || slices.Contains(names, helpFlag) {
		return nil
	}
	for _, alias := range notedAliases(description) {
		names = append(names, contract.Dashed(alias))
	}
	name := names[max(0, slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "--") }))]
	flags := []contract.Flag{{Name: name, Usage: summaryOf(description)}}
	flags[0].Type, flags[0].Optional = p.valueOf(placeholders, description)
	for _, other := range names {
		switch {
		case flags[0].Has(other):
		case other == "--no-"+strings.TrimPrefix(name, "--"), strings.Contains(spec, "/ "+other):
			flags = append(flags, contract.Flag{Name: other, Type: "bool", Usage: flags[0].Usage})
		default:
			flags[0].Aliases = append(flags[0].Aliases, other)
		}
	}
	return flags
}

// valueOf says what follows a flag. The type is "" where a value may or may not.
func (p *page) valueOf(placeholders []string, description string) (kind string, onlyAfterEquals bool) {
	if len(placeholders) == 0 {
		if !p.layout.untyped {
			return "bool", false
		}
		tag := yargsType().FindStringSubmatch(description)
		if tag == nil {
			return "", false
		}
		placeholders = tag[1:]
	}
	first, last := placeholders[0], placeholders[len(placeholders)-1]
	kind, isNamed := typeOfPlaceholder[strings.ToLower(first)]
	switch {
	case first == "...":
		return "count", false
	case strings.HasPrefix(last, "[="):
		return "string", true
	case strings.HasPrefix(last, "[ -"):
		return "list", false
	case first[0] == '-', first[0] == '[' && !strings.Contains(first, "|"):
		return "", false
	case isNamed && (kind != "count" || first == kind):
		return kind, false
	}
	return "string", false
}

func notedAliases(description string) []string {
	if note := aliasesNote().FindStringSubmatch(description); note != nil {
		return strings.Fields(strings.ReplaceAll(note[1], ",", " "))
	}
	return nil
}

// summaryOf is a description's first sentence, less the notes that the library adds.
func summaryOf(description string) string {
	sentence, _, _ := strings.Cut(trailingTag().ReplaceAllString(description, ""), ". ")
	return strings.Join(strings.Fields(sentence), " ")
}

func withFlag(flags []contract.Flag, flag contract.Flag) []contract.Flag {
	if slices.ContainsFunc(flags, func(other contract.Flag) bool { return other.Name == flag.Name }) {
		return flags
	}
	return append(flags, flag)
}
