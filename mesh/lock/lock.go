// Package lock stores the commits that a release is made of.
package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

const version = 1

type file struct {
	Version int                  `json:"version"`
	Repos   []report.RepoVersion `json:"repos"`
}

// Read returns a lock file's entries.
func Read(path string) ([]report.RepoVersion, error) {
	text, err := source.ReadFile(path, source.MaxSettingsSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; write it with --write-lock", path, errors.Unwrap(err))
	}
	repos, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return repos, nil
}

// Parse is Read for a file's bytes.
func Parse(text []byte) ([]report.RepoVersion, error) {
	var stored file
	text = source.Decode(text)
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, fmt.Errorf("%w; a lock file is JSON, as --write-lock writes it", err)
	}
	if stored.Version != version {
		return nil, fmt.Errorf(`"version" is %d, and this meshcheck reads %d`, stored.Version, version)
	}
	strict := json.NewDecoder(bytes.NewReader(text))
	strict.DisallowUnknownFields()
	if err := strict.Decode(&file{}); err != nil {
		return nil, err
	}
	for i, entry := range stored.Repos {
		switch {
		case !source.IsCommitID(entry.Commit) || (entry.Since+entry.SinceCommit != "" && !source.IsCommitID(entry.SinceCommit)):
			return nil, fmt.Errorf("the entry of %q needs whole commit ids, since a name can move", entry.Repo)
		case slices.ContainsFunc(stored.Repos[:i], func(other report.RepoVersion) bool { return other.Repo == entry.Repo }):
			return nil, fmt.Errorf("%q is listed twice", entry.Repo)
		}
	}
	return stored.Repos, nil
}

// Write stores entries. It overwrites no file but a lock file.
func Write(path string, repos []report.RepoVersion) error {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if _, err := Read(path); err != nil {
			return fmt.Errorf("it would overwrite what is no lock file: %w", err)
		}
	}
	text, _ := json.MarshalIndent(file{version, repos}, "", "  ") // strings always encode
	return os.WriteFile(path, append(text, '\n'), 0o644)
}
