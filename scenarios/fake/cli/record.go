package cli

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/contract"
)

// Call is one run of the fake CLI.
type Call struct {
	Argv    []string `json:"argv,omitempty"`    // less the program's name, with secrets masked
	Command string   `json:"command,omitempty"` // its path in the contract, such as "sandbox fork"
	Exit    *int     `json:"exit,omitempty"`    // nil while it runs, or if a signal ended it
	// Ignored are declared flags that stood where they are not read.
	Ignored []string `json:"ignored,omitempty"`
	// Unknown are the flags, or the command, that the contract lacks.
	Unknown []string `json:"unknown,omitempty"`
	// TakenForHelp is a word of the command to run, such as -h, that made the CLI print its help and run nothing.
	TakenForHelp string `json:"taken_for_help,omitempty"`
	// NotFaked is the declared command or flag that the fake could not act on, or the control plane's word that it could not.
	// That is no fault of the caller's, but the scenario has proved less than it seems to.
	NotFaked string `json:"not_faked,omitempty"`
}

// Fault says what in the call must fail a scenario, whatever the caller made of the exit code. It is empty if nothing does.
func (c Call) Fault() string {
	var faults []string
	for _, name := range slices.Compact(slices.Clone(c.Unknown)) {
		kind := "command"
		if strings.HasPrefix(name, "-") {
			kind = "flag"
		}
		faults = append(faults, fmt.Sprintf("has no %s %s", kind, name))
	}
	for _, name := range slices.Compact(slices.Clone(c.Ignored)) {
		faults = append(faults, "ignores "+name+" after a positional")
	}
	if c.TakenForHelp != "" {
		faults = append(faults, "takes "+c.TakenForHelp+" for a call for help, and runs nothing")
	}
	if faults == nil {
		return ""
	}
	return "`" + strings.TrimSpace(Name+" "+c.Command) + "` " + strings.Join(faults, ", and ")
}

// String is the call on one line, with long words cut short.
func (c Call) String() string {
	words := []string{Name}
	for _, word := range c.Argv {
		if runes := []rune(word); len(runes) > 120 {
			word = string(runes[:120]) + "…"
		}
		if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || quoted != `"`+word+`"` {
			word = quoted
		}
		words = append(words, word)
	}
	if c.Exit == nil {
		return strings.Join(words, " ") + " (no exit code)"
	}
	return fmt.Sprintf("%s (exit %d)", strings.Join(words, " "), *c.Exit)
}

// entry is a line of the record. A call has one for its start and one for its end.
type entry struct {
	ID string `json:"id"`
	Call
}

// ReadRecord returns the calls in a record, in the order that they started. A missing file holds none.
func ReadRecord(path string) ([]Call, error) {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var calls []Call
	started := map[string]int{}
	// A last line with no end is still being written.
	for line := range bytes.Lines(text[:bytes.LastIndexByte(text, '\n')+1]) {
		var e entry
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if i, ok := started[e.ID]; ok {
			calls[i].Exit, calls[i].NotFaked = e.Exit, e.NotFaked
		} else {
			started[e.ID], calls = len(calls), append(calls, e.Call)
		}
	}
	return calls, nil
}

// record appends the call to the file at path, if there is one, and returns what notes its end.
func (r *run) record(path string) (finish func(code int) error, err error) {
	if path == "" {
		return func(int) error { return nil }, nil
	}
	id := rand.Text()
	add := func(call Call) error {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(json.NewEncoder(file).Encode(entry{id, call}), file.Close()) // one write, so that calls do not mix
	}
	overlooked := strings.Fields(r.Getenv(OverlookVar))
	ignored := slices.DeleteFunc(slices.Clone(r.ignored), func(flag string) bool { return slices.Contains(overlooked, flag) })
	call := Call{Argv: r.maskedArgs(), Command: r.command.Path, Ignored: ignored, TakenForHelp: r.takenForHelp, NotFaked: r.mask(r.notFaked)}
	for _, name := range r.unknown {
		call.Unknown = append(call.Unknown, r.mask(name))
	}
	return func(code int) error { return add(Call{Exit: &code, NotFaked: r.mask(r.notFaked)}) }, add(call)
}

const masked = "***"

// mask hides the credential, and whatever the leak guard takes for a secret.
func (r *run) mask(text string) string {
	for _, values := range r.credential() {
		if len(values[0]) >= len("12345678") { // a shorter one is a dummy, and a part of many words
			text = strings.ReplaceAll(text, values[0], masked)
		}
	}
	return leakguard.Mask(text)
}

// maskedArgs also hides the values of --env and of flags that are named like secrets, wherever they stand.
func (r *run) maskedArgs() []string {
	args := slices.Clone(r.Args)
	for i, word := range r.Args {
		if name, value, hasValue := strings.Cut(word, "="); strings.HasPrefix(name, "-") {
			if flag := r.command.Flag(name); hasValue {
				args[i] = name + "=" + maskValue(name, flag, value)
			} else if i+1 < len(args) && !strings.HasPrefix(args[i+1], "--") {
				args[i+1] = maskValue(name, flag, args[i+1])
			}
		}
		args[i] = r.mask(args[i])
	}
	return args
}

func maskValue(name string, flag *contract.Flag, value string) string {
	if flag != nil {
		name = flag.Name
	}
	words := contract.Words(name)
	switch last(words) {
	case "env":
		key, _, _ := strings.Cut(value, "=")
		if key == value {
			return masked
		}
		return key + "=" + masked
	case "key", "token", "secret", "password":
		if !slices.Contains(words, "ssh") { // that one is a file's name
			return masked
		}
	}
	return value
}
