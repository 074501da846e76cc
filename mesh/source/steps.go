package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Step is one commit, or the edits that are not committed.
type Step struct {
	Commit, Message string
	Edits           []Edit
}

// Edit is one file that a step adds, changes or deletes.
type Edit struct {
	Path string
	// Old lists the versions that it replaces, one for each parent that has the file. New is "" if it is deleted.
	Old []Version
	New Version
}

// Messages lists the commits of tip that since lacks, the newest first, with no edits. An empty since lacks all.
func (h *History) Messages(ctx context.Context, since, tip string) (steps []Step, err error) {
	args := []string{"rev-list", "--format=%x00%B%x00", tip}
	if since != "" {
		args = append(args, "^"+since)
	}
	out, err := git(ctx, h.dir, append(args, "--")...)
	parts := strings.Split(out, "\x00")
	for i := 0; i+1 < len(parts); i += 2 {
		steps = append(steps, Step{Commit: strings.TrimPrefix(strings.TrimSpace(parts[i]), "commit "), Message: parts[i+1]})
	}
	return steps, err
}

// Commits is Messages with the edits. Those of a merge are the files that differ from all its parents.
func (h *History) Commits(ctx context.Context, since string) ([]Step, error) {
	steps, err := h.Messages(ctx, since, h.Head)
	if err != nil || len(steps) == 0 {
		return nil, err
	}
	var ids strings.Builder
	for _, step := range steps {
		ids.WriteString(step.Commit + "\n")
	}
	cmd := gitCommand(ctx, h.dir, slices.Concat([]string{"diff-tree", "--stdin", "--root", "-c"}, rawFormat)...)
	cmd.Stdin = strings.NewReader(ids.String())
	out, err := output(ctx, cmd)
	edits := parseEdits(out)
	for i := range steps {
		steps[i].Edits = edits[steps[i].Commit]
	}
	return steps, err
}

// Staged lists what a commit would change. It reads the index that a hook is given, which differs under git commit -a.
func (h *History) Staged(ctx context.Context, isHooksRepo bool) (Step, error) {
	base := h.Head
	if base == "" {
		empty, err := git(ctx, h.dir, "hash-object", "-t", "tree", os.DevNull)
		if base = strings.TrimSpace(empty); err != nil {
			return Step{}, err
		}
	}
	cmd := gitCommand(ctx, h.dir, slices.Concat([]string{"diff-index", "--cached"}, rawFormat, []string{base, "--"})...)
	if index := os.Getenv("GIT_INDEX_FILE"); filepath.IsAbs(index) && isHooksRepo {
		cmd.Env = append(cmd.Env, "GIT_INDEX_FILE="+index)
	}
	out, err := output(ctx, cmd)
	return Step{Edits: parseEdits(out)[""]}, err
}

// Uncommitted lists how the work tree differs from Head, untracked files included.
func (h *History) Uncommitted(ctx context.Context) (step Step, err error) {
	paths, err := Changed(ctx, h.dir, h.Head)
	if err != nil || len(paths) == 0 {
		return step, err
	}
	committed, err := h.Files(ctx, h.Head)
	old := map[string][]Version{}
	for _, file := range committed.Edits {
		old[file.Path] = []Version{file.New}
	}
	for _, path := range paths {
		step.Edits = append(step.Edits, Edit{Path: path, Old: old[path], New: h.onDisk(path)})
	}
	return step, err
}

// Newest lists the files of the work tree or, with none, of Head.
func (h *History) Newest(ctx context.Context) (Step, error) {
	if h.HasWorkTree {
		return h.Files(ctx, "")
	}
	return h.Files(ctx, h.Head)
}

// Files lists each file of a commit, or with "" of the work tree, as one that is added.
func (h *History) Files(ctx context.Context, commit string) (step Step, err error) {
	if commit != "" {
		out, err := git(ctx, h.dir, "ls-tree", "-r", "-z", commit)
		for _, entry := range records(out) {
			about, path, _ := strings.Cut(entry, "\t")
			fields := strings.Fields(about) // mode, type, id
			step.Edits = append(step.Edits, Edit{Path: path, New: versionOf(fields[0], fields[len(fields)-1])})
		}
		return step, err
	}
	listed, err := git(ctx, h.dir, listFilesArgs("")...)
	if listed == "" && !isTop(h.dir) {
		listed, err = listPlainFolder(ctx, h.dir, "")
	}
	for _, path := range changedPaths(listed) {
		step.Edits = append(step.Edits, Edit{Path: path, New: h.onDisk(path)})
	}
	return step, err
}

var rawFormat = []string{"-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=none"}

// parseEdits reads git's raw format, in which an entry is ":MODES IDS STATUS" with a colon for each parent.
func parseEdits(out string) map[string][]Edit {
	edits, commit := map[string][]Edit{}, ""
	for parts := records(out); len(parts) > 0; parts = parts[1:] {
		fields := strings.Fields(strings.TrimLeft(parts[0], ":"))
		if !strings.HasPrefix(parts[0], ":") || len(parts) < 2 {
			commit = strings.TrimSpace(parts[0])
			continue
		}
		parts = parts[1:]
		edit, sides := Edit{Path: parts[0]}, len(fields)/2
		for i := range sides {
			if edit.New = versionOf(fields[i], fields[sides+i]); i < sides-1 && edit.New != "" {
				edit.Old = append(edit.Old, edit.New)
			}
		}
		edits[commit] = append(edits[commit], edit)
	}
	return edits
}

func versionOf(mode, id string) Version {
	switch mode {
	case "000000":
		return ""
	case "160000":
		return noContent
	}
	return Version(id)
}
