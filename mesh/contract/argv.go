package contract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Invocation is an argv as the program would read it.
type Invocation struct {
	Command     *Command // the deepest one reached
	Steps       []Step
	Flags       []FlagUse
	Positionals []fact.Word
	// Stray is a word that stands where a subcommand must, and names none.
	Stray *fact.Word
	// Computed is a word that hides which command runs, or a flag's name.
	Computed *fact.Word
	// Ignored counts the words after Stray or Computed.
	Ignored int
	// Unsure is set when a computed word was taken to hold nothing but flags.
	Unsure bool
}

// Step is a word that names a command.
type Step struct {
	Command *Command
	Word    fact.Word
}

// FlagUse is a flag in an argv.
type FlagUse struct {
	Word  fact.Word
	Name  string   // as written, with its dashes and without a value
	At    *Command // the command that reads it; nil if that is not known
	Flag  *Flag    // nil if At does not accept it
	Owner *Command // the command that declares Flag
	Value *fact.Word
	More  []fact.Word // the values after the first
	// After counts the positionals before it, if the parser stops at the first.
	After int
	// Preceding counts them whatever the parser.
	Preceding int
}

// hasFlagShape accepts a name after one or two dashes, with or without a value, and a letter with anything joined to it, as in -I/usr.
func hasFlagShape(word string) bool {
	rest, isDashed := strings.CutPrefix(word, "-")
	if !isDashed {
		return false
	}
	if first, size := utf8.DecodeRuneInString(rest); unicode.IsLetter(first) && size < len(rest) && !strings.ContainsRune(" \t\n\f\r", rune(rest[size])) {
		return true
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(rest, "-"), "=")
	for i, r := range name {
		if !unicode.IsLetter(r) && !strings.ContainsRune(fact.Hole, r) && (i == 0 || !strings.ContainsRune("0123456789_.:-", r)) {
			return false
		}
	}
	return name != ""
}

// StopsAtPositional reports whether a command's parser leaves later flags to the command itself.
func (c *CLI) StopsAtPositional(command *Command) bool {
	return command.LateFlags != nil || c.Parser == UrfaveV2 || c.Parser == GoFlag
}

type argvReader struct {
	*CLI
	*Invocation
	rest []fact.Word
}

// Parse reads an argv, less the program's name.
func (c *CLI) Parse(argv []fact.Word) (run Invocation) {
	c.ParseInto(&run, argv)
	return run
}

// ParseInto is Parse that reuses the memory of an earlier result.
func (c *CLI) ParseInto(run *Invocation, argv []fact.Word) {
	*run = Invocation{Command: c.Root, Steps: run.Steps[:0], Flags: run.Flags[:0], Positionals: run.Positionals[:0]}
	r := &argvReader{CLI: c, Invocation: run, rest: argv}
	for len(r.rest) > 0 {
		word := r.rest[0]
		r.rest = r.rest[1:]
		switch {
		case r.goesToDefault(word):
			r.Invocation.Command, r.rest = r.Child(r.Invocation.Command, r.Invocation.Command.DefaultCommand), append([]fact.Word{word}, r.rest...)
		case isDashes(word) || r.passesOn():
			if !isDashes(word) {
				r.Positionals = append(r.Positionals, word)
			}
			r.Positionals = append(r.Positionals, r.rest...)
			r.rest = nil
		case r.isFlag(word.Text):
			r.flag(word)
		case (len(r.Positionals) > 0 && !r.followsGroupsArguments(word)) || !r.subcommand(word):
			r.Positionals = append(r.Positionals, word)
		}
	}
	for i, use := range r.Flags {
		// Cobra picks the command first, and then reads every flag as that command's. A group's
		// own flag before it is valid only if the program traverses.
		isForGroup := use.Flag != nil && !use.Flag.Inherited && !c.Traverses
		if c.Parser == Cobra && use.At != nil && (use.Flag == nil || isForGroup) && !isBundle(use.Name) {
			r.Flags[i].Flag, r.Flags[i].Owner = r.lookup(r.Invocation.Command, use.Name)
			if r.Flags[i].At = r.Invocation.Command; r.Stray != nil || r.Computed != nil {
				r.Flags[i].At = nil
			}
		} else if use.Flag != nil && use.Flag.Inherited {
			r.Flags[i].At = r.Invocation.Command // wherever it stands, it is given to the command that runs
		}
	}
}

