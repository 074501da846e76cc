package contract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// Write prints a surface file.
func (s *Surface) Write(w io.Writer) error {
	s.Version = Version
	fillFlags(s.GlobalFlags)
	for i := range s.Commands {
		command := &s.Commands[i]
		command.Aliases, command.Flags = orEmpty(command.Aliases), fillFlags(command.Flags)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func fillFlags(flags []Flag) []Flag {
	for i := range flags {
		flags[i].Aliases = orEmpty(flags[i].Aliases)
	}
	return orEmpty(flags)
}

var isOpenAPI = lazy.Regexp(`(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?\d`)

// Read parses a surface file. Its declarations are placed in the file called name.
func Read(name string, text []byte) (*Surface, error) {
	var header struct{ Version int }
	err := json.Unmarshal(text, &header)
	if header.Version == 0 && isOpenAPI().Match(text) {
		return nil, fmt.Errorf("%s: this is OpenAPI, not a surface file; leave it out of the config, since a control-plane repo's OpenAPI files are read from its path", name)
	}
	if err != nil {
		return nil, describe(name, text, err)
	}
	if header.Version == 0 {
		return nil, fmt.Errorf(`%s: "version" is missing; a surface file is the JSON that "meshcheck surface" writes`, name)
	}
	if header.Version != Version {
		return nil, fmt.Errorf(`%s: "version" is %d, and this meshcheck reads %d; upgrade it, or write the file again with "meshcheck surface"`, name, header.Version, Version)
	}
	s := &Surface{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(s); err != nil {
		return nil, describe(name, text, err)
	}
	if err := s.normalize(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.locate(&cursor{name: name, text: text, line: 1})
	return s, nil
}

func describe(name string, text []byte, err error) error {
	offset := 0
	message := strings.TrimPrefix(err.Error(), "json: ")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset)
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, message = int(mismatch.Offset), fmt.Sprintf("%q cannot be a JSON %s", cmp.Or(mismatch.Field, "the file"), mismatch.Value)
	} else if key, ok := strings.CutPrefix(message, "unknown field "); ok {
		offset = max(0, bytes.Index(text, []byte(key)))
	}
	line := 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
	return fmt.Errorf(`%s:%d: %s; a surface file is the JSON that "meshcheck surface" writes`, name, line, message)
}

func (s *Surface) normalize() error {
	if err := oneOf(cmp.Or(s.Parser, Cobra), `"parser"`, parsers...); err != nil {
		return err
	}
	err := cmp.Or(s.normalizeFlags(s.GlobalFlags, "global_flags"), checkGaps(s.Incomplete, "the program"))
	seen := map[string]bool{}
	for i := range s.Commands {
		command := &s.Commands[i]
		if command.Path = strings.Join(strings.Fields(command.Path), " "); command.Path == "" {
			return fmt.Errorf(`command %d has no "path"`, i+1)
		}
		if seen[command.Path] {
			return fmt.Errorf("the command %q is listed twice", command.Path)
		}
		seen[command.Path] = true
		err = cmp.Or(err, s.normalizeFlags(command.Flags, command.Path), checkGaps(command.Incomplete, command.Path))
		if late := command.LateFlags; late != nil {
			err = cmp.Or(err, oneOf(late.Others, `"others" of `+command.Path, Dropped, Positional, Rejected))
		}
	}
	for i := range s.Endpoints {
		endpoint := &s.Endpoints[i]
		if endpoint.Method = strings.ToUpper(endpoint.Method); !IsMethod(endpoint.Method) && endpoint.Method != AnyMethod {
			return fmt.Errorf("endpoint %d has the method %q; use one such as GET, or %s", i+1, endpoint.Method, AnyMethod)
		}
		if !strings.HasPrefix(endpoint.Path, "/") {
			return fmt.Errorf("the path of endpoint %d must start with /", i+1)
		}
		endpoint.Path = SpellPath(endpoint.Path)
	}
	for _, kind := range NamedKinds {
		if i := slices.IndexFunc(s.Symbols(kind), func(symbol Symbol) bool { return symbol.Base().Name == "" }); i >= 0 {
			return fmt.Errorf(`%s %d has no "name"`, kind, i+1)
		}
	}
	for _, part := range s.Partial {
		err = cmp.Or(err, oneOf(part.Kind, `"kind" in "partial"`, NamedKinds...))
	}
	return err
}

func oneOf[T ~string](value T, what string, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; use one of %q", what, value, allowed)
}

// checkGaps refuses a misspelt gap, which would make a declaration pass for complete.
func checkGaps(gaps []Gap, owner string) (err error) {
	for _, gap := range gaps {
		err = cmp.Or(err, oneOf(gap, `"incomplete" of `+owner, MoreCommands, MoreFlags, MoreInheritedFlags))
	}
	return err
}

func (s *Surface) normalizeFlags(flags []Flag, owner string) error {
	for i := range flags {
		if strings.Trim(flags[i].Name, "-") == "" {
			return fmt.Errorf(`flag %d of %q has no "name"`, i+1, owner)
		}
		flags[i].Name = s.Parser.spell(flags[i].Name)
		what := fmt.Sprintf(`"type" of %s %s`, owner, flags[i].Name)
		if err := oneOf(cmp.Or(flags[i].Type, "string"), what, "bool", "count", "string", "int", "float", "duration", "list"); err != nil {
			return err
		}
		if _, _, ok := flags[i].bounds(); !ok && flags[i].Range != nil {
			return fmt.Errorf(`"range" of %s %s is %q; give the least and the greatest value, such as ["1", "500"] or ["1m", "24h"]`, owner, flags[i].Name, flags[i].Range)
		}
		for j, alias := range flags[i].Aliases {
			flags[i].Aliases[j] = s.Parser.spell(alias)
		}
	}
	return nil
}

// cursor finds the line of each entry, as the entries come in the order of the text.
type cursor struct {
	name string
	text []byte
	line int
}

func (c *cursor) find(value string) fact.Place {
	if at := bytes.Index(c.text, []byte(`"`+value+`"`)); at >= 0 {
		c.line += bytes.Count(c.text[:at], []byte("\n"))
		c.text = c.text[at+len(value):]
	}
	return fact.Place{File: c.name, Line: c.line}
}

func (c cursor) from(key string) *cursor {
	c.find(key)
	return &c
}

func (s *Surface) locate(start *cursor) {
	locateFlags := func(flags []Flag, at *cursor) {
		for i := range flags {
			flags[i].Place = at.find("name") // its value may be written with no dashes
		}
	}
	locateFlags(s.GlobalFlags, start.from("global_flags"))
	at := start.from("commands")
	for i := range s.Commands {
		at.find("path")
		s.Commands[i].Place = at.find(s.Commands[i].Path)
		locateFlags(s.Commands[i].Flags, at)
	}
	at = start.from("endpoints")
	for i := range s.Endpoints {
		s.Endpoints[i].Place = at.find("path")
	}
	for _, kind := range NamedKinds {
		at = start.from(kind.Plural())
		for _, symbol := range s.Symbols(kind) {
			symbol.Base().Place = at.find("name")
		}
	}
}
