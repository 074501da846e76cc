package mesh

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// handOver has the user's program work on the tasks, and takes its edits. It returns why they cannot go into the plan.
// A program that fails is a gap, and its edits are left out.
func (d *draft) handOver(ctx context.Context) (refusal error) {
	tasks := d.tasks(ctx)
	if len(tasks) == 0 {
		return nil
	}
	row := d.rows[0]
	changed, err := d.runHelper(ctx, d.brief(ctx, tasks))
	if err != nil {
		d.gap(row, "was left as it was by --with, which failed", "--with failed in "+row.Name+", so its edits there were left out: "+err.Error())
		return nil //nolint:nilerr // the mechanical edits still stand
	}
	texts := maps.Clone(d.state.texts)
	for path, file := range changed {
		if !file.IsPatchable() {
			return errors.New("--with wrote a file that is binary, or changed a file's encoding; a plan holds edits to text alone")
		}
		if d.files[path], texts[path] = file, file.After; bytes.Equal(file.Before, file.After) && (file.Before == nil) == (file.After == nil) {
			delete(d.files, path)
		}
	}
	state, broken := d.recheck(ctx, texts)
	if len(broken) == 0 {
		d.state, d.isHelped = state, len(changed) > 0
		return nil
	}
	path := slices.Min(slices.Collect(maps.Keys(broken)))
	shown := path
	if d.fence != nil {
		_, shown = d.guardOf(row, d.fence.boundary).ScanName(path)
	}
	return fmt.Errorf("%s: the edits of --with were refused, because %w", shown, broken[path])
}

// brief is what the program is told: no more than the plan may hold.
func (d *draft) brief(ctx context.Context, tasks []propose.Task) propose.Brief {
	row := d.rows[0]
	brief := propose.NewBrief(row.Name, string(row.Role), tasks)
	for _, row := range d.rows {
		for _, rule := range row.Wording {
			brief.Wording[rule.Word] = rule.Use
		}
	}
	for _, j := range d.jobs {
		if j.need == nil {
			continue
		}
		id := cmp.Or(j.need.After, j.need.Before)
		surface := propose.Surface{Kind: id.Kind, Name: j.need.Name, Change: j.need.Kind, Previous: j.need.Previous, Description: j.need.Description}
		if id.Kind == contract.FlagKind {
			surface.Command = id.Command
		}
		if !d.isPrivate(ctx, surface.Name+", "+surface.Previous+", "+surface.Command) {
			brief.Surfaces = append(brief.Surfaces, surface)
		}
	}
	return brief
}

// runHelper returns the files that the program changes in a copy of the base with the mechanical edits.
func (d *draft) runHelper(ctx context.Context, brief propose.Brief) (map[string]propose.File, error) {
	dir, err := os.MkdirTemp("", "meshcheck-with-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	given, err := d.export(ctx, root)
	if err != nil {
		return nil, err
	}
	input, _ := json.MarshalIndent(brief, "", "  ") // it holds only strings and numbers
	if err := d.With(ctx, dir, append(input, '\n'), d.options.Public && (d.fence == nil || d.drawsOnPrivate())); err != nil {
		return nil, err
	}
	// What the repo ignores, such as the packages that a generator installs, is no edit.
	written, err := source.Open(ctx, source.Spec{Dir: dir})
	if err != nil {
		return nil, err
	}
	defer written.Close()
	changed := map[string]propose.File{}
	for _, path := range slices.Concat(given, written.Files()) {
		file, isChanged, err := d.readBack(root, path)
		if err != nil {
			return nil, err
		}
		if isChanged {
			changed[path] = file
		}
	}
	return changed, nil
}

// export fills the scratch copy, and lists its files. A public row's copy lacks the private folders of its checkout.
func (d *draft) export(ctx context.Context, root *os.Root) (given []string, err error) {
	row := d.rows[0]
	spec := row.spec()
	if spec.Ref = d.history.Head; row.Visibility == config.Public && d.isPart(row) {
		spec.Root = row.Root
	}
	tree, err := source.Open(ctx, spec)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	texts := map[string][]byte{}
	for _, path := range tree.Files() {
		if file, isEdited := d.files[path]; isEdited {
			texts[path] = file.After
		} else if row.Visibility == config.Public && d.privateParts(row)(path) {
			texts[path] = nil
		}
	}
	edited := tree.With(texts, func(string) bool { return false })
	err = edited.Export(root.Name())
	return slices.DeleteFunc(slices.Clone(edited.Files()), func(path string) bool {
		_, err := root.Lstat(path)
		return err != nil // it was too large to copy
	}), err
}

func (d *draft) readBack(root *os.Root, path string) (file propose.File, isChanged bool, err error) {
	file.Path = path
	if d.committed[path] != "" {
		if file.Before, err = d.history.Read(path, d.committed[path]); err != nil {
			return file, false, err
		}
		file.Before = append([]byte{}, file.Before...)
	}
	switch info, err := root.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil || !info.Mode().IsRegular() || info.Size() > source.MaxFileSize || propose.CheckPath(path) != nil:
		return file, false, errors.New("it left something that is no plain file")
	default:
		if file.After, err = root.ReadFile(path); err != nil {
			return file, false, errors.New("it left a file that cannot be read")
		}
		file.Executable = file.Before == nil && info.Mode()&0o100 != 0
	}
	was := file.Before
	if edited, isEdited := d.files[path]; isEdited {
		was = edited.After
	}
	return file, !bytes.Equal(was, file.After) || (was == nil) != (file.After == nil), nil
}

// isPrivate reports whether the guard objects to more in a text than its wording.
func (d *draft) isPrivate(ctx context.Context, text string) bool {
	if d.fence == nil {
		return leakguard.Mask(text) != text
	}
	return slices.ContainsFunc(d.fence.scan(ctx, d.rows[0], text), func(m leakguard.Match) bool { return m.Rule != leakguard.Wording })
}
