package contract

import (
	"strings"
	"testing"
)

func TestReadNamesWhatIsWrongWithAFile(t *testing.T) {
	const v = `{"version": 1, `
	for text, want := range map[string]string{
		``:                       "s.json:1: unexpected end",
		`[]`:                     `"the file" cannot be a JSON array`,
		`{}`:                     `"version" is missing`,
		`{"version": 2}`:         "upgrade it",
		`{"version": 1} {}`:      "after top-level value",
		v + "\n\"commands\": 3}": `s.json:2: "commands" cannot be a JSON number`,

		v + `"parser": "clap"}`:                                          `"parser" is "clap"`,
		v + `"incomplete": ["command"]}`:                                 `"incomplete" of the program is "command"`,
		v + `"commands": [null]}`:                                        `command 1 has no "path"`,
		v + `"commands": [{"path": "a b"}, {"path": " a  b"}]}`:          `"a b" is listed twice`,
		v + `"commands": [{"path": "a", "flags": [{"name": "--"}]}]}`:    `flag 1 of "a" has no "name"`,
		v + `"commands": [{"path": "a", "late_flags": {"others": ""}}]}`: `"others" of a is ""`,
		v + `"global_flags": [{"name": "all", "type": "boolean"}]}`:      `--all is "boolean"`,
		v + `"endpoints": [{"method": "FETCH", "path": "/a"}]}`:          `the method "FETCH"`,
		v + `"endpoints": [{"method": "get", "path": "a"}]}`:             "must start with /",
	} {
		if _, err := Read("s.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestReadSpellsAndPlacesWhatIsWrittenByHand(t *testing.T) {
	s, err := Read("s.json", []byte(`{"version": 1,
		"commands": [
			{"path": "box rm", "flags": [
				{"name": "force", "aliases": ["f"]}]}],
		"endpoints": [
			{"method": "get", "path": "/boxes/:id/"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	command, flag, endpoint := s.Commands[0], s.Commands[0].Flags[0], s.Endpoints[0]
	if got := strings.Join(flag.Names(), " ") + " " + endpoint.String(); got != "--force -f GET /boxes/{id}" {
		t.Errorf("spelt %q", got)
	}
	if got := [3]int{command.Place.Line, flag.Place.Line, endpoint.Place.Line}; got != [3]int{3, 4, 6} {
		t.Errorf("placed on lines %v", got)
	}
}