// isFlag tells a flag from a positional such as - or -5. One that starts with a digit must be declared.
func (r *argvReader) isFlag(word string) bool {
	return hasFlagShape(word) || (strings.HasPrefix(word, "-") && r.declares(r.Invocation.Command, word))
}

// lookup is Lookup for a flag as it is written: cobra takes no --n for -n.
func (r *argvReader) lookup(command *Command, written string) (*Flag, *Command) {
	if r.Parser.ofScripts() {
		return r.lookupExactly(command, written)
	}
	flag, owner := r.Lookup(command, written)
	if flag != nil && r.Parser == Cobra && len(written) == len("--n") && written[1] == '-' && flag.Name != written[1:] {
		return nil, nil
	}
	return flag, owner
}

func isBundle(name string) bool { return len(name) > len("-n") && name[1] != '-' }

func isDashes(word fact.Word) bool { return word.Text == "--" }

// passesOn reports whether the remaining words belong to a program that the command runs.
func (r *argvReader) passesOn() bool {
	command := r.Invocation.Command
	if command.AfterDashes == "" || (!r.Parser.ofScripts() && (!r.StopsAtPositional(command) || slices.ContainsFunc(r.rest, isDashes))) {
		return false
	}
	own := slices.IndexFunc(command.Args, func(arg Arg) bool { return arg.Name == command.AfterDashes })
	return len(r.Positionals) > max(own, 0) || slices.ContainsFunc(r.Positionals, func(w fact.Word) bool { return w.Spread && w != r.Positionals[0] })
}

// subcommand takes a word as the name of a command, unless it is a positional.
func (r *argvReader) subcommand(word fact.Word) bool {
	group := r.Invocation.Command
	children := r.Children(group)
	if child := r.Child(group, word.Text); child != nil {
		r.Invocation.Command, r.Steps, r.Positionals = child, append(r.Steps, Step{child, word}), r.Positionals[:0]
		return true
	}
	switch {
	case len(children) == 0 && !r.mayBeGroup(group), r.awaitsArgument():
		return false
	case word.Text == "":
	case !word.Literal() && len(r.rest) > 0 && word.Text == fact.Hole && r.Child(group, r.rest[0].Text) != nil:
		r.Unsure = r.Unsure || !strings.HasPrefix(word.Name, "[")
	case !word.Literal():
		r.Computed = new(word)
		r.loseTrack()
	case r.isBuiltIn(group, word.Text):
		r.rest = nil
	case len(group.Args) > 0 && !r.readsArgumentsFirst() && (len(children) > 0 || !r.Parser.ofScripts()):
		return false
	default:
		r.Stray = new(word)
		r.loseTrack()
	}
	return true
}

// mayBeGroup reports whether a command with no known commands is to be taken for a group even so.
func (r *argvReader) mayBeGroup(command *Command) bool {
	if r.Parser.ofScripts() {
		return command.Lacks(MoreCommands) && (len(command.Args) == 0 || !command.Lacks(MoreFlags))
	}
	return command.Lacks(MoreCommands) && len(command.Flags) == 0
}

func (r *argvReader) isBuiltIn(group *Command, name string) bool {
	switch name {
	case "help", "h":
		if r.Parser.ofScripts() {
			return name == "help" && r.Parser == Commander
		}
		return name == "help" || r.Parser != Cobra
	case "completion", "__complete":
		return group == r.Root && (r.Parser == Cobra || r.Parser == UrfaveV3)
	}
	return false
}

// loseTrack lists the remaining flags without saying whose they are.
func (r *argvReader) loseTrack() {
	r.Ignored = len(r.rest)
	for _, word := range r.rest {
		if word.Text == "--" {
			break
		}
		if name, _, _ := strings.Cut(word.Text, "="); hasFlagShape(word.Text) && !strings.Contains(name, fact.Hole) && !r.isAutomatic(nil, name) {
			r.Flags = append(r.Flags, FlagUse{Word: word, Name: name})
		}
	}
	r.rest = nil
}

