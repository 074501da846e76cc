package rows

import (
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// Remove takes out the rows that define a removed surface and nothing that stays.
func Remove(repo *propose.Repo, need *propose.Need) (result propose.Result) {
	isOwn, byFile := map[fact.Place]bool{}, map[string][]*propose.Use{}
	for _, use := range need.Uses {
		isExample := use.Call != nil && need.Before.Kind != contract.CommandKind
		if use.As == fact.Documented && use.IsStale && !isExample && (!use.Passing || use.ID.Kind == contract.CommandKind) && !archive().MatchString(use.Place.File) {
			isOwn[use.Place], byFile[use.Place.File] = true, nil
		}
	}
	for i, use := range repo.Uses {
		if _, found := byFile[use.Place.File]; found && use.ID.Kind == need.Before.Kind && (!use.Passing || use.ID.Kind == contract.FieldKind) {
			byFile[use.Place.File] = append(byFile[use.Place.File], &repo.Uses[i])
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		for _, l := range listingsOf(repo, file, byFile[file]) {
			leaves := func(e *entry) bool { return e.leaves(repo.Contract, need) }
			for _, e := range l.entries {
				switch {
				case !slices.ContainsFunc(e.uses, func(use *propose.Use) bool { return isOwn[use.Place] }) || (l.form == ir.Item && e.isSentence()):
				case leaves(e):
					result.Edits = append(result.Edits, e.removal())
				default:
					reason := "it is removed, but its row also documents something that stays; take it out of the row"
					result.Tasks = append(result.Tasks, propose.Task{Subject: need.Name, Reason: reason, Places: []fact.Place{e.place()}})
				}
			}
		}
	}
	return result
}

// leaves reports whether an entry's head names only what is removed.
func (e *entry) leaves(now *contract.Contract, need *propose.Need) bool {
	if slices.ContainsFunc(e.uses, func(use *propose.Use) bool { return use.Verdict == usage.Valid && !use.IsStale }) {
		return false
	}
	head := e.plainHead()
	switch need.Before.Kind {
	case contract.FlagKind:
		names := parseFlags(head).names
		return len(form.Where(names, func(name string) bool {
			return need.Was.Flag != nil && !need.Was.Flag.Has(name) && !need.Was.Flag.Has(strings.TrimPrefix(name, "--no-")) &&
				!slices.ContainsFunc(e.uses, func(use *propose.Use) bool { return use.IsStale && use.Written == name })
		})) == 0 && !e.isOnOtherCommand(now, need)
	case contract.EndpointKind:
		return len(pathToken().FindAllString(head, -1)) <= len(e.uses)
	}
	return len(nameSpan().FindAllString(remark().ReplaceAllString(head, ""), -1)) <= max(1, len(e.uses))
}

var (
	nameSpan = pattern("`[^`]*`")
	remark   = pattern(`\([^)]*\)`)
)

// isOnOtherCommand reports whether a row says that it also holds for a command of the same group, which keeps the flag.
func (e *entry) isOnOtherCommand(now *contract.Contract, need *propose.Need) bool {
	program, at := now.Program(need.Before.Program), slices.Index(e.columns, holderColumn)
	return at >= 0 && program != nil && program.CLI != nil && slices.ContainsFunc(program.CLI.Declaring(need.Before.Name), func(command *contract.Command) bool {
		return strings.ContainsAny(e.cell(at), ",/") && strings.Contains(e.cell(at), command.Name())
	})
}

// removal also takes the blank line that sets an entry apart, and the header of a table with no other row.
func (e *entry) removal() propose.Edit {
	first, end := e.first, e.end
	if e.form == ir.Row && len(e.entries) == 1 {
		first -= 2
	}
	if e.lines.IsBlank(first-1) && (len(e.entries) == 1 && (e.lines.IsBlank(end) || end == len(e.lines)) || e != e.entries[0]) {
		first--
	} else if len(e.entries) > 1 && e == e.entries[0] && e.lines.IsBlank(end) {
		end++
	}
	if end == len(e.lines) { // the file has no final line end
		return propose.Edit{File: e.file, Start: max(0, e.lines.Offset(first)-1), End: e.lines.Offset(end) - 1}
	}
	return propose.Edit{File: e.file, Start: e.lines.Offset(first), End: e.lines.Offset(end)}
}
