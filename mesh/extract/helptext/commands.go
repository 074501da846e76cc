package helptext

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// listing is a command as its group's page shows it.
type listing struct {
	name    string
	aliases []string
	summary string
}

const commandWord = `[a-z\d](?:[\w:.-]*\w)?`

var (
	wholeCommandWord = lazy.Regexp(`^` + commandWord + `$`)
	// "rm, del", "rm|del", "rm (del)" or "rm:", and then the rest.
	commandRow = lazy.Regexp(`^(` + commandWord + `(?:(?:, |\|)[\w-]+)*(?: \([\w, -]+\))?)[:*]?(?:\s+(.*))?$`)
	separators = lazy.Regexp(`[\s,|(){}]+`)
	// Argparse ends a group's usage with its commands, or a name for them, and "...".
	subparsers = lazy.Regexp(`(\S*[^\s\]]) \.\.\.$`)
	// Titles of lists that look like those of commands.
	otherList = lazy.Regexp(`usage|argument|args|positional|option|flag|value|format|^$`)
)

// readCommands adds the commands that a section lists.
func (p *page) readCommands(s section, words []string) {
	if p.readSubparsers(s) {
		return
	}
	rows := topRows(s.lines)
	isTitled := strings.Contains(s.title, "command") && len(strings.Fields(s.title)) <= 5
	// Cobra's groups may have any title.
	isCobraGroup := p.layout.parser == contract.Cobra && takesCommand().MatchString(p.usage) && !otherList().MatchString(s.title) && p.isTable(rows)
	if !isTitled && !isCobraGroup {
		return
	}
	// Yargs spells out the whole command line.
	prefix := strings.Join(slices.Concat([]string{p.program}, words), " ") + " "
	for _, row := range rows {
		if rest, isSpeltOut := strings.CutPrefix(row.text, prefix); isSpeltOut && (p.layout.untyped || !strings.HasPrefix(rest, " ")) {
			row.text = rest
		}
		p.addCommand(row.text)
	}
}

// topRows joins each row with its wrapped lines, and drops the titles of categories.
func topRows(lines []line) []line {
	var rows []line
	isOpen := false
	for i, l := range lines {
		switch {
		case isOpen && l.indent > rows[len(rows)-1].indent:
			rows[len(rows)-1].text += "  " + l.text
		case strings.HasSuffix(l.text, ":") && !columnGap().MatchString(l.text) && i+1 < len(lines) && lines[i+1].indent > l.indent:
			isOpen = false
		default:
			rows, isOpen = append(rows, l), true
		}
	}
	return rows
}

// isTable reports whether each row is one word and a description, and those line up.
func (p *page) isTable(rows []line) bool {
	columns := map[int]bool{}
	for _, row := range rows {
		match := commandRow().FindStringSubmatch(row.text)
		if match == nil || (match[1] == p.program && !columnGap().MatchString(row.text)) {
			return false
		}
		if match[2] != "" {
			columns[len(row.text)-len(match[2])] = true
		}
	}
	return len(columns) == 1
}

func (p *page) addCommand(row string) {
	match := commandRow().FindStringSubmatch(row)
	if match == nil {
		return
	}
	names, description := splitNames(match[1]), match[2]
	if strings.IndexAny(description, "[<") == 0 {
		_, description = splitColumns(description)
	} else if p.layout.mark == nil && description != "" && !columnGap().MatchString(row) {
		return // a sentence
	}
	// Every parser has help, and some would take --help for its topic.
	if names[0] != "help" && !p.lists(names[0]) {
		p.commands = append(p.commands, listing{names[0], append(names[1:], notedAliases(description)...), summaryOf(description)})
	}
}

func splitNames(text string) []string {
	return strings.Fields(separators().ReplaceAllString(text, " "))
}

func (p *page) lists(name string) bool {
	return slices.ContainsFunc(p.commands, func(l listing) bool { return l.name == name || slices.Contains(l.aliases, name) })
}

// readSubparsers reads argparse's commands, and reports whether the section holds them.
func (p *page) readSubparsers(s section) bool {
	match := subparsers().FindStringSubmatch(p.usage)
	if match == nil || s.title == "usage" {
		return false
	}
	at := slices.IndexFunc(s.lines, func(l line) bool { return strings.Fields(l.text)[0] == match[1] })
	if at < 0 {
		return false
	}
	for _, row := range topRows(slices.DeleteFunc(slices.Clone(s.lines[at+1:]), func(l line) bool { return l.indent <= s.lines[at].indent })) {
		if row.indent == s.lines[at].indent+2 {
			p.addCommand(row.text)
		}
	}
	// The braces hold every name that is accepted, also those that have no row.
	if p.listsAllCommands = strings.HasPrefix(match[1], "{"); p.listsAllCommands {
		for _, name := range splitNames(match[1]) {
			p.listsAllCommands = p.listsAllCommands && wholeCommandWord().MatchString(name)
			p.addCommand(name)
		}
	}
	return true
}