func (r *argvReader) flag(word fact.Word) {
	command := r.Invocation.Command
	name, value, hasValue := strings.Cut(word.Text, "=")
	use := FlagUse{Word: word, Name: name, At: command, Preceding: len(r.Positionals)}
	if r.StopsAtPositional(command) {
		use.After = len(r.Positionals)
	}
	if use.Flag, use.Owner = r.lookup(command, name); isBundle(name) && r.bundles(command, use.Flag) {
		r.bundle(use, word.Text[1:])
		return
	}
	if strings.Contains(name, fact.Hole) {
		r.Computed = new(word)
		r.takeValue(&use)
		return
	}
	if use.Flag == nil && r.isAutomatic(command, name) {
		return
	}
	if use.Flag == nil && use.After > 0 && command.AfterDashes != "" && command.LateFlags != nil && command.LateFlags.Others == Positional {
		r.Positionals = append(r.Positionals, word)
		return
	}
	if hasValue {
		use.Value = &fact.Word{Text: value, Name: word.Name, Place: word.Place}
	} else {
		r.takeValue(&use)
	}
	r.Flags = append(r.Flags, use)
}

// bundles reports whether -abc is three flags, and not one with a single dash.
func (r *argvReader) bundles(command *Command, whole *Flag) bool {
	return r.Parser == Cobra || (whole == nil && (r.Parser == "" || r.Parser.ofScripts() || command.Bundling))
}

// bundle reads short flags that share a dash. The first to take a value takes the rest.
func (r *argvReader) bundle(use FlagUse, letters string) {
	whole := use.Name
	for i, letter := range letters {
		use.Name = "-" + string(letter)
		use.Flag, use.Owner = r.Lookup(use.At, use.Name)
		_, size := utf8.DecodeRuneInString(letters[i:])
		rest := letters[i+size:]
		switch {
		case use.Flag == nil && r.isAutomatic(use.At, use.Name):
			continue
		case use.Flag == nil && strings.Contains(whole, fact.Hole):
			r.Computed = new(use.Word)
			return
		case use.Flag == nil:
			use.Name = whole
		case rest == "":
			r.takeValue(&use)
		case takesValue(use.Flag) || use.Flag.Type == "" || (use.Flag.Optional && r.Parser.ofScripts()) || rest[0] == '=':
			use.Value = &fact.Word{Text: strings.TrimPrefix(rest, "="), Place: use.Word.Place}
		}
		if r.Flags = append(r.Flags, use); use.Flag == nil || use.Value != nil {
			return
		}
	}
}

// isAutomatic reports whether the library adds the flag by itself.
func (r *argvReader) isAutomatic(command *Command, name string) bool {
	if r.Parser.ofScripts() {
		return name == "--help" || (name == "-h" && r.Parser != Click)
	}
	bare := strings.TrimLeft(name, "-")
	return bare == "help" || bare == "h" ||
		(command == r.Root && r.Parser != GoFlag && slices.Contains([]string{"version", "v", "generate-bash-completion", "generate-shell-completion"}, bare))
}

func takesValue(flag *Flag) bool {
	return flag.Type != "" && flag.Type != "bool" && flag.Type != "count" && !flag.Optional
}

// takeValue consumes the next word if the flag takes it. Where that is not
// declared, it does unless the word is plainly something else.
func (r *argvReader) takeValue(use *FlagUse) {
	if len(r.rest) == 0 {
		return
	}
	next := r.rest[0]
	takes := !hasFlagShape(next.Text) && next.Text != "--" && r.Child(use.At, next.Text) == nil
	if use.Flag != nil && use.Flag.Optional && r.Parser.ofScripts() {
		takes = r.isValue(next)
	} else if use.Flag != nil && (use.Flag.Type != "" || use.Flag.Optional) {
		// A manual may list flags one after another, without their values.
		takes = takesValue(use.Flag) && (!strings.HasPrefix(next.Text, "--") || !r.declares(use.At, next.Text))
	}
	if takes {
		use.Value, r.rest = &r.rest[0], r.rest[1:]
		r.takeMoreValues(use)
	}
}

func (r *argvReader) declares(command *Command, word string) bool {
	name, _, _ := strings.Cut(word, "=")
	flag, _ := r.Lookup(command, name)
	return flag != nil
}
