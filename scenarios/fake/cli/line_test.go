package cli

import (
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

func bundled(t testing.TB) *contract.CLI {
	program, err := loadContract("")
	if err != nil {
		t.Fatal(err)
	}
	return program.CLI
}

func TestEveryActionIsDeclared(t *testing.T) {
	program := bundled(t)
	for path, action := range actions {
		command := program.Command(path)
		if command == nil {
			t.Fatalf("the contract has no command %q", path)
		}
		for _, name := range strings.Fields(action.flags) {
			if command.Flag(name) == nil {
				t.Errorf("the contract has no flag %s on %q", name, path)
			}
		}
	}
}

// Whatever stands around it, a flag before the dashes is acted on, recorded, or another flag's value.
func TestNoFlagIsLostInSilence(t *testing.T) {
	program, random := bundled(t), rand.New(rand.NewPCG(5, 5))
	for range 20000 {
		command := program.Commands()[random.IntN(len(program.Commands()))]
		if actions[command.Path].do == nil || command.Incomplete != nil {
			continue
		}
		words := []string{"box", "1", "", "-", "--nope", "-o"}
		for _, flag := range command.Flags {
			words = append(words, flag.Names()...)
		}
		argv := strings.Fields(command.Path)
		for range random.IntN(6) {
			argv = append(argv, words[random.IntN(len(words))])
		}
		if command.AfterDashes != "" {
			argv = append(argv, "--", "ls", "--color")
		}
		l := readLine(program, argv)
		seen := slices.Concat(l.ignored, l.unknown)
		for flag, values := range l.values {
			seen = slices.Concat(seen, flag.Names(), values)
		}
		for i, word := range argv[:len(argv)-min(len(argv), 3*min(1, len(command.AfterDashes)))] {
			// A flag that is recorded takes its value with it, and a last one with no value has nothing to lose.
			isExcused := i > 0 && (slices.Contains(l.ignored, argv[i-1]) || (i == len(argv)-1 && needsValue(command.Flag(word))))
			if len(word) > 1 && word[0] == '-' && !slices.Contains(seen, word) && !isExcused && l.misuse == nil {
				t.Fatalf("%q: %s is lost", argv, word)
			}
		}
	}
}

func TestOnlyLoopbackIsAccepted(t *testing.T) {
	for host, want := range map[string]bool{"127.0.0.1": true, "::1": true, "localhost": true, "": false, "localhost.test": false, "127.0.0.1.test": false, "0.0.0.0": false} {
		if isLoopback(host) != want {
			t.Errorf("isLoopback(%q) is not %v", host, want)
		}
	}
}

// BenchmarkCall is the fake's own share of a call: the contract, the arguments and the record.
func BenchmarkCall(b *testing.B) {
	env := map[string]string{RecordVar: filepath.Join(b.TempDir(), "record")}
	for b.Loop() {
		Run(b.Context(), Process{Args: []string{"version"}, Getenv: func(name string) string { return env[name] }, Stdout: io.Discard})
	}
}
