package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// line is an argv as the real CLI would take it.
type line struct {
	program *contract.CLI
	command *contract.Command
	values  map[*contract.Flag][]string
	// tail is every word from the first positional on, and args is tail less the flags that are honoured there.
	tail, args []string
	// dashesFirst says that -- came before any positional.
	dashesFirst bool

	wantsHelp, wantsVersion bool
	misuse                  *misuse
	stray                   string // a word that names no command
	rejected                string // a late flag that fails the command
	notFaked                string
	takenForHelp            string
	ignored, unknown        []string
}

// misuse is an error of the argument parser.
type misuse struct {
	at   *contract.Command
	text string
}

// The parts that a word can play, other than a positional's.
const (
	commandWord = iota + 1
	earlyFlag
	earlyValue
	lateFlag // or its value, if honoured
)

func position(word fact.Word) int { return word.Place.Line }

// parse numbers the words, so that what the parser returns leads back to them.
func parse(program *contract.CLI, argv []string) contract.Invocation {
	words := make([]fact.Word, len(argv))
	for i, text := range argv {
		words[i] = fact.Word{Text: text, Place: fact.Place{Line: i}}
	}
	for {
		call := program.Parse(words)
		// The parser allows for manuals that list flags without their values. A program takes the next word, whatever it is.
		i := slices.IndexFunc(call.Flags, func(use contract.FlagUse) bool {
			next := position(use.Word) + 1
			return needsValue(use.Flag) && use.Value == nil && next < len(words) && words[next].Text != "" && isHonoured(use)
		})
		if i < 0 {
			for i := range call.Flags {
				if value := call.Flags[i].Value; value != nil && position(*value) != position(call.Flags[i].Word) {
					value.Text = argv[position(*value)]
				}
			}
			return call
		}
		words[position(call.Flags[i].Word)+1].Text = ""
	}
}

func needsValue(flag *contract.Flag) bool {
	return flag != nil && flag.Type != "" && flag.Type != "bool" && flag.Type != "count" && !flag.Optional
}

func isHonoured(use contract.FlagUse) bool {
	return use.After == 0 || use.At.LateFlags == nil || slices.Contains(use.At.LateFlags.Honoured, use.Name)
}

func readLine(program *contract.CLI, argv []string) *line {
	call := parse(program, argv)
	l := &line{program: program, command: call.Command, values: map[*contract.Flag][]string{}}
	parts := make([]int, len(argv))
	for _, step := range call.Steps {
		parts[position(step.Word)] = commandWord
	}
	for i, use := range call.Flags {
		if !l.readFlag(use, call.Flags[:i]) {
			continue
		}
		flag, value := earlyFlag, earlyValue
		if use.After > 0 {
			flag, value = lateFlag, lateFlag
		}
		if use.Value != nil {
			parts[position(*use.Value)] = value
		}
		parts[position(use.Word)] = flag
	}
	for i, word := range argv {
		switch {
		case parts[i] != 0 && parts[i] != lateFlag:
		case word == "--" && len(l.tail) == 0 && !l.dashesFirst:
			l.dashesFirst = true
		default:
			if l.tail = append(l.tail, word); parts[i] == 0 {
				l.args = append(l.args, word)
			}
		}
	}
	l.readTail(cmp.Or(call.Stray, call.Computed))
	if l.notFaked == "" && actions[l.command.Path].do == nil && !l.isGroup() && !l.wantsHelp {
		l.notFaked = l.title(l.command)
	}
	return l
}

// readFlag takes a flag's value or notes what is wrong with it. It reports whether the flag is kept out of the arguments.
func (l *line) readFlag(use contract.FlagUse, earlier []contract.FlagUse) bool {
	bare, isLate := strings.TrimLeft(use.Name, "-"), use.After > 0
	switch {
	case use.At == nil: // it follows an unknown command
		return false
	case use.Flag == nil && (l.program.MayHaveMoreFlags(use.At) || slices.Contains(l.program.Unplaced, use.Name)):
		l.notFaked = cmp.Or(l.notFaked, l.title(use.At)+" "+use.Name)
		return !isLate
	case isLate && (use.Flag == nil || !isHonoured(use) || losesDashedValue(use)):
		if use.Flag != nil || l.program.Root.Flag(use.Name) != nil {
			l.ignored = append(l.ignored, use.Name)
		} else {
			l.unknown = append(l.unknown, use.Name)
		}
		if late := use.At.LateFlags; late != nil && late.Others == contract.Rejected {
			l.rejected = cmp.Or(l.rejected, use.Name)
		}
		return false
	case use.Flag == nil:
		l.refuseFlag(use.At, use.Name)
		return true
	case use.Value == nil && needsValue(use.Flag):
		if !isLate {
			l.refuse(use.At, "flag needs an argument: -%s", bare)
		}
		return true
	}
	value := "true"
	if use.Value != nil {
		value = use.Value.Text
	}
	if !isLate && !fitsType(use.Flag, value) {
		l.refuse(use.At, "invalid value %q for flag -%s: parse error", value, bare)
	}
	if i := slices.IndexFunc(earlier, func(other contract.FlagUse) bool {
		return other.Flag == use.Flag && strings.TrimLeft(other.Name, "-") != bare
	}); i >= 0 && !isLate && l.program.Parser == contract.UrfaveV2 {
		l.refuse(use.At, "Cannot use two forms of the same flag: %s %s", bare, strings.TrimLeft(earlier[i].Name, "-"))
	}
	l.keep(use, value)
	return true
}

