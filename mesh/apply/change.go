package apply

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

const (
	treeMode       = "040000"
	fileMode       = "100644"
	executableMode = "100755"
)

// Checkout is where a proposal's repo is, and what the config says of it.
type Checkout struct {
	Dir, URL string
	Ref      string // what must be at the base: HEAD, unless the user names another
	// IsCached says that Dir is meshcheck's own clone of URL.
	IsCached, IsPrivate bool
}

// Change is a proposal that fits its base commit.
type Change struct {
	*propose.Proposal
	Checkout
	Files  []propose.File
	Result *Result

	git     source.Git
	entries []entry // one for each of Files
	tree    string  // the id of the tree that it makes
}

// entry is a path from the top of the git repo. Its id is "" if the change deletes it.
type entry struct{ path, mode, id string }

// Stage checks a proposal against its base commit and works out its tree. It writes nothing to the repo.
func Stage(ctx context.Context, p *propose.Proposal, at Checkout, result *Result) (*Change, error) {
	c := &Change{Proposal: p, Checkout: at, Result: result, git: source.Git{Dir: at.Dir, Env: []string{"GIT_NO_REPLACE_OBJECTS=1"}}}
	if id, err := c.git.Line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", p.Base+"^{commit}"); err != nil || id != p.Base {
		return nil, Refuse("the repo does not have the plan's base commit %s; run `meshcheck propose` again", short(p.Base))
	}
	if _, err := c.git.Run(ctx, "check-ref-format", c.ref()); err != nil || strings.HasPrefix(p.Branch, "-") || p.Branch == "HEAD" {
		return nil, Refuse("the plan's branch name is not one that git takes")
	}
	if strings.TrimSpace(p.Message) == "" || strings.Contains(p.Message, "\x00") {
		return nil, Refuse("the plan's commit message is not one that git takes")
	}
	if err := c.readFiles(ctx); err != nil {
		return nil, err
	}
	var err error
	c.tree, err = c.writeTree(ctx, false)
	return c, err
}

func (c *Change) ref() string { return "refs/heads/" + c.Branch }

// readFiles applies the patch to the base's blobs, so that the work tree plays no part.
func (c *Change) readFiles(ctx context.Context) error {
	prefix, err := c.git.Line(ctx, "rev-parse", "--show-prefix")
	if err != nil {
		return err
	}
	records, err := c.git.Records(ctx, "ls-tree", "-r", "-t", "-z", "--full-tree", c.Base)
	if err != nil {
		return err
	}
	base := listing{}
	for _, record := range records {
		about, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // mode, type, id
		base.add(entry{name, fields[0], fields[2]})
	}
	c.Files, err = c.Proposal.Files(func(name string) ([]byte, error) {
		found, err := base.file(prefix + name)
		if errors.Is(err, fs.ErrNotExist) {
			base.reserve(prefix + name)
		}
		if err != nil {
			return nil, err
		}
		content, err := c.git.Run(ctx, "cat-file", "blob", found.id)
		return []byte(content), err
	})
	if err != nil {
		return Refusal{err}
	}
	for _, file := range c.Files {
		found, _ := base.file(prefix + file.Path)
		if file.Executable {
			found.mode = executableMode
		}
		c.entries = append(c.entries, entry{path: prefix + file.Path, mode: found.mode})
	}
	if !slices.ContainsFunc(c.Files, func(f propose.File) bool {
		return f.Before == nil || f.After == nil || !slices.Equal(f.Before, f.After)
	}) {
		return Refuse("the plan's patch changes nothing")
	}
	return nil
}

// listing is a tree by paths in lower case, since on macOS and Windows those are one path.
type listing map[string][]entry

func (l listing) add(e entry) { l[strings.ToLower(e.path)] = append(l[strings.ToLower(e.path)], e) }

// reserve enters a new file, so that no later one can clash with it.
func (l listing) reserve(name string) {
	l.add(entry{path: name, mode: fileMode})
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		l.add(entry{path: dir, mode: treeMode})
	}
}

// file returns the regular file at a path, or fs.ErrNotExist if one can be added there.
func (l listing) file(name string) (entry, error) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if slices.ContainsFunc(l[strings.ToLower(dir)], func(e entry) bool { return e.mode != treeMode }) {
			return entry{}, errors.New("its folder " + dir + " is a symlink, a submodule or a file")
		}
	}
	alike := l[strings.ToLower(name)]
	switch at := slices.IndexFunc(alike, func(e entry) bool { return e.path == name }); {
	case len(alike) == 0:
		return entry{}, fs.ErrNotExist
	case at < 0:
		return entry{}, errors.New("it differs from " + alike[0].path + " only in letter case")
	case alike[at].mode != fileMode && alike[at].mode != executableMode:
		return entry{}, errors.New("it is a symlink, a submodule or a folder")
	default:
		return alike[at], nil
	}
}

// writeTree builds the tree in an index of its own. Unless it is to keep them, the objects go to a scratch folder too.
func (c *Change) writeTree(ctx context.Context, keep bool) (string, error) {
	scratch, err := os.MkdirTemp("", "meshcheck-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	git := c.git
	git.Env = append(slices.Clip(git.Env), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	if !keep {
		objects, err := c.git.Line(ctx, "rev-parse", "--path-format=absolute", "--git-path", "objects")
		if err != nil {
			return "", err
		}
		git.Env = append(git.Env, "GIT_OBJECT_DIRECTORY="+scratch, `GIT_ALTERNATE_OBJECT_DIRECTORIES="`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(objects)+`"`)
	}
	var lines strings.Builder
	for i, file := range c.Files {
		e := &c.entries[i]
		mode := "0"
		if file.After != nil {
			if e.id, err = git.Fed(string(file.After)).Line(ctx, "hash-object", "-w", "--no-filters", "--stdin"); err != nil {
				return "", err
			}
			mode = e.mode
		}
		lines.WriteString(mode + " " + cmp.Or(e.id, strings.Repeat("0", len(c.Base))) + "\t" + e.path + "\x00")
	}
	var out string
	for _, step := range [][]string{{"read-tree", c.Base}, {"update-index", "-z", "--index-info"}, {"write-tree", "--missing-ok"}} {
		if out, err = git.Fed(lines.String()).Line(ctx, append(plainGit(), step...)...); err != nil {
			return "", err
		}
	}
	return out, nil
}

// plainGit turns off the settings under which git would run a program of the repo's, or keep a part of an index in .git.
func plainGit() (args []string) {
	for _, key := range []string{"core.fsmonitor", "core.splitIndex", "core.sparseCheckout", "index.sparse", "submodule.recurse"} {
		args = append(args, "-c", key+"=false")
	}
	return append(args, "-c", "core.hooksPath="+os.DevNull)
}

// isIn reports whether another version of a file has the change already: merging the change into it alters nothing.
func (c *Change) isIn(ctx context.Context, file propose.File, other []byte) (bool, error) {
	scratch, err := os.MkdirTemp("", "meshcheck-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	for i, content := range [][]byte{other, file.Before, file.After} {
		if err := os.WriteFile(filepath.Join(scratch, strconv.Itoa(i)), content, 0o600); err != nil {
			return false, err
		}
	}
	merged, conflict := source.Git{Dir: scratch}.Run(ctx, "merge-file", "--stdout", "0", "1", "2")
	return conflict == nil && merged == string(other), nil
}
