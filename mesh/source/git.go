package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// repoVariables tie git to one repo, or change what a path means. Git sets them
// for hooks, where they would make every sibling look like the hook's repo.
var repoVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GLOB_PATHSPECS",
	"GIT_GRAFT_FILE", "GIT_ICASE_PATHSPECS", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE",
	"GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE", "GIT_NOGLOB_PATHSPECS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

var fixedVariables = []string{
	"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1",
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
	"LC_ALL=C", // gitError reads git's words
}

func gitCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Env = append(Unbound(os.Environ()), fixedVariables...)
	return cmd
}

// Unbound takes out of an environment what ties git to one repo.
func Unbound(env []string) []string {
	return slices.DeleteFunc(env, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repoVariables, name)
	})
}

// git runs git in dir and returns what it printed.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	return output(ctx, gitCommand(ctx, dir, args...))
}

func output(ctx context.Context, cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := runWatched(cmd); err != nil {
		if errors.Is(err, errPipe) {
			return "", err
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		return "", gitError(err, stderr.String())
	}
	return stdout.String(), nil
}

func gitError(err error, stderr string) error {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not on PATH; install it")
	case strings.Contains(stderr, "not a git repository"):
		return fmt.Errorf("%w: this needs the repo's history; use a git clone of it", ErrNotRepo)
	case strings.TrimSpace(stderr) == "":
		return fmt.Errorf("git: %w", err)
	default:
		return fmt.Errorf("git: %s", strings.Join(strings.Fields(strings.TrimPrefix(stderr, "fatal: ")), " "))
	}
}

// records splits the output of a git command run with -z.
func records(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}

// Remotes returns the URLs of the repo's remotes, without credentials.
func Remotes(ctx context.Context, dir string) ([]string, error) {
	out, err := git(ctx, dir, "config", "--local", "--list", "-z")
	var urls []string
	for _, setting := range records(out) {
		key, value, _ := strings.Cut(setting, "\n")
		if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") {
			urls = append(urls, Redact(value))
		}
	}
	return urls, err
}
