package cli

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// The modes of sync.
const (
	twoWay  = "two-way"
	oneWay  = "one-way"
	replica = "mirror"
)

// tree maps the regular files below a folder to their hashes.
type tree map[string]string

// mirror keeps a local folder and one in a sandbox alike.
type mirror struct {
	*run
	target   target
	local    *os.Root
	remote   string
	mode     string
	excluded []string
	agreed   tree // what both sides last held
}

// script runs shell text in a sandbox and returns its output, which streaming saves from being cut.
func (r *run) script(t target, text string, args ...string) (string, error) {
	var stdout, stderr strings.Builder
	command := client.Command{Cmd: "sh", Args: append([]string{"-c", text, "sh"}, args...), Stream: true}
	for frame, err := range client.Frames[client.ExecFrame](r.ctx, r.api, http.MethodPost, t.path("exec"), command) {
		if err != nil {
			return "", err
		}
		stdout.WriteString(frame.Stdout)
		stderr.WriteString(frame.Stderr + frame.Error)
		if frame.ExitCode != nil && *frame.ExitCode == 0 {
			return stdout.String(), nil
		}
	}
	return "", errors.New("a command failed in the sandbox: " + stderr.String())
}

// excludes matches a pattern with no slash against every part of a path, and any other from the top.
func (m *mirror) excludes(name string) bool {
	return slices.ContainsFunc(m.excluded, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(pattern, "/")
		return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}

func (m *mirror) localTree() (tree, error) {
	files := tree{}
	return files, fs.WalkDir(m.local.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if isExcluded := name != "." && m.excludes(name); isExcluded && entry.IsDir() {
			return fs.SkipDir
		} else if isExcluded || !entry.Type().IsRegular() {
			return nil
		}
		content, err := m.local.ReadFile(name)
		files[name] = fmt.Sprintf("%x", sha256.Sum256(content))
		return err
	})
}

func (m *mirror) remoteTree() (tree, error) {
	listing, err := m.script(m.target, `mkdir -p "$1" && cd "$1" && find . -type f -exec sha256sum -z {} +`, m.remote)
	files := tree{}
	for line := range strings.SplitSeq(listing, "\x00") {
		if hash, name, ok := strings.Cut(line, "  ./"); ok && !m.excludes(name) {
			files[name] = hash
		}
	}
	return files, err
}

// reconcile carries each change to the other side, as far as the mode allows. Of two changes to a file neither is lost, except in a mirror.
func (m *mirror) reconcile() error {
	here, err := m.localTree()
	if err != nil {
		return err
	}
	there, err := m.remoteTree()
	if err != nil {
		return err
	}
	names := maps.Clone(m.agreed)
	maps.Copy(names, here)
	maps.Copy(names, there)
	for name := range names {
		now := here[name]
		switch agreed := m.agreed[name]; {
		case now == there[name]:
		case m.mode == replica || there[name] == agreed || (there[name] == "" && (m.mode == oneWay || now != agreed)):
			err = m.send(name, now == "")
		case m.mode == twoWay && (now == agreed || now == ""):
			now, err = there[name], m.fetch(name, there[name] == "")
		default:
			continue
		}
		if err != nil {
			return err
		}
		m.agreed[name] = now
	}
	return nil
}

func (m *mirror) send(name string, isDeleted bool) error {
	remote := path.Join(m.remote, name)
	if isDeleted {
		_, err := m.script(m.target, `rm -f "$1"`, remote)
		return err
	}
	file, err := m.local.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		err = m.api.Upload(m.ctx, m.target.id, remote, file)
	}
	if err == nil && info.Mode()&0o100 != 0 {
		_, err = m.script(m.target, `chmod +x "$1"`, remote)
	}
	return err
}

func (m *mirror) fetch(name string, isDeleted bool) error {
	if isDeleted {
		return m.local.Remove(name)
	}
	var content bytes.Buffer
	if err := errors.Join(m.copyFrom(m.target, path.Join(m.remote, name), &content), m.local.MkdirAll(path.Dir(name), 0o755)); err != nil {
		return err
	}
	return m.local.WriteFile(name, content.Bytes(), 0o644)
}
