package helptext

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// page is one command's help.
type page struct {
	text             string
	layout           layout
	program          string
	usage            string // what follows the command's own words, less flags
	aliases          []string
	args             []contract.Arg
	afterDashes      string
	flags, inherited []contract.Flag
	commands         []listing
	listsAllCommands bool
}

// section is a heading, in lower case, and the lines below it that are not blank.
type section struct {
	title string
	lines []line
}

type line struct {
	indent int
	text   string
}

var (
	usageHeading   = lazy.Regexp(`(?i)^usage(?: of (\S+?))?(?::\s*(.*))?$`)
	takesCommand   = lazy.Regexp(`(?i)[\[<](?:sub)?command[\]> ]|(?-i: (?:SUB)?COMMAND\b)`)
	helpRow        = lazy.Regexp(`(?m)^ +(?:-h, )?--help\b`)
	inheritedTitle = lazy.Regexp(`^(?:global|inherited) `)
	proseTitle     = lazy.Regexp(`example|^description|environment|topics|learn more|fields|^name$|^version$|^authors?$|^copyright`)
	// The parts of a usage line that stand for flags, with their values.
	flagsInUsage = lazy.Regexp(`\[(?:global|command) options\]|\[--?\w(?:[^\[\]]|\[[^\[\]]*\])*\]|(?:^|\s)--?\w[\w-]*[ =][A-Z][A-Z_]*\b`)
)

// parsePage reads the help of the command that the words name. It returns nil for text that is no help.
func parsePage(text string, words []string) *page {
	p := &page{text: text, layout: layoutOf(text)}
	sections := splitSections(text)
	// What precedes the usage is free text, which may hold lists of any kind.
	at := slices.IndexFunc(sections, func(s section) bool { return s.title == "usage" })
	if at >= 0 {
		sections = sections[at:]
	}
	if (at >= 0 || p.layout.untyped) && len(sections[0].lines) > 0 && !p.readUsage(sections[0], words) {
		return nil
	}
	for _, s := range sections {
		switch {
		case proseTitle().MatchString(s.title):
		case s.title == "aliases":
			p.readAliases(s, words)
		case inheritedTitle().MatchString(s.title) && !strings.Contains(s.title, "command") && len(words) > 0:
			p.inherited = p.readFlags(s, p.inherited)
		default:
			if s.title != "usage" || p.layout.parser == contract.GoFlag || len(sections) == 1 {
				p.flags = p.readFlags(s, p.flags)
			}
			p.readCommands(s, words)
		}
	}
	if p.layout.mark == nil && len(p.flags)+len(p.commands) == 0 && (at < 0 || !helpRow().MatchString(text)) {
		return nil
	}
	return p
}

func (p *page) isGroup() bool {
	return len(p.commands) > 0 || (len(p.args) == 0 && takesCommand().MatchString(p.usage))
}

func splitSections(text string) []section {
	sections := []section{{}}
	for raw := range strings.Lines(text) {
		content := strings.TrimSpace(raw)
		margin, _, _ := strings.Cut(raw, content)
		indent := len(strings.ReplaceAll(margin, "\t", "        "))
		last := &sections[len(sections)-1]
		switch usage := usageHeading().FindStringSubmatch(content); {
		case content == "":
		case indent > 0 || content[0] == '-':
			last.lines = append(last.lines, line{indent, content})
		case usage != nil:
			sections = append(sections, section{title: "usage"})
			if inline := cmp.Or(usage[1], usage[2]); inline != "" {
				sections[len(sections)-1].lines = []line{{text: inline}}
			}
		case len(sections) == 1 && len(last.lines) == 0 && !strings.HasSuffix(content, ":"):
			last.lines = []line{{text: content}} // yargs starts with a usage that has no heading
		default:
			sections = append(sections, section{title: strings.ToLower(strings.TrimSuffix(content, ":"))})
		}
	}
	return sections
}

// readUsage reports false for the usage of another command, as a wrapper shows that passes --help on.
func (p *page) readUsage(s section, words []string) bool {
	fields := strings.Fields(s.lines[0].text)
	p.program = path.Base(fields[0])
	for _, next := range s.lines[1:] {
		if !strings.HasPrefix(next.text, fields[0]) && p.layout.parser != contract.GoFlag && strings.ContainsAny(next.text[:1], "[{<.(") {
			fields = append(fields, strings.Fields(next.text)...)
		} else if takesCommand().MatchString(next.text) && strings.HasPrefix(next.text, fields[0]) {
			p.usage = "[command] " // cobra gives a group that also runs two usages
		}
	}
	rest := fields[1:]
	if len(words) > 0 && p.layout.parser != contract.GoFlag {
		name := words[len(words)-1]
		own := slices.IndexFunc(fields[min(len(words), len(fields)):], func(field string) bool { return field == name || strings.HasPrefix(field, name+"|") })
		if own < 0 {
			return slices.Contains(fields, name) || p.layout.parser != ""
		}
		rest = fields[len(words)+own+1:]
	}
	p.usage += " " + strings.TrimSpace(flagsInUsage().ReplaceAllString(strings.Join(rest, " "), " "))
	var command contract.Command
	command.SetUsage(p.usage, strings.HasPrefix(p.usage, "[command]"))
	for _, arg := range command.Args {
		if strings.ContainsFunc(arg.Name, unicode.IsLetter) {
			arg.Required = false // one usage of several, or a flag, may do without it
			p.args = append(p.args, arg)
		}
	}
	p.afterDashes = command.AfterDashes
	return true
}

// readAliases reads "rm, del" or "acme box rm, acme box del". An alias in another group is left out.
func (p *page) readAliases(s section, words []string) {
	for _, l := range s.lines {
		for alias := range strings.SplitSeq(l.text, ",") {
			spelt := strings.Fields(alias)
			if last := len(spelt) - 1; last == 0 || (last > 0 && last == len(words) && slices.Equal(spelt[1:last], words[:last-1])) {
				p.aliases = append(p.aliases, spelt[last])
			}
		}
	}
}
