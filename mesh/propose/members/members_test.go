package members

import (
	"go/format"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/propose/form"
	"github.com/meshcheck/meshcheck/mesh/usage"
)

var kinds = []fact.Values{fact.Strings, fact.Integers, fact.Booleans, fact.Lists}

// layouts have a template for a required member and one for an optional one, and the words for kinds.
var layouts = []struct{ file, head, required, optional, foot, types string }{
	{"a.go", "package a\n\ntype Job struct {\n", "\tPASCAL TYPE `json:\"NAME\"` // TEXT\n", "\tPASCAL TYPE `json:\"NAME,omitempty\"` // TEXT\n", "}\n", "string int bool []string"},
	{"a.go", "package a\n\ntype Job struct {\n", "\t// TEXT.\n\tPASCAL TYPE `json:\"NAME\"`\n\n", "\t// TEXT.\n\tPASCAL TYPE `json:\"NAME,omitzero\"`\n\n", "}\n", "string int bool []string"},
	{"a.ts", "interface Job {\n", "  /** TEXT. */\n  NAME: TYPE;\n", "  /** TEXT. */\n  NAME?: TYPE;\n", "}\n", "string number boolean string[]"},
	{"a.ts", "type Job = {\n", "\t/**\n\t * TEXT\n\t */\n\t'NAME': TYPE\n", "\t/**\n\t * TEXT\n\t */\n\t'NAME'?: TYPE | undefined\n", "}", "string number boolean Array<string>"},
	{"a.py", "class Job(BaseModel):\n", "    NAME: TYPE  # TEXT\n", "    NAME: TYPE | None = None  # TEXT\n", "", "str int bool list[str]"},
	{"a.py", "import typing as t\nclass Job(t.TypedDict):\n", "  NAME: TYPE  # TEXT\n", "  NAME: t.NotRequired[TYPE]  # TEXT\n", "", "str int bool t.List[str]"},
	{"a.py", "from typing import List, Required\nclass Job(TypedDict, total=False):\n", "  NAME: Required[TYPE]\n  '''TEXT.'''\n\n", "  NAME: TYPE\n  '''TEXT.'''\n\n", "", "str int bool List[str]"},
}

func TestAMemberThatIsTakenOutComesBackTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for range 300 {
		layout, names := layouts[random.IntN(len(layouts))], strings.Fields("zone_name base_image max_age keep_disk owner_team dry_run node_pool age_limit")
		c, shift := &contract.Contract{}, random.IntN(len(kinds))
		var fields []*contract.Field
		for i, name := range names {
			field := &contract.Field{Named: contract.Named{Type: "Job", Name: name, Place: fact.Place{File: "api", Line: i + 1}}, In: fact.InRequests}
			if field.Holds, field.Required = kinds[(i+shift)%len(kinds)], (i+shift)%3 == 0; field.Holds == fact.Lists {
				field.Items = fact.Strings
			}
			fields = append(fields, field)
			c.Add([]contract.Symbol{field})
		}
		textWithout := func(left *contract.Field) string {
			text := layout.head
			for i, field := range fields {
				words := strings.NewReplacer("NAME", field.Name, "PASCAL", form.Pascal(field.Name), "TEXT", "Says how", "TYPE", strings.Fields(layout.types)[(i+shift)%len(kinds)])
				if field != left {
					text += words.Replace(map[bool]string{true: layout.required, false: layout.optional}[field.Required])
				}
			}
			if formatted, err := format.Source([]byte(text + layout.foot)); layout.file == "a.go" && err == nil {
				return string(formatted)
			}
			return text + layout.foot
		}
		added := fields[random.IntN(len(fields))]
		before := textWithout(added)
		repo := &propose.Repo{Contract: c, Read: func(string) ([]byte, error) { return []byte(before), nil }, Prose: strings.Clone}
		for _, field := range form.Where(fields, func(field *contract.Field) bool { return field != added }) {
			at := strings.Index(before, map[bool]string{true: form.Pascal(field.Name), false: field.Name}[layout.file == "a.go"])
			if before[at-1] == '\'' {
				at--
			}
			place := (&source{file: layout.file, text: before}).placeAt(at)
			repo.Uses = append(repo.Uses, propose.Use{Ref: usage.Ref{ID: contract.IDOf(field), Symbol: field, As: fact.Used, Place: place}})
		}
		result := Add(repo, &propose.Need{Now: propose.Declaration{Symbol: added}, Description: "says how"})
		if got, err := propose.Splice([]byte(before), result.Edits); err != nil || string(got) != textWithout(nil) || len(result.Tasks) > 0 {
			t.Fatalf("adding %s gave\n%s\n(%v, %v), want\n%s", added.Name, got, err, result.Tasks, textWithout(nil))
		}
	}
}
