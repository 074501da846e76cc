package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// patience is how long git may run before it is suspected of waiting on a pipe.
const patience = 2 * time.Second

var errPipe = errors.New("is a FIFO, on which git would wait for ever; delete it")

// readsWorkTree reports whether an argument makes git open the work tree's .gitignore or .gitattributes files.
func readsWorkTree(arg string) bool {
	return arg == "--exclude-standard" || arg == "check-ignore" || strings.HasPrefix(arg, "diff")
}

// runWatched is cmd.Run, but it gives up if git must open a FIFO.
// That is looked for only once git is slow, so that no other run pays for the walk.
func runWatched(cmd *exec.Cmd) error {
	if !slices.ContainsFunc(cmd.Args, readsWorkTree) {
		return cmd.Run()
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	found := make(chan string, 1)
	defer time.AfterFunc(patience, func() {
		if pipe := pipeForGit(cmd.Dir); pipe != "" {
			found <- pipe
			_ = cmd.Process.Kill()
		}
	}).Stop()
	err := cmd.Wait()
	if err != nil && len(found) > 0 {
		return fmt.Errorf("%s %w", <-found, errPipe)
	}
	return err
}

func pipeForGit(dir string) (pipe string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeNamedPipe != 0 && (strings.HasPrefix(entry.Name(), ".git") || strings.HasPrefix(path, ".git/info/")) {
			pipe = path
			return fs.SkipAll
		}
		return nil
	})
	return pipe
}
