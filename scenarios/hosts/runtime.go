package hosts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// ProgramFolder is the folder of an installed runtime that goes on PATH.
const ProgramFolder = "bin"

// installTime bounds an install, since npm waits long for a registry that does not answer.
const installTime = 15 * time.Minute

// Runtime is a set of npm packages, pinned by a lock file.
type Runtime struct {
	Name string
	// Folder is where it lies once it is installed. The name tells apart versions and machines.
	Folder   string
	files    map[string][]byte
	manifest struct {
		// Programs has, for each name on PATH, the patterns of its file.
		Programs map[string][]string
		// Build is a command of the builder, which spares each scenario the work of loading many modules.
		Build []string
		// OS, if set, lists the systems that it exists for.
		OS []string
	}
	builder *Runtime
}

// Bundled returns a runtime that meshcheck brings, as it would lie in a cache.
func Bundled(name, cache string) (*Runtime, error) {
	if !slices.Contains(Runtimes(), name) {
		return nil, fmt.Errorf("there is no host %q; the bundled ones are %s", name, strings.Join(Runtimes(), ", "))
	}
	folder, _ := fs.Sub(bundled, path.Join("runtimes", name)) // the name is valid
	files, _ := fs.Glob(folder, "*")
	r, err := read(name, folder, files, cache)
	if err == nil && r.manifest.Build != nil {
		r.builder, err = Bundled(r.manifest.Build[0], cache)
	}
	return r, err
}

// Own returns the runtime that a folder's package.json and package-lock.json describe. It gets no build, which would run outside a worker.
// It may come from a private repo, so it lies apart from the bundled ones, which workflows keep between runs.
func Own(folder, cache string) (*Runtime, error) {
	return read(filepath.Base(folder), os.DirFS(folder), []string{"package.json", "package-lock.json"}, filepath.Join(cache, "private"))
}

func read(name string, folder fs.FS, files []string, cache string) (*Runtime, error) {
	r := &Runtime{Name: name, files: map[string][]byte{}}
	sum := sha256.New()
	fmt.Fprintln(sum, runtime.GOOS, runtime.GOARCH)
	for _, file := range files {
		text, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, fmt.Errorf("the host %s needs a %s; `npm install --package-lock-only` writes the lock file", name, file)
		}
		r.files[file] = source.Decode(text)
		sum.Write(r.files[file])
	}
	if err := json.Unmarshal(r.files["package.json"], &r.manifest); err != nil {
		return nil, fmt.Errorf("package.json of the host %s: %w", name, err)
	}
	r.Folder = filepath.Join(cache, "hosts", fmt.Sprintf("%s-%x", name, sum.Sum(nil)[:6]))
	return r, nil
}

// IsInstalled reports whether Folder is there. It appears whole or not at all.
func (r *Runtime) IsInstalled() bool {
	_, err := os.Stat(filepath.Join(r.Folder, ProgramFolder))
	return err == nil
}

// IsAvailable reports whether it exists for this system.
func (r *Runtime) IsAvailable() bool {
	return r.manifest.OS == nil || slices.Contains(r.manifest.OS, runtime.GOOS)
}

// Install fetches the packages with npm. None of their scripts runs.
func (r *Runtime) Install(ctx context.Context) error {
	if !r.IsAvailable() {
		return fmt.Errorf("it is pinned only for %s; run it there", strings.Join(r.manifest.OS, " and "))
	}
	npm, err := exec.LookPath("npm")
	if err != nil {
		return errors.New("npm is not on PATH; install Node.js 20 or later")
	}
	if err := os.MkdirAll(filepath.Dir(r.Folder), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(r.Folder), ".partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	for name, text := range r.files {
		if err := os.WriteFile(filepath.Join(draft, name), text, 0o644); err != nil {
			return err
		}
	}
	ctx, release := context.WithTimeoutCause(ctx, installTime, fmt.Errorf("no end after %v", installTime))
	defer release()
	cmd := exec.CommandContext(ctx, npm, "ci", "--prefix", draft, "--ignore-scripts", "--allow-git=none", "--include=optional", "--include=dev", "--no-audit", "--no-fund",
		"--no-update-notifier", "--loglevel=error", "--fetch-retry-mintimeout=500", "--fetch-retry-maxtimeout=3000")
	cmd.Dir, cmd.WaitDelay = draft, time.Second
	if out, err := cmd.CombinedOutput(); ctx.Err() != nil {
		return fmt.Errorf("npm was stopped: %w", context.Cause(ctx))
	} else if err != nil {
		return errors.New("npm failed: " + cmp.Or(firstErrors(string(out)), err.Error()))
	}
	if err := r.linkPrograms(draft); err != nil {
		return err
	}
	if err := r.build(ctx, draft); err != nil {
		return err
	}
	if !r.IsInstalled() {
		_ = os.RemoveAll(r.Folder) // what is left of a damaged one; the rename reports a failure
	}
	if err := os.Rename(draft, r.Folder); err != nil && !r.IsInstalled() { // another run may have been first
		return err
	}
	return nil
}

func (r *Runtime) build(ctx context.Context, folder string) error {
	if r.builder == nil {
		return nil
	}
	if !r.builder.IsInstalled() {
		return fmt.Errorf("it needs %s, which is not installed", r.builder.Name)
	}
	cmd := exec.CommandContext(ctx, filepath.Join(r.builder.Folder, ProgramFolder, r.manifest.Build[0]), r.manifest.Build[1:]...)
	cmd.Dir = folder
	if out, err := cmd.CombinedOutput(); err != nil {
		return errors.New("the build failed: " + cmp.Or(firstErrors(string(out)), err.Error()))
	}
	return nil
}

func firstErrors(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "npm error"), "npm ERR!")); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[:min(len(lines), 4)], "; ")
}

// linkPrograms does what install scripts would: it picks this machine's build of each program.
func (r *Runtime) linkPrograms(folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Mkdir(ProgramFolder, 0o755); err != nil {
		return err
	}
	for name, patterns := range r.manifest.Programs {
		var matches []string
		for _, pattern := range patterns {
			found, _ := fs.Glob(root.FS(), pattern) // a bad pattern matches nothing
			matches = append(matches, found...)
		}
		if len(matches) == 0 {
			return fmt.Errorf("npm brought no %s for %s on %s", name, runtime.GOOS, runtime.GOARCH)
		}
		if err := errors.Join(root.Chmod(matches[0], 0o755), root.Symlink("../"+matches[0], path.Join(ProgramFolder, name))); err != nil {
			return err
		}
	}
	return nil
}

// Variable names the environment variable that holds Folder.
func (r *Runtime) Variable() string {
	return "HOST_" + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(r.Name))
}
