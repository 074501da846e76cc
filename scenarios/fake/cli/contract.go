package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios/createos"
)

// grammar is the contract that arguments are read by.
type grammar struct {
	*contract.CLI
	// guessed are the commands whose late flags are the bundled contract's, as their own are not known.
	guessed []*contract.Command
}

// loadContract reads the surface file at path, or the bundled one.
func loadContract(path string) (*grammar, error) {
	// The bundled file is tested to be valid, so each call is spared contract.Read's checks.
	var surface struct {
		contract.Surface
		Endpoints, Fields, Errors, States, Limits json.RawMessage // left unread, as they are the API's
	}
	if err := json.Unmarshal(createos.Contract, &surface); err != nil {
		return nil, err
	}
	bundled := contract.NewCLI(&surface.Surface)
	if path == "" {
		return &grammar{CLI: bundled}, nil
	}
	text, err := source.ReadFile(path, source.MaxRecordSize)
	if err != nil {
		return nil, err
	}
	own, err := contract.Read(path, source.Decode(text))
	if err != nil {
		return nil, err
	}
	if !own.HasCLI() {
		return nil, fmt.Errorf("%s declares no commands", path)
	}
	program := &grammar{CLI: contract.NewCLI(own)}
	for _, command := range program.Commands() {
		if known := bundled.Command(command.Path); known != nil && program.StopsAtPositional(command) {
			program.inherit(command, known)
		}
	}
	return program, nil
}

// inherit fills in what extraction cannot learn from a command's code: which late flags it looks for,
// and that it passes words on. A flag that the bundled contract lacks gets the benefit of the doubt.
func (g *grammar) inherit(command, known *contract.Command) {
	if command.AfterDashes == "" && known.AfterDashes != "" {
		command.Args, command.AfterDashes = known.Args, known.AfterDashes
	}
	if command.LateFlags != nil || known.LateFlags == nil {
		return
	}
	command.LateFlags, g.guessed = known.LateFlags, append(g.guessed, command)
	for _, flag := range command.Flags {
		if known.Flag(flag.Name) == nil {
			command.LateFlags.Honoured = append(command.LateFlags.Honoured, flag.Names()...)
		}
	}
}

// read takes an argv. Where only a guess says that a late flag is lost, the call is not faked, so that it neither fails nor passes a scenario.
func (g *grammar) read(argv []string) *line {
	l := readLine(g.CLI, argv)
	if len(l.ignored) > 0 && slices.Contains(g.guessed, l.command) {
		l.notFaked, l.ignored = l.title(l.command)+" "+l.ignored[0]+" after a positional (the contract has no late_flags for it)", nil
	}
	return l
}
