package rewrite

import (
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

// replaceLostAliases writes the name of a flag or a command for an alias that it no longer has.
func (j *job) replaceLostAliases(need *propose.Need, stale []propose.Use) {
	r := &renaming{j, need, stale}
	for i := range stale {
		switch use, now := &stale[i], need.Now; {
		case now.Flag != nil && !now.Flag.Has(use.Written):
			edits, err := r.flag(use)
			j.settle(use.Written, "replace it with "+now.Flag.Name, use.Place, edits, err)
		case now.Flag == nil && use.Written != now.Command.Name() && !slices.Contains(now.Command.Aliases, use.Written):
			edits, err := j.open(use.Place.File).swap(use.Place, use.Written, now.Command.Name())
			if r.keepsCommand(fact.Word{Place: use.Place}) {
				err = shared
			}
			j.settle(use.Written, "replace it with "+now.Command.Name(), use.Place, edits, err)
		}
	}
}

func (r *renaming) flag(use *propose.Use) ([]propose.Edit, error) {
	f, old, now := r.open(use.Place.File), use.Written, r.spellFlag(use.Written)
	argvs := r.argvsThrough(r.Before, placedAt(use.Place))
	if slices.ContainsFunc(argvs, func(a argv) bool { return r.keepsFlag(a, use.Place, now) }) {
		return nil, shared
	}
	found, ok := f.find(use.Place, old)
	if bare := strings.TrimLeft(old, "-"); len(bare) > 1 && standsAlone(f.text, f.offset(use.Place), bare) { // its dashes are added elsewhere
		found, ok, now = span{f.offset(use.Place), f.offset(use.Place) + len(bare)}, true, strings.TrimLeft(now, "-")
	}
	if !ok {
		return nil, notSpelled
	}
	if r.strays(f, found.start, argvs) {
		return nil, doubt("it is in a variable that is also passed to something else")
	}
	return f.replace(found, now), nil
}

// spellFlag keeps a short flag short, a negation negative, and the one dash that Go's parsers take.
func (r *renaming) spellFlag(written string) string {
	now := r.need.After.Name
	if flag := r.need.Now.Flag; flag != nil && len(written) == len("-n") {
		if at := slices.IndexFunc(flag.Aliases, func(alias string) bool { return len(alias) == len("-n") }); at >= 0 {
			return flag.Aliases[at]
		}
	}
	switch old := r.need.Before.Name; {
	case written == "--no-"+strings.TrimLeft(old, "-"):
		return "--no-" + strings.TrimLeft(now, "-")
	case "-"+written == old && len(written) > len("-n"):
		return "-" + strings.TrimLeft(now, "-")
	}
	return now
}

// keepsFlag reports whether an argv has the word at a place for something that does not take the new name.
func (r *renaming) keepsFlag(a argv, at fact.Place, now string) bool {
	i := slices.IndexFunc(a.Flags, func(use contract.FlagUse) bool { return use.Word.Place == at })
	if i < 0 || a.Flags[i].At == nil {
		return !a.Relay && a.Computed == nil
	}
	use, program := a.Flags[i], r.Contract.Program(a.Program)
	if use.Flag == nil || program == nil || program.CLI == nil || program.CLI.Command(use.At.Path) == nil {
		return false
	}
	if program.FlagID(use.Owner.Path, use.Flag.Name) == r.need.Before {
		return false
	}
	command := program.CLI.Command(use.At.Path)
	kept, _ := program.CLI.Lookup(command, use.Name)
	heir, _ := program.CLI.Lookup(command, now)
	return kept != nil && kept != heir
}

func (r *renaming) command(use *propose.Use) (edits []propose.Edit, err error) {
	old, now := strings.Fields(r.need.Before.Command), strings.Fields(r.need.After.Command)
	if use.Call == nil {
		return r.title(use, old, now)
	}
	for _, a := range r.argvsThrough(r.Before, placedAt(use.Place)) {
		if len(a.Steps) < len(old) || a.Steps[len(old)-1].Command.Path != r.need.Before.Command {
			continue
		}
		own, err := r.path(a, old, now)
		if r.need.Before.Program != r.need.After.Program {
			own, err = r.open(a.Place.File).swap(a.Place, a.Program, r.need.After.Program)
		}
		if err != nil {
			return nil, err
		}
		edits = append(edits, own...)
	}
	return edits, nil
}

// title renames a command in a heading or a row, which may give only the end of its path.
func (r *renaming) title(use *propose.Use, old, now []string) ([]propose.Edit, error) {
	f := r.open(use.Place.File)
	rest := span{f.offset(use.Place), f.line(use.Place.Line).end}
	if r.need.Before.Program != r.need.After.Program {
		old, now = append([]string{r.need.Before.Program}, old...), append([]string{r.need.After.Program}, now...)
	}
	for {
		was := strings.Join(old, " ")
		if found := occurrences(f.text, rest, was); len(found) > 0 {
			var edits []propose.Edit
			for i, start := 0, found[0]; len(old) == len(now); i++ { // word by word, as the group's own rename has it
				if i == len(old) {
					return edits, nil
				}
				edits, start = append(edits, f.replace(span{start, start + len(old[i])}, now[i])...), start+len(old[i])+1
			}
			return f.replace(span{found[0], found[0] + len(was)}, strings.Join(now, " ")), nil
		}
		if len(old) == 1 || len(now) == 1 || old[0] != now[0] {
			return nil, notSpelled
		}
		old, now = old[1:], now[1:]
	}
}

// path replaces the words of an argv that differ between two paths of a command.
func (r *renaming) path(a argv, old, now []string) (edits []propose.Edit, err error) {
	from, oldEnd, nowEnd := differing(old, now)
	if len(old) != len(now) && (from == oldEnd || from == nowEnd) { // a word that comes or goes needs a neighbour to hold on to
		if oldEnd < len(old) {
			oldEnd, nowEnd = oldEnd+1, nowEnd+1
		} else {
			from--
		}
	}
	var f *file
	var spans []span
	for i := from; i < oldEnd; i++ {
		word := a.Steps[i].Word
		if len(old) == len(now) && old[i] == now[i] {
			continue
		}
		if r.keepsCommand(word) {
			return nil, shared
		}
		if f != nil && f.path != word.Place.File && len(old) != len(now) {
			return nil, notSpelled
		}
		f = r.open(word.Place.File)
		found, ok := f.find(word.Place, word.Text)
		if spans = append(spans, found); !ok {
			return nil, notSpelled
		}
		if len(old) == len(now) {
			edits = append(edits, f.replace(found, now[i])...)
		}
	}
	if len(old) == len(now) {
		return edits, nil
	}
	joint := f.jointAfter(spans[0])
	for i := 1; i < len(spans); i++ {
		if gap := (span{spans[i-1].end, spans[i].start}); gap.start > gap.end || strings.Trim(f.at(gap), "\"', -\t\n\\") != "" {
			joint = ""
		}
	}
	if joint == "" {
		return nil, doubt("the words of the command do not stand together in a list or a line")
	}
	return f.replace(span{spans[0].start, spans[len(spans)-1].end}, strings.Join(now[from:nowEnd], joint)), nil
}

// differing returns where two lists start to differ, and where in each the end that they share begins.
func differing(old, now []string) (from, oldEnd, nowEnd int) {
	for from < min(len(old), len(now)) && old[from] == now[from] {
		from++
	}
	oldEnd, nowEnd = len(old), len(now)
	for oldEnd > from && nowEnd > from && old[oldEnd-1] == now[nowEnd-1] {
		oldEnd, nowEnd = oldEnd-1, nowEnd-1
	}
	return from, oldEnd, nowEnd
}

// keepsCommand reports whether a word is also on the way to a command that is still there.
func (r *renaming) keepsCommand(word fact.Word) bool {
	return slices.ContainsFunc(r.argvsThrough(r.Before, placedAt(word.Place)), func(a argv) bool {
		program := r.Contract.Program(a.Program)
		return a.Computed == nil && !contract.Within(a.Command.Path, r.need.Before.Command) && program != nil && program.CLI.Command(a.Command.Path) != nil
	})
}
