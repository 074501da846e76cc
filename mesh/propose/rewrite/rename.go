package rewrite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/rewrite/code"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

// renaming is the work on one renamed surface.
type renaming struct {
	*job
	need  *propose.Need
	stale []propose.Use
}

func (j *job) rename(need *propose.Need, stale []propose.Use) {
	r := &renaming{j, need, stale}
	edit := r.symbol
	switch need.Before.Kind {
	case contract.FlagKind:
		edit = r.flag
	case contract.CommandKind:
		edit = r.command
	case contract.EndpointKind:
		edit = r.endpoint
	case contract.FieldKind:
		edit = r.field
	}
	for i := range stale {
		edits, err := edit(&stale[i])
		r.note(stale[i].Place, edits, err)
	}
	if need.Before.Kind == contract.FieldKind {
		r.otherSpots()
	}
	r.noteUnverified()
	r.noteMentions()
}

func (r *renaming) note(at fact.Place, edits []propose.Edit, err error) {
	r.settle(r.need.Previous, "rename it to "+r.need.Name, at, edits, err)
}

// isShared reports whether a token also names a declaration that keeps its name.
func (r *renaming) isShared(use *propose.Use) bool {
	return slices.ContainsFunc(r.Uses, func(other propose.Use) bool {
		// A repo declares a variable by reading it, so its own goes where the reads go.
		isOwn := other.ID.Kind == contract.EnvKind && other.ID.Owner == r.Name && r.need.Before.Owner != r.Name
		heir := other.ID
		heir.Name = r.need.After.Name
		return other.Token() == use.Token() && other.Verdict == usage.Valid && !other.IsStale && other.ID != r.need.Before && other.Trust <= max(use.Trust, fact.Inferred) &&
			!isOwn && r.Contract.Symbol(heir) == nil
	})
}

// symbol renames a method, a variable, a tool, an error or a state.
func (r *renaming) symbol(use *propose.Use) ([]propose.Edit, error) {
	if r.isShared(use) {
		return nil, shared
	}
	f, old, now := r.open(use.Place.File), r.need.Before.Name, r.need.After.Name
	if !strings.Contains(use.Written, old) {
		old, now = use.Written, respell(use.Written, old, now)
	}
	found, ok := f.find(use.Place, old)
	if whole, isWhole := f.find(use.Place, use.Written); isWhole { // as in client.create or mcp__acme__create
		start := whole.start + strings.LastIndex(use.Written, old)
		found, ok = span{start, start + len(old)}, true
	}
	if !ok {
		return f.swap(use.Place, escaped(old), escaped(now))
	}
	if use.ID.Kind == contract.MethodKind && use.ID.Type == "" {
		if edits := f.renameImported(found, now); edits != nil {
			return edits, nil
		}
	}
	return f.renameKey(found, now)
}

// escaped spells a name as Markdown may, outside a code span.
func escaped(name string) string { return strings.ReplaceAll(name, "_", `\_`) }

// renameKey replaces a name. Where it is a key and a variable at once, the variable keeps its own.
func (f *file) renameKey(found span, now string) ([]propose.Edit, error) {
	if n := f.node(found.start); n != nil && n.Role == code.Name {
		if strings.ContainsAny(now, "-. ") {
			return nil, doubt("the new name is no identifier")
		}
		if strings.HasPrefix(n.Kind, "shorthand") {
			now += ": " + n.Source
		}
	}
	return f.replace(found, now), nil
}

// renameImported renames a class or a function that a script imports by name, in the import and wherever that binds it.
func (f *file) renameImported(found span, now string) (edits []propose.Edit) {
	n := f.node(found.start)
	if n == nil || n.Lang == ir.Go {
		return nil
	}
	isImported := false
	for other := range rootOf(n).All() {
		isMember := other.Kind == "property_identifier" || other.Parent != nil && other.Parent.Kind == "attribute" && other.Parent.Kids[0] != other
		if other.Role == code.Name && other.Source == f.at(found) && !isMember {
			own, _ := f.renameKey(spanOf(other), now)
			if other.Kind == "shorthand_property_identifier" {
				own[0].New = other.Source + ": " + now
			}
			edits, isImported = append(edits, own...), isImported || other.In(code.Import) != nil
		}
	}
	if !isImported {
		return nil
	}
	return append(edits, f.replace(found, now)...)
}

// respell gives a new name the case and the joints with which a place writes the old one.
func respell(written, old, now string) string {
	bare := strings.Trim(written, "_")
	if written == old || bare == old || bare == "" {
		return now
	}
	words, joint := contract.Words(now), ""
	if at := strings.IndexAny(bare, "_- "); at >= 0 {
		joint = bare[at : at+1]
	}
	if bare == strings.ToUpper(bare) && joint != "" {
		return strings.ToUpper(strings.Join(words, joint))
	}
	// A word that stays keeps its capitals, as MiB and ID do.
	kept, rest := map[string]string{}, strings.ReplaceAll(bare, joint, "")
	for _, word := range contract.Words(old) {
		if len(rest) >= len(word) && strings.EqualFold(rest[:len(word)], word) {
			kept[word], rest = rest[1:len(word)], rest[len(word):]
		}
	}
	for i, word := range words {
		if tail, stays := kept[word]; (i == 0 && unicode.IsUpper(rune(bare[0]))) || (i > 0 && joint == "") {
			if words[i] = strings.ToUpper(word[:1]) + word[1:]; stays {
				words[i] = words[i][:1] + tail
			}
		}
	}
	return strings.Join(words, joint)
}
