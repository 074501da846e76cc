package wire

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

func addConstant(enum *fact.Enum, constant *named) {
	if constant.decl.Value == "" {
		enum.Open = true
	} else {
		enum.Values = append(enum.Values, fact.Word{Text: constant.decl.Value, Place: constant.place(constant.decl.Place)})
	}
}

// constantsOf lists the values of a Go string type, or returns nil.
func (m *module) constantsOf(typeName string) *fact.Enum {
	enum := &fact.Enum{Name: typeName}
	var last *named
	for _, entry := range m.all {
		// In a block, often only the first is given the type.
		follows := last != nil && entry.Form == ir.AnyType && entry.unit.File == last.unit.File &&
			contract.Words(entry.decl.Name + "_x")[0] == contract.Words(last.decl.Name + "_x")[0] && !isNumber(entry.decl.Value)
		if last = nil; entry.decl.Kind == ir.DeclaresValue && (follows || entry.Form == ir.NamedType && entry.Name == typeName && entry.Qualifier == "") {
			addConstant(enum, entry)
			last = entry
		}
	}
	if len(enum.Values) == 0 {
		return nil
	}
	return enum
}

func isNumber(value string) bool { return value != "" && !unicode.IsLetter([]rune(value)[0]) }

// lifecycles lists a Go package's string constants by their type, or by a start such as SandboxStatus.
func (ts *Types) lifecycles(m *module) (enums []*fact.Enum) {
	for _, entry := range m.all {
		if entry.unit.Lang != ir.Go {
			break
		}
		if entry.decl.Kind == ir.DeclaresType && contract.ParseTypeName(entry.decl.Name).IsState {
			if enum := ts.valueOf(entry.typed, entry.decl.Name).Enum; enum != nil {
				enums = append(enums, enum)
			}
		}
		if entry.decl.Kind != ir.DeclaresValue || (entry.Form != ir.AnyType && entry.Form != ir.StringType) || entry.decl.Value == "" || isNumber(entry.decl.Value) {
			continue
		}
		if start := lifecycleIn(entry.decl.Name); start != "" {
			at := slices.IndexFunc(enums, func(enum *fact.Enum) bool { return enum.Name == start })
			if at < 0 {
				at, enums = len(enums), append(enums, &fact.Enum{Name: start})
			}
			if !slices.ContainsFunc(enums[at].Values, func(value fact.Word) bool { return value.Text == entry.decl.Value }) {
				addConstant(enums[at], entry)
			}
		}
	}
	return slices.DeleteFunc(enums, func(enum *fact.Enum) bool { return len(enum.Values) < 2 })
}

// holdersOf names what a lifecycle with a bare name such as Status belongs to: its file, its package,
// and the structs that have a member of its type, or else the one beside it that has a member of its name.
func (m *module) holdersOf(enum *fact.Enum) []string {
	file := enum.Values[0].Place.File
	var typed, beside []string
	for _, entry := range m.all {
		for _, member := range entry.Members {
			if entry.Form == ir.ObjectType && pointee(entry.with(member.Type)).Name == enum.Name {
				typed = append(typed, entry.decl.Name)
			} else if entry.Form == ir.ObjectType && entry.unit.Path == file && strings.EqualFold(member.Name, enum.Name) {
				beside = add(beside, strings.Join(contract.ParseTypeName(entry.decl.Name).Nouns, " "))
			}
		}
	}
	if len(beside) > 1 {
		beside = nil
	}
	return slices.Concat(typed, beside, []string{strings.TrimSuffix(path.Base(file), ".go"), path.Base(path.Dir(file))})
}

// lifecycleIn returns the SandboxStatus of SandboxStatusRunning, or "".
func lifecycleIn(constant string) string {
	for _, word := range []string{"Status", "State", "Phase", "status", "state", "phase"} {
		if before, after, found := strings.Cut(constant, word); found && after != "" && !unicode.IsLower(rune(after[0])) {
			return before + word
		}
	}
	return ""
}

// lifecycleFor picks the constants that a plain string member takes, or returns nil. Only their name ties them to it.
func lifecycleFor(holder *fact.Shape, member string, lifecycles []*fact.Enum) *fact.Enum {
	wanted := contract.ParseTypeName(holder.Name + "_" + member)
	var found []*fact.Enum
	for _, enum := range lifecycles {
		isHeld := slices.ContainsFunc(enum.Context, func(name string) bool {
			return len(wanted.Nouns) > 0 && slices.Equal(contract.ParseTypeName(name).Nouns, wanted.Nouns)
		})
		if isHeld || wanted.EndsWith(contract.ParseTypeName(enum.Name)) {
			found = append(found, enum)
		}
	}
	if len(found) == 0 {
		return nil
	}
	joined := &fact.Enum{Name: found[0].Name}
	for _, enum := range found {
		joined.Values, joined.Open = append(joined.Values, enum.Values...), joined.Open || enum.Open
	}
	return joined
}

// MayGroupStates reports whether Go source may set a constant such as SandboxStatusRunning to a string.
func MayGroupStates(text []byte) bool {
	for line := range bytes.Lines(text) {
		if before, _, isSet := bytes.Cut(line, []byte(`= "`)); isSet && lifecycleIn(string(bytes.TrimSpace(before))) != "" {
			return true
		}
	}
	return false
}
