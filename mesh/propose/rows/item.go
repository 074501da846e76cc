package rows

import (
	"cmp"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
)

// item is a flag, a field or an endpoint, as far as a row tells of it.
type item struct {
	id contract.ID
	// holder is its command, its type or its resource, as an ID with no name.
	holder contract.ID
	// name is an endpoint's path.
	name, method          string
	aliases, env, choices []string
	// typ is as JSON Schema words it, or "duration", or "" if it is not known. of is the wire type or the lifecycle that it holds.
	typ, of string
	// isSure says that the declaration settles whether it is required.
	required, isSure, isInherited bool
	byDefault                     string
	parser                        contract.Parser
	place                         fact.Place
}

var flagTypes = map[string]string{"bool": "boolean", "count": "boolean", "int": "integer", "float": "number", "list": "array of string"}

// itemOf returns nil for a surface that has no rows.
func itemOf(id contract.ID, d propose.Declaration) *item {
	it := &item{id: id, holder: id, isSure: true}
	it.holder.Name = ""
	switch field, _ := d.Symbol.(*contract.Field); {
	case id.Kind == contract.FlagKind && d.Flag != nil:
		flag := d.Flag
		it.name, it.aliases, it.env, it.choices = flag.Name, flag.Aliases, flag.Env, slices.Concat(flag.Enum, flag.ItemEnum)
		it.typ, it.required, it.isInherited, it.byDefault = cmp.Or(flagTypes[flag.Type], flag.Type), flag.Required, flag.Inherited || id.Command == "", flag.Default
		it.parser = d.Program.CLI.Parser
		// Help lists flags as their command takes them in, wherever each is written.
		it.place = fact.Place{Line: 1 + slices.IndexFunc(d.Program.CLI.Command(id.Command).Flags, func(other contract.Flag) bool { return other.Name == flag.Name })}
	case id.Kind == contract.EndpointKind && d.Endpoint != nil:
		it.name, it.method, it.place = d.Endpoint.Path, d.Endpoint.Method, d.Endpoint.Place
		it.holder.Type = contract.ParseRoute(it.name).Resource()
	case field != nil:
		it.name, it.choices, it.place, it.byDefault = field.Name, field.Choices, field.Place, field.Default
		it.typ, it.of = contract.Spell(field.Holds, field.Items), field.Of
		mayOmit, isSure := form.MayOmit(field)
		it.required, it.isSure = !mayOmit, isSure
	default:
		return nil
	}
	return it
}

func itemAt(use *propose.Use) *item {
	return itemOf(use.ID, propose.Declaration{Program: use.Program, Flag: use.Flag, Endpoint: use.Endpoint, Symbol: use.Symbol})
}

func (it *item) title() string { return strings.TrimSpace(it.method + " " + it.name) }

func (it *item) takesValue() bool { return it.typ != "boolean" && it.typ != "" }

// hasDefault reports whether its default is worth a word.
func (it *item) hasDefault() bool {
	return !slices.Contains([]string{"", "0", "0s", "false", "[]"}, it.byDefault)
}

func isShort(name string) bool { return len([]rune(strings.TrimLeft(name, "-"))) == 1 }
