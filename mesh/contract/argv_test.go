package contract_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

var parsers = []contract.Parser{"", contract.Cobra, contract.UrfaveV1, contract.UrfaveV2, contract.UrfaveV3, contract.GoFlag}

func acme(parser contract.Parser) *contract.CLI {
	flag := func(name, kind string, aliases ...string) contract.Flag {
		return contract.Flag{Name: name, Type: kind, Aliases: aliases}
	}
	inherits := parser == contract.Cobra || parser == contract.UrfaveV3
	return contract.NewCLI(&contract.Surface{
		Program: "acme", Parser: parser,
		GlobalFlags: []contract.Flag{{Name: "--output", Aliases: []string{"-o"}, Type: "string", Inherited: inherits}, flag("--local", "bool")},
		Commands: []contract.Command{
			{Path: "box", Aliases: []string{"b"}},
			{Path: "box create", Flags: []contract.Flag{
				flag("--name", "string", "-n"), flag("--force", "bool", "-f"), flag("--ipv6", "bool", "-6"), flag("--untyped", ""),
				{Name: "--color", Type: "string", Optional: true},
			}},
			{Path: "box list", Bundling: true, Flags: []contract.Flag{flag("--all", "bool", "-a"), flag("--quiet", "bool", "-q")}},
			{Path: "box exec", Args: []contract.Arg{{Name: "id"}, {Name: "cmd", Variadic: true}}, Parsing: contract.Parsing{AfterDashes: "cmd"}, Flags: []contract.Flag{flag("--tty", "bool")}},
		},
	})
}

// words splits a command line, in which ? is a computed part.
func words(line string) []fact.Word {
	var argv []fact.Word
	for i, text := range strings.Fields(line) {
		argv = append(argv, fact.Word{Text: strings.ReplaceAll(text, "?", fact.Hole), Place: fact.Place{Line: 1, Col: i}})
	}
	return argv
}

// reading spells an invocation: the command, then its flags, then its [positionals].
func reading(run contract.Invocation) string {
	parts := []string{run.Command.Path + ":"}
	for _, use := range run.Flags {
		part := "unknown(" + use.Name + ")"
		if use.Flag != nil {
			part = use.Flag.Name
		} else if use.At == nil {
			part = "unplaced(" + use.Name + ")"
		}
		if use.Value != nil {
			part += "=" + use.Value.Text
		}
		if use.After > 0 {
			part = "late:" + part
		}
		parts = append(parts, part)
	}
	for _, word := range run.Positionals {
		parts = append(parts, "["+word.Text+"]")
	}
	if run.Stray != nil {
		parts = append(parts, "stray("+run.Stray.Text+")")
	}
	if run.Computed != nil {
		parts = append(parts, "computed")
	}
	return strings.ReplaceAll(strings.Join(parts, " "), fact.Hole, "?")
}

func TestParseByEveryParser(t *testing.T) {
	for line, want := range map[string]string{
		"b create --name web":          "box create: --name=web",
		"box create --name=a=b -f":     "box create: --name=a=b --force",
		"box create --name list":       "box create: --name=list",
		"box create --name -5":         "box create: --name=-5",
		"box create --force on":        "box create: --force [on]",
		"box create --force=false":     "box create: --force=false",
		"box create --color never":     "box create: --color [never]",
		"box create --untyped x":       "box create: --untyped=x",
		"box create --untyped --force": "box create: --untyped --force",
		"box create -6":                "box create: --ipv6",
		"box create --nam":             "box create: unknown(--nam)",
		"box create - -5":              "box create: [-] [-5]",
		"box create --help":            "box create:",
		"box list -aq":                 "box list: --all --quiet",
		"-o box box list":              "box list: --output=box",
		"box exec -- x --tty":          "box exec: [x] [--tty]",
		"box exec x -- git log -- -p":  "box exec: [x] [git] [log] [--] [-p]",
		"help box":                     ":",
		"box make --name x --help":     "box: unplaced(--name) stray(make)",
		"box ? --name x":               "box: unplaced(--name) computed",
		"box create --? x":             "box create: computed",
		"? box list":                   "box list:",
	} {
		for _, parser := range parsers {
			if got := reading(acme(parser).Parse(words(line))); got != want {
				t.Errorf("%q by %q:\n got %s\nwant %s", line, parser, got, want)
			}
		}
	}
}

