package isolate

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const workerRole = "worker-init"

// Worker runs a role, and whatever that starts, with loopback for its only network and the host's files
// read-only. It has its own /proc and /dev. The homes, /tmp, /var/tmp and /run are empty and private,
// except for this binary, the program folders on Env's PATH, and the paths named here.
//
// A small init is process 1: it reaps orphans, hands SIGINT, SIGTERM and SIGHUP on to the role,
// and ends with the role's exit code. Killing it ends everything inside.
type Worker struct {
	Role     string
	Args     []string
	Env      []string   `json:"-"` // the whole environment
	Dir      string     // the working folder, which must be in sight; default /
	Readable []string   // files and folders that stay in sight at their own paths; a Unix socket among them can be dialled
	Writable []string   // likewise, and writable
	Hidden   []string   // more files and folders to put out of sight
	Files    []*os.File `json:"-"` // what the role gets from [File], such as a listener or a socket
}

// workerPlan is a Worker with its paths settled, as init receives it.
type workerPlan struct {
	Program string
	Args    []string
	Dir     string
	Files   int
	Layers  []layer
}

// A layer is one mount over the host's files.
type layer struct {
	Path   string
	Access access
}

type access int

const (
	hidden access = iota
	readable
	writable
)

// Command prepares the worker. The caller may set the streams, and must start it and wait for it.
func (w Worker) Command() (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	plan := workerPlan{Program: program, Args: append([]string{rolePrefix + w.Role}, w.Args...), Dir: "/", Files: len(w.Files)}
	if w.Dir != "" {
		if plan.Dir, err = filepath.Abs(w.Dir); err != nil {
			return nil, err
		}
	}
	if plan.Layers, err = w.layers(program); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	cmd, err := Command(workerRole, []string{string(encoded)}, w.Files...)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env, w.Env...)
	return cmd, nil
}

// layers lists the mounts, outer ones first.
func (w Worker) layers(program string) ([]layer, error) {
	homes := existing("/root", os.Getenv("HOME"))
	private := existing("/home", "/tmp", "/var/tmp", "/run", os.Getenv("XDG_CONFIG_HOME"), os.Getenv("XDG_RUNTIME_DIR"))
	view := view{}
	for _, path := range slices.Concat(homes, private, existing(w.Hidden...)) {
		view[path] = hidden
	}
	// Later grants win, and programs need a layer only where they would be hidden.
	for _, grant := range []struct {
		paths    []string
		access   access
		ifHidden bool
	}{{w.Readable, readable, false}, {w.Writable, writable, false}, {append(programFolders(w.Env), program), readable, true}} {
		for _, path := range grant.paths {
			given, resolved, err := resolve(path)
			if err != nil {
				return nil, err
			}
			if resolved == "/" || slices.Contains(homes, resolved) {
				return nil, fmt.Errorf("%q would show a whole home folder to the code under test; name a folder inside it", path)
			}
			if !grant.ifHidden || view.at(resolved) == hidden {
				view[resolved] = grant.access
			}
			if view.at(given) == hidden { // and with it the link that leads there
				view[given] = grant.access
			}
		}
	}
	var layers []layer
	for _, path := range slices.Sorted(maps.Keys(view)) {
		layers = append(layers, layer{path, view[path]})
	}
	return layers, nil
}

// A view gives the access to each path that has a layer.
type view map[string]access

func (v view) at(path string) access {
	for ; path != "/"; path = filepath.Dir(path) {
		if granted, found := v[path]; found {
			return granted
		}
	}
	return readable
}

// programFolders finds the toolchains on PATH, which version managers keep in the home folder.
func programFolders(env []string) (folders []string) {
	for _, variable := range env {
		list, isPath := strings.CutPrefix(variable, "PATH=")
		if !isPath {
			continue
		}
		for _, bin := range filepath.SplitList(list) {
			if filepath.IsAbs(bin) && filepath.Base(bin) == "bin" {
				folders = append(folders, bin, filepath.Join(bin, "../lib"), filepath.Join(bin, "../libexec"))
			}
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return len(existing(folder)) == 0 })
}

// existing resolves the paths, leaving out the root and those that are absent.
func existing(paths ...string) (found []string) {
	for _, path := range paths {
		if _, resolved, err := resolve(path); err == nil && path != "" && resolved != "/" {
			found = append(found, resolved)
		}
	}
	return found
}

func resolve(path string) (absolute, resolved string, err error) {
	if absolute, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	resolved, err = filepath.EvalSymlinks(absolute)
	return absolute, resolved, err
}
