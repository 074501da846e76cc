package scenarios

import (
	"slices"
	"testing"
)

func TestArgumentsAreMadeFromTheSchema(t *testing.T) {
	tools, err := parseTools(`[{"name": "a", "parameters": {"type": "object", "required": ["jobs", "mode"], "properties": {
		"jobs": {"type": "array", "minItems": 2, "items": {"type": "object", "required": ["port"], "properties": {"port": {"type": "integer"}, "on": {"type": "boolean"}}}},
		"mode": {"anyOf": [{"type": "string", "const": "fast"}, {"type": "null"}]},
		"level": {"type": "string", "enum": ["low", "high"]},
		"count": {"type": ["integer", "null"], "minimum": 3},
		"shapes": {"type": "array"},
		"title": {"type": "string"}
	}}}]`)
	if err != nil {
		t.Fatal(err)
	}
	for onlyRequired, want := range map[bool][]string{
		false: {"count=3", `jobs=[{"on":true,"port":8080},{"on":true,"port":8080}]`, "level=low", `mode="fast"`, `shapes=["small"]`, "title=any"},
		true:  {`jobs=[{"port":8080},{"port":8080}]`, `mode="fast"`},
	} {
		values := sampler{strings: [][2]string{{"shape", "small"}}, other: "any", onlyRequired: onlyRequired}
		if got := values.arguments(tools[0].Parameters); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachListedValueIsTried(t *testing.T) {
	tools, err := parseTools(`[{"name": "a", "parameters": {"properties": {
		"action": {"anyOf": [{"const": "ls"}, {"const": "rm"}, {"enum": ["show"]}]},
		"level": {"type": "string", "enum": ["low", "high"], "default": "high"}
	}}}]`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for choice := range tools[0].Parameters.choices() {
		got = append(got, sampler{choice: choice}.arguments(tools[0].Parameters)...)
	}
	if want := []string{`action="ls"`, "level=low", `action="rm"`, "level=high", `action="show"`, "level=low"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
