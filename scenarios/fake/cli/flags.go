package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

// given returns a flag's values from the command line, or else from its variables.
func (r *run) given(flag *contract.Flag) []string {
	if flag == nil {
		return nil
	}
	if values := r.values[flag]; values != nil {
		return values
	}
	for _, name := range flag.Env {
		if value := r.env(name); value != "" {
			return []string{value}
		}
	}
	return nil
}

// global returns a flag of the program. Its default is never used: those of the URLs are production hosts.
func (r *run) global(name, variable string) string {
	return cmp.Or(last(r.given(r.program.Root.Flag(name))), r.env(variable))
}

func last(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// all returns the values of a flag of the command, or its default.
func (r *run) all(name string) []string {
	flag, _ := r.program.Lookup(r.command, name)
	if values := r.given(flag); values != nil || flag == nil || flag.Default == "" {
		return values
	}
	return []string{flag.Default}
}

func (r *run) items(name string) []string {
	return slices.DeleteFunc(slices.Clone(r.all(name)), func(item string) bool { return strings.TrimSpace(item) == "" })
}

func (r *run) text(name string) string { return strings.TrimSpace(last(r.all(name))) }

// A late value that does not parse counts as none.

func (r *run) on(name string) bool {
	on, _ := strconv.ParseBool(r.text(name))
	return on
}

func (r *run) isConfirmed() bool { return r.on("yes") || r.on("force") }

func (r *run) number(name string) int {
	n, _ := strconv.ParseInt(r.text(name), 0, 0)
	return int(n)
}

func (r *run) duration(name string) time.Duration {
	d, _ := time.ParseDuration(r.text(name))
	return d
}

// arg returns a positional, or "".
func (r *run) arg(i int) string {
	if i >= len(r.args) {
		return ""
	}
	return strings.TrimSpace(r.args[i])
}

// pairs reads a flag whose values are KEY=VALUE.
func (r *run) pairs(name string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, item := range r.all(name) {
		key, value, ok := strings.Cut(item, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return nil, fmt.Errorf("--%s %q is not KEY=VALUE", name, item)
		}
		pairs[key] = value
	}
	return pairs, nil
}

// publicKeys reads the files that a flag names.
func (r *run) publicKeys(name string) ([]string, error) {
	var keys []string
	for _, path := range r.items(name) {
		key, err := os.ReadFile(strings.TrimSpace(path))
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", name, err)
		}
		keys = append(keys, strings.TrimSpace(string(key)))
	}
	return keys, nil
}

// autoPause returns --auto-pause in seconds, or 0 without it.
func (r *run) autoPause() (int, error) {
	text := r.text("auto-pause")
	if text == "" {
		return 0, nil
	}
	flag, _ := r.program.Lookup(r.command, "auto-pause")
	bounds := contract.Flag{Range: []string{"1m", "24h"}}
	if flag.Range != nil {
		bounds.Range = flag.Range
	}
	d, err := time.ParseDuration(text)
	if err != nil || bounds.Refuses(text) {
		return 0, fmt.Errorf("--auto-pause %q: give a duration from %s", text, strings.Join(bounds.Range, " to "))
	}
	return int(d.Seconds()), nil
}

// passedOn splits the arguments of exec and the like into the sandbox and the command to run in it.
func (r *run) passedOn() (ref string, argv []string) {
	if r.dashesFirst || len(r.tail) == 0 {
		return "", r.tail
	}
	return strings.TrimSpace(r.tail[0]), r.tail[max(0, slices.Index(r.tail, "--"))+1:]
}
