package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/scenarios/createos"
)

// loadContract reads the surface file at path, or the bundled one.
func loadContract(path string) (*contract.CLI, error) {
	// The bundled file is tested to be valid, so each call is spared contract.Read's checks.
	var surface contract.Surface
	if err := json.Unmarshal(createos.Contract, &surface); err != nil {
		return nil, err
	}
	bundled := contract.NewCLI(&surface)
	if path == "" {
		return bundled, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	own, err := contract.Read(path, text)
	if err != nil {
		return nil, err
	}
	if !own.HasCLI() {
		return nil, fmt.Errorf("%s declares no commands", path)
	}
	program := contract.NewCLI(own)
	for _, command := range program.Commands() {
		if known := bundled.Command(command.Path); known != nil && program.StopsAtPositional(command) {
			inherit(command, known)
		}
	}
	return program, nil
}

// inherit fills in what extraction cannot learn from a command's code: which late flags it looks for,
// and that it passes words on. A flag that the bundled contract lacks gets the benefit of the doubt.
func inherit(command, known *contract.Command) {
	if command.AfterDashes == "" && known.AfterDashes != "" {
		command.Args, command.AfterDashes = known.Args, known.AfterDashes
	}
	if command.LateFlags != nil || known.LateFlags == nil {
		return
	}
	command.LateFlags = known.LateFlags
	for _, flag := range command.Flags {
		if known.Flag(flag.Name) == nil {
			command.LateFlags.Honoured = append(command.LateFlags.Honoured, flag.Names()...)
		}
	}
}