// losesDashedValue reports whether the process commands' own scan takes a late flag's value for another flag.
func losesDashedValue(use contract.FlagUse) bool {
	return contract.Within(use.At.Path, "sandbox process") && use.Value != nil && position(*use.Value) != position(use.Word) && strings.HasPrefix(use.Value.Text, "-")
}

func (l *line) keep(use contract.FlagUse, value string) {
	items := []string{value}
	if use.Flag.Type == "list" && !use.Flag.NoSplit && use.After == 0 {
		items = strings.Split(value, ",")
		for i := range items {
			items[i] = strings.TrimSpace(items[i])
		}
	}
	l.values[use.Flag] = append(l.values[use.Flag], items...)
	faked := actions[l.command.Path].flags + " help"
	if use.Owner == l.program.Root {
		faked, l.wantsVersion = globalFlags, l.wantsVersion || use.Flag.Has("version")
	}
	l.wantsHelp = l.wantsHelp || use.Flag.Has("help")
	if !slices.ContainsFunc(strings.Fields(faked), use.Flag.Has) && (actions[l.command.Path].do != nil || use.Owner == l.program.Root) {
		l.notFaked = cmp.Or(l.notFaked, l.title(use.Owner)+" "+use.Name)
	}
}

func fitsType(flag *contract.Flag, value string) bool {
	var err error
	switch flag.Type {
	case "bool":
		_, err = strconv.ParseBool(value)
	case "int":
		_, err = strconv.ParseInt(value, 0, 64)
	case "float":
		_, err = strconv.ParseFloat(value, 64)
	case "duration":
		_, err = time.ParseDuration(value)
	}
	return err == nil
}

// readTail looks at the words that are no flag of the contract's: help, an unknown command, a flag of no known shape.
func (l *line) readTail(stray *fact.Word) {
	if len(l.tail) == 0 {
		return
	}
	first := l.tail[0]
	isHelp := func(word string) bool { return word == "-h" || word == "--help" || word == "help" }
	isFlag := len(first) > 1 && first[0] == '-' && !l.dashesFirst
	switch bare := strings.TrimLeft(first, "-"); {
	case (isFlag || l.isGroup()) && (bare == "h" || bare == "help"):
		l.wantsHelp = true
		l.command, _ = l.program.Descend(l.command, l.tail[1:])
	case isFlag && l.command == l.program.Root && (bare == "v" || bare == "version"):
		l.wantsVersion = true
	case isFlag:
		l.refuseFlag(l.command, first)
	case stray != nil && l.command.Lacks(contract.MoreCommands):
		l.notFaked = l.title(l.command) + " " + first
	case l.isGroup():
		l.stray = cmp.Or(first, `""`)
		l.unknown = append(l.unknown, l.stray)
	default:
		// The real CLI looks for a call for help even among the words of the command that it is to run.
		i, dashes := slices.IndexFunc(l.tail, isHelp), slices.Index(l.tail, "--")
		isPassedOn := l.command.AfterDashes != "" && (l.dashesFirst || (dashes >= 0 && dashes < i) || (dashes < 0 && i > 1))
		if i < 0 || (!l.program.StopsAtPositional(l.command) && (isPassedOn || l.tail[i] == "help")) {
			return
		}
		if l.wantsHelp, l.notFaked = true, ""; isPassedOn {
			l.takenForHelp = l.tail[i]
		}
	}
}

func (l *line) refuseFlag(at *contract.Command, written string) {
	name, _, _ := strings.Cut(written, "=")
	l.unknown = append(l.unknown, name)
	l.refuse(at, "flag provided but not defined: -%s", strings.TrimLeft(name, "-"))
}

func (l *line) refuse(at *contract.Command, format string, args ...any) {
	l.misuse = cmp.Or(l.misuse, &misuse{at, fmt.Sprintf(format, args...)})
}

func (l *line) isGroup() bool { return len(l.program.Children(l.command)) > 0 }

func (l *line) title(command *contract.Command) string {
	return strings.TrimSpace(Name + " " + command.Path)
}
