// Package baseline stores the findings that a team has accepted for now.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/source"
)

// FileName is the baseline's file, which lies beside the config.
const FileName = "meshcheck-baseline.json"

// version is the format that this release writes.
const version = 1

// Entry is a finding, named by its content so that it survives a move to another line.
type Entry struct {
	Repo string `json:"repo"`
	Rule string `json:"rule"`
	File string `json:"file,omitempty"` // for readers; left out for a private repo
	// ID is a digest, so that the baseline holds none of a repo's text.
	ID    string `json:"id"`
	Count int    `json:"count"`
}

// Identify makes the ID of a finding.
func Identify(rule, file, command, subject string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{rule, file, command, subject}, "\x00")))
	return hex.EncodeToString(sum[:12])
}

type file struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Read returns the entries of a baseline, or none if there is no such file.
func Read(path string) ([]Entry, error) { return Parse(source.ReadFile(path, source.MaxRecordSize)) }

// Parse is Read for what source.ReadFile has given.
func Parse(text []byte, err error) ([]Entry, error) {
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", FileName, errors.Unwrap(err))
	}
	var stored file
	if err := json.Unmarshal(source.Decode(text), &stored); err != nil {
		return nil, fmt.Errorf(`%s: %w; restore it, or delete it and run "meshcheck audit --write-baseline"`, FileName, err)
	}
	if stored.Version != version {
		return nil, fmt.Errorf(`%s: "version" is %d, and this meshcheck reads %d; upgrade it`, FileName, stored.Version, version)
	}
	return stored.Findings, nil
}

// Write stores entries, adding up those of one ID. A failure leaves the old file whole.
func Write(path string, entries []Entry) error {
	entries = slices.Clone(entries)
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Repo, b.Repo), cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.ID, b.ID))
	})
	stored := file{Version: version, Findings: []Entry{}}
	for _, entry := range entries {
		if last := len(stored.Findings) - 1; last >= 0 && stored.Findings[last].Repo == entry.Repo && stored.Findings[last].ID == entry.ID {
			stored.Findings[last].Count += entry.Count
		} else {
			stored.Findings = append(stored.Findings, entry)
		}
	}
	text, err := json.MarshalIndent(stored, "", "  ")
	if err != nil {
		return err
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, append(text, '\n'), 0o644); err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return os.Rename(draft, path)
}
