package source

import (
	"context"
	"strings"
)

// Git runs the git program in a folder, free of the variables that tie it to another repo.
type Git struct {
	Dir   string
	Env   []string // added to the environment
	Input string
}

// Run returns what git printed.
func (g Git) Run(ctx context.Context, args ...string) (string, error) {
	cmd := gitCommand(ctx, g.Dir, args...)
	cmd.Env, cmd.Stdin = append(cmd.Env, g.Env...), strings.NewReader(g.Input)
	return output(ctx, cmd)
}

// Line is Run for a command that prints one line.
func (g Git) Line(ctx context.Context, args ...string) (string, error) {
	out, err := g.Run(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Records is Run for a command with -z.
func (g Git) Records(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.Run(ctx, args...)
	return records(out), err
}

// Fed returns a Git whose commands read input.
func (g Git) Fed(input string) Git {
	g.Input = input
	return g
}

// Dir is the folder of the checkout, or of the clone in the cache.
func (h *History) Dir() string { return h.dir }
