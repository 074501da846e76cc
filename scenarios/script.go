package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

//go:embed platform/*.txtar
var platform embed.FS

const extension = ".txtar"

// What a script can need.
const (
	needGuest   = "guest" // commands run, or files lie, inside a sandbox
	needFake    = "fake"
	needCLI     = "cli" // the real one
	needProgram = "exec:"
	needHost    = "host:"
	needNothing = "nothing"
)

// Script is one scenario.
type Script struct {
	Name, Suite string
	// Integration is the one that the script drives, if any.
	Integration string
	// File is how the script is named in a report.
	File string
	Text []byte
	// Visible are folders that the script can read even if they lie in the home folder.
	Visible []string
	// Env is added to the script's environment, as NAME=VALUE.
	Env []string
	// Programs are folders that go on its PATH.
	Programs []string
	// Runtimes are installed for it, beside those that it asks for.
	Runtimes []*hosts.Runtime
	// Via says how it runs its integration, unless it says so itself.
	Via string
	// Private keeps all but its result out of the report, and Alias, if set, its name too.
	Private bool
	Alias   string
}

// Key tells a script from those of other suites.
func (s *Script) Key() string { return s.Suite + "/" + s.Name }

// Platform returns the bundled scenarios of the sandbox platform itself.
func Platform() []Script {
	suite, _ := fs.Sub(platform, "platform") // fails only for an invalid name
	scripts, _ := readScripts(suite, "platform", "builtin:platform")
	return scripts
}

// Load reads a script, or every script below a folder. The path is shown as it is given.
func Load(given string) ([]Script, error) {
	absolute, err := filepath.Abs(given)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a folder of %s files, or one such file", given, errors.Unwrap(err), extension)
	}
	var scripts []Script
	folder := absolute
	if info.IsDir() {
		scripts, err = readScripts(onDisk{os.DirFS(folder), folder}, filepath.Base(folder), given)
	} else if folder = filepath.Dir(absolute); filepath.Ext(absolute) == extension {
		scripts = make([]Script, 1)
		scripts[0], err = readScript(onDisk{os.DirFS(folder), folder}, filepath.Base(absolute), filepath.Base(folder), filepath.Dir(given))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", given, err)
	}
	if len(scripts) == 0 {
		return nil, fmt.Errorf("%s holds no scenario; a scenario is a %s file", given, extension)
	}
	for i := range scripts {
		scripts[i].Visible, scripts[i].Env = []string{folder}, []string{"SUITE=" + folder}
	}
	return scripts, nil
}

// onDisk is a folder whose scripts are read within the limit for a file.
type onDisk struct {
	fs.FS
	folder string
}

func (d onDisk) ReadFile(name string) ([]byte, error) {
	text, err := source.ReadFile(filepath.Join(d.folder, name), source.MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return text, nil
}

func readScripts(folder fs.FS, suite, shown string) (scripts []Script, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && entry.IsDir() && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !entry.IsDir() && path.Ext(name) == extension && entry.Name()[0] != '.':
			script, err := readScript(folder, name, suite, shown)
			scripts = append(scripts, script)
			return err
		}
		return nil
	})
	return scripts, err
}

func readScript(folder fs.FS, name, suite, shown string) (Script, error) {
	text, err := fs.ReadFile(folder, name)
	return Script{Name: strings.TrimSuffix(name, extension), Suite: suite, File: path.Join(shown, name), Text: source.Decode(text)}, err
}

// header is what a script declares in its comments.
type header struct {
	Needs   []string
	Timeout time.Duration
	Via     string
}

func (h header) needs(what string) bool { return slices.Contains(h.Needs, what) }

// named lists what follows a prefix among the needs.
func (h header) named(prefix string) (names []string) {
	for _, need := range h.Needs {
		if name, has := strings.CutPrefix(need, prefix); has {
			names = append(names, name)
		}
	}
	return names
}

// isHeader reports whether a comment declares something.
func isHeader(comment string) bool {
	key, _, has := strings.Cut(comment, ":")
	return has && slices.Contains([]string{"needs", "timeout", "via"}, strings.TrimSpace(key))
}

// scriptError is a fault of the script itself.
type scriptError struct {
	line int
	error
}

func isStep(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] != '#'
}

// parse reads the header, and refuses a script that checks nothing or that would unpack outside its folder.
func (s *Script) parse() (h header, problem *scriptError) {
	// txtar panics on this line.
	if at := slices.IndexFunc(strings.Split(string(s.Text), "\n"), func(line string) bool { return strings.TrimSuffix(line, "\r") == "-- --" }); at >= 0 {
		return h, &scriptError{at + 1, errors.New("the file that starts here has no name; write -- NAME --")}
	}
	archive := txtar.Parse(s.Text)
	lines := strings.Split(string(archive.Comment), "\n")
	for i, line := range lines {
		if err := h.read(line); err != nil {
			return h, &scriptError{i + 1, err}
		}
	}
	if h.Needs == nil {
		h.Needs = []string{needGuest}
	}
	if !slices.ContainsFunc(lines, isStep) {
		return h, &scriptError{0, errors.New("the script has no command, so it cannot fail")}
	}
	for _, file := range archive.Files {
		if !filepath.IsLocal(file.Name) || strings.Contains(file.Name, "$") {
			return h, &scriptError{0, fmt.Errorf("the file %q would lie outside the script's folder; give it a plain relative name", file.Name)}
		}
	}
	return h, nil
}

func (h *header) read(line string) (err error) {
	comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
	key, value, _ := strings.Cut(comment, ":")
	switch key = strings.TrimSpace(key); {
	case isComment && key == "timeout":
		if h.Timeout, err = time.ParseDuration(strings.TrimSpace(value)); err != nil || h.Timeout <= 0 {
			return fmt.Errorf("timeout %q is no duration; write one such as 90s", strings.TrimSpace(value))
		}
	case isComment && key == "via":
		h.Via = strings.TrimSpace(value)
	case isComment && key == "needs":
		known := []string{needGuest, needFake, needCLI, needNothing}
		for _, need := range strings.Fields(strings.ReplaceAll(value, ",", " ")) {
			kind, name, _ := strings.Cut(need, ":")
			if !slices.Contains(known, need) && (name == "" || (kind+":" != needProgram && kind+":" != needHost)) {
				return fmt.Errorf("unknown need %q; use %s, %sPROGRAM or %sNAME", need, strings.Join(known, ", "), needProgram, needHost)
			}
			h.Needs = append(h.Needs, need)
		}
	}
	return nil
}
