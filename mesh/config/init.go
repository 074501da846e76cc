package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// InitResult says what Init did. Its paths are relative to the working directory.
type InitResult struct {
	Written []string // the config file, then the private file if one was written
	From    string   // the document whose repo map was read; "" for the sibling folders
	Repos   []Repo   // as the written file loads
	Notes   []string // what the user should check; these never quote private values
}

// Init writes a meshcheck.yaml from the nearest repo map or, without one, from
// the sibling folders. It never overwrites a file.
func Init(workDir string) (*InitResult, error) { return InitWithURLs(workDir, nil) }

// InitWithURLs is Init that asks urlOf, unless it is nil, for the url of each checkout that has none.
func InitWithURLs(workDir string, urlOf func(checkout string) string) (*InitResult, error) {
	at, err := standIn(workDir)
	if err != nil {
		return nil, err
	}
	if file := at.findConfig(); file != "" {
		return nil, fmt.Errorf("%s already exists; edit it, or delete it and run `meshcheck init` again", at.show(file))
	}
	result := &InitResult{}
	d, err := findRepoMap(at)
	switch {
	case errors.Is(err, ErrNotFound):
		d = siblingDraft(at)
	case err != nil:
		return nil, err
	default:
		result.From = at.show(d.file)
	}
	found := d.collectForbidden()
	for i, row := range d.rows {
		if urlOf != nil && row.URL == "" && row.Path != "" && isGitTop(row.Path) {
			d.rows[i].URL = urlOf(row.Path)
		}
	}

	file := filepath.Join(d.base.dir, FileName)
	if err := createYAML(file, "The repos that meshcheck checks against each other. Paths are relative to this file.", d.written()); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", at.show(file), err)
	}
	result.Written, result.Notes = []string{at.show(file)}, d.notes()
	result.savePrivate(at, d, found)
	c, err := loadFile(at, file, at.show(file))
	if err != nil {
		return nil, err
	}
	result.Repos = c.Repos
	return result, nil
}

type writtenConfig struct {
	Version int           `yaml:"version"`
	Repos   []writtenRepo `yaml:"repos"`
}

type writtenRepo struct {
	Name       string     `yaml:"name"`
	Path       string     `yaml:"path,omitempty"`
	URL        string     `yaml:"url,omitempty"`
	Root       string     `yaml:"root,omitempty"`
	Role       Role       `yaml:"role"`
	Visibility Visibility `yaml:"visibility"`
	Wording    []Wording  `yaml:"wording,omitempty,flow"`
}

func (d *draft) written() writtenConfig {
	c := writtenConfig{Version: supportedVersion}
	for _, r := range d.rows {
		c.Repos = append(c.Repos, writtenRepo{r.Name, r.GivenPath, r.URL, r.Root, r.Role, r.Visibility, r.Wording})
	}
	return c
}

func (d *draft) notes() []string {
	notes := slices.Clone(d.warnings)
	if d.file == "" {
		notes = append(notes,
			"Roles are guessed from each folder's name and contents: correct them, and remove the repos that are not part of the product.",
			"Folders do not show their visibility, so every repo is marked private: set visibility: public on the public ones.")
		if len(d.rows) == 1 {
			notes = append(notes, "No other git repo lies beside this one: add the others under repos, with a path or a url.")
		}
	}
	for _, row := range d.rows {
		if row.URL == "" && !checkedOut(row.Path) {
			notes = append(notes, fmt.Sprintf("%s is not checked out at %s: clone it there, or give it a url.", row.Name, row.GivenPath))
		}
	}
	return notes
}

// savePrivate writes the private file, or notes why it did not.
func (r *InitResult) savePrivate(at place, d *draft, found privateFindings) {
	if len(found.from) == 0 {
		return
	}
	var sources []string
	for _, g := range found.from {
		sources = append(sources, at.show(g.file))
	}
	subject := "The internal names in " + strings.Join(sources, " and ")
	home := d.privateHome(found)
	if home == nil {
		r.Notes = append(r.Notes, fmt.Sprintf("%s were written nowhere, as no repo that is known to be private is checked out: list them under terms in its %s.", subject, PrivateFile))
		return
	}
	file := filepath.Join(home.Path, PrivateFile)
	switch err := createYAML(file, "Private: what meshcheck keeps out of public repos. Do not copy this file to one.", found.PrivateRules); {
	case err == nil:
		r.Written = append(r.Written, at.show(file))
	case errors.Is(err, fs.ErrExist):
		r.Notes = append(r.Notes, fmt.Sprintf("%s were not added to %s, which already exists: check that it lists them.", subject, at.show(file)))
	default:
		r.Notes = append(r.Notes, fmt.Sprintf("%s could not be written to %s (%v): list them there under terms.", subject, at.show(file), err))
	}
}

// createYAML fails if the file exists. Its errors do not hold the path.
func createYAML(file, comment string, value any) error {
	text := bytes.NewBufferString("# " + comment + "\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(value), encoder.Close()); err != nil {
		return err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = text.WriteTo(out)
		err = cmp.Or(err, out.Close())
	}
	return errors.Unwrap(err)
}
