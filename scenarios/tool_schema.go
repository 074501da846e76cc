package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// agentTool is a row of what a driver prints for `tools`.
type agentTool struct {
	Name       string
	Parameters toolSchema
}

func parseTools(text string) (tools []agentTool, _ error) {
	if err := json.Unmarshal([]byte(text), &tools); err != nil {
		return nil, fmt.Errorf("stdout is no JSON list of tools: %w", err)
	}
	if len(tools) == 0 {
		return nil, errors.New("no tool is registered")
	}
	slices.SortFunc(tools, func(a, b agentTool) int { return strings.Compare(a.Name, b.Name) })
	return tools, nil
}

// toolSchema is the part of JSON Schema that a value can be made from.
type toolSchema struct {
	Type             any // a name, or a list of them
	Properties       map[string]toolSchema
	Required         []string
	Items            json.RawMessage // a schema, unless it describes a tuple
	MinItems         int
	AnyOf, OneOf     []toolSchema
	Enum             []any
	Const, Default   any
	Minimum, Maximum *float64
}

// sampler makes up arguments. Those that name something real get further into a tool.
type sampler struct {
	// strings has a value for each word that a parameter's name may hold, and other one for the rest.
	strings      [][2]string
	other        string
	onlyRequired bool
	// choice says which to take of the values that a schema lists.
	choice int
}

// arguments returns a KEY=VALUE for each parameter. The value is JSON, unless the schema wants a string.
func (m sampler) arguments(schema toolSchema) (pairs []string) {
	values := m.object(schema)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		text, _ := json.Marshal(values[key]) // it is made of JSON's own types
		if schema.Properties[key].Type == "string" {
			text = fmt.Append(nil, values[key])
		}
		pairs = append(pairs, key+"="+string(text))
	}
	return pairs
}

func (m sampler) object(schema toolSchema) map[string]any {
	values := map[string]any{}
	for key, property := range schema.Properties {
		if !m.onlyRequired || slices.Contains(schema.Required, key) {
			values[key] = m.value(key, property)
		}
	}
	return values
}

func (m sampler) value(key string, schema toolSchema) any {
	if listed := schema.listed(); len(listed) > 0 {
		return listed[m.choice%len(listed)]
	}
	if schema.Default != nil {
		return schema.Default
	}
	if choices := slices.Concat(schema.AnyOf, schema.OneOf); len(choices) > 0 {
		return m.value(key, choices[0])
	}
	if kinds, isList := schema.Type.([]any); isList && len(kinds) > 0 {
		schema.Type = kinds[0]
	}
	words := contract.Words(key)
	switch schema.Type {
	case "object":
		return m.object(schema)
	case "array":
		var item toolSchema
		_ = json.Unmarshal(schema.Items, &item) // without one, a string will do
		return slices.Repeat([]any{m.value(key, item)}, max(1, schema.MinItems))
	case "boolean":
		return true
	case "integer", "number":
		return schema.bound(map[bool]float64{true: 8080, false: 1}[slices.Contains(words, "port")])
	}
	for _, known := range m.strings {
		if slices.ContainsFunc(words, func(word string) bool { return contract.SameNoun(word, known[0]) }) {
			return known[1]
		}
	}
	return m.other
}

// listed returns the values of an enum, however it is written.
func (s toolSchema) listed() []any {
	values := append([]any{s.Const}, s.Enum...)
	for _, choice := range slices.Concat(s.AnyOf, s.OneOf) {
		values = append(values, choice.listed()...)
	}
	return slices.DeleteFunc(values, func(value any) bool { return value == nil })
}

// maxChoices bounds the calls to one tool.
const maxChoices = 8

// choices is how many calls give each parameter each value that it lists, since one such as `action` often picks the command.
func (s toolSchema) choices() int {
	most := 1
	for _, property := range s.Properties {
		most = max(most, len(property.listed()))
	}
	return min(most, maxChoices)
}

func (s toolSchema) bound(number float64) float64 {
	if s.Minimum != nil {
		number = max(number, *s.Minimum)
	}
	if s.Maximum != nil {
		number = min(number, *s.Maximum)
	}
	return number
}
