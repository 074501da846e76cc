package contract

import (
	"slices"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/fact"
)

func TestAChangeToTheCodeOutweighsTheDocument(t *testing.T) {
	field := func(typ, name string, inCode fact.Values) Field {
		return Field{Named: Named{Type: typ, Name: name}, Holds: fact.Integers | inCode, InCode: inCode != 0, CodeHolds: inCode}
	}
	before := &Surface{Fields: []Field{field("Box", "gone", fact.Integers), field("Box", "retyped", fact.Integers), field("Box", "described", 0), field("Disk", "untraced", fact.Integers)}}
	after := &Surface{Fields: []Field{field("Box", "gone", 0), field("Box", "retyped", fact.Strings), field("Box", "described", 0), field("Disk", "untraced", 0)}}
	if dropped := after.DropUnserved(before); !slices.Equal(dropped, []string{"Box.gone"}) || len(after.Fields) != 3 || after.Fields[0].Holds != fact.Strings {
		t.Errorf("dropped %v, left %+v", dropped, after.Fields)
	}
}

func TestTypeNamesShareAKey(t *testing.T) {
	groups := [][]string{
		{"CreateSandboxRequest", "SandboxCreateParams", "NewSandbox", "create_sandboxes_req"},
		{"Sandbox", "sandboxView", "ISandbox", "SandboxInfo"},
		{"PatchPolicyRequest", "policies_update"},
		{"CreatePostRequest", "NewPost"},
		{"ResponseNewParams", "create_response_request"},
		{"Process", "processes"},
	}
	seen := map[string]bool{}
	for _, names := range groups {
		key := ParseTypeName(names[0]).Key()
		if seen[key] || slices.ContainsFunc(names, func(name string) bool { return ParseTypeName(name).Key() != key }) {
			t.Errorf("%v do not have %q to themselves", names, key)
		}
		seen[key] = true
	}
}