func TestParseByOneParser(t *testing.T) {
	for _, c := range []struct {
		parser     contract.Parser
		line, want string
	}{
		{contract.Cobra, "box create -fn web", "box create: --force --name=web"},
		{contract.Cobra, "box create -nweb", "box create: --name=web"},
		{contract.Cobra, "box create -n=web", "box create: --name=web"},
		{contract.Cobra, "box create -name", "box create: --name=ame"},
		{contract.Cobra, "box create -force", "box create: --force --output=rce"},
		{contract.Cobra, "box create -untyped", "box create: unknown(-untyped)"},
		{contract.Cobra, "box create --f", "box create: unknown(--f)"},
		{contract.Cobra, "box create web -f -o json", "box create: --force --output=json [web]"},
		{contract.Cobra, "--name web box create", "box create: --name=web"},
		{contract.Cobra, "--local box create", "box create: unknown(--local)"},
		{contract.Cobra, "box exec x ls -l", "box exec: unknown(-l) [x] [ls]"},
		{contract.Cobra, "completion zsh", ":"},
		{contract.Cobra, "h", ": stray(h)"},

		{contract.UrfaveV1, "box create web --force", "box create: --force [web]"},
		{contract.UrfaveV1, "box list -o json", "box list: unknown(-o)=json"},

		{contract.UrfaveV2, "box create -name web --f", "box create: --name=web --force"},
		{contract.UrfaveV2, "box create -fn", "box create: unknown(-fn)"},
		{contract.UrfaveV2, "box create web --force", "box create: late:--force [web]"},
		{contract.UrfaveV2, "box list -o json", "box list: unknown(-o)=json"},
		{contract.UrfaveV2, "--force box create", "box create: unknown(--force)"},
		{contract.UrfaveV2, "box exec x --tty -- ls", "box exec: late:--tty [x] [ls]"},
		{contract.UrfaveV2, "box exec x ls -l", "box exec: [x] [ls] [-l]"},
		{contract.UrfaveV2, "box h", "box:"},
		{contract.UrfaveV2, "completion zsh", ": stray(completion)"},

		{contract.UrfaveV3, "box create web -name x -o json", "box create: --name=x --output=json [web]"},
		{contract.UrfaveV3, "box create --local", "box create: unknown(--local)"},

		{contract.GoFlag, "box create -force web -name x", "box create: --force late:--name=x [web]"},
		{contract.GoFlag, "-version", ": unknown(-version)"},

		{"", "box create web -fn x --local", "box create: --force --name=x --local [web]"},
		{"", "box create -name x", "box create: --name=x"},
		{"", "--version", ":"},
	} {
		if got := reading(acme(c.parser).Parse(words(c.line))); got != c.want {
			t.Errorf("%q by %q:\n got %s\nwant %s", c.line, c.parser, got, c.want)
		}
	}
}

func TestParseReadsNothingAfterDashesAsAFlag(t *testing.T) {
	pieces := strings.Fields("box b create exec list help - -f -n -a -6 --name --tty -o = ? x é \xff")
	random := rand.New(rand.NewPCG(1, 2))
	line := func() string {
		var text strings.Builder
		for range random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))] + []string{"", " ", " "}[random.IntN(3)])
		}
		return text.String()
	}
	for range 3000 {
		// The word before the dashes is there for a flag that wants a value.
		own := line() + " value"
		whole, parser := own+" -- "+line(), parsers[random.IntN(len(parsers))]
		for _, use := range acme(parser).Parse(words(whole)).Flags {
			if use.Word.Place.Col >= len(words(own)) {
				t.Fatalf("%q by %q: %s was read as a flag", whole, parser, use.Name)
			}
		}
	}
}
