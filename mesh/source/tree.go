// Package source lists and reads the files of a repo: a work tree, a git ref
// with no checkout, or a URL cloned into the cache.
//
// Errors do not hold the repo's folder, so that callers can name it as the
// user wrote it.
package source

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// MaxFileSize is the size in bytes of the largest file that a Tree reads.
const MaxFileSize = 16 << 20

// Causes of failure, for errors.Is.
var (
	ErrAbsent   = errors.New("not checked out")
	ErrBadRef   = errors.New("bad ref")
	ErrNoRoot   = errors.New("missing root")
	ErrNotRepo  = errors.New("not a git repository")
	ErrNoBase   = errors.New("no base to compare with")
	ErrTooLarge = fmt.Errorf("file is larger than %d MiB", MaxFileSize>>20)
)

// Spec says where a repo is and which part of it counts.
type Spec struct {
	Dir      string   // a work tree, a folder inside one, a plain folder or a bare repo
	URL      string   // cloned into the cache when Dir is absent
	Ref      string   // read this ref instead of the work tree
	Root     string   // slash path that limits Files; "" for the top
	Exclude  []string // doublestar globs, relative to Root or to the top
	Private  bool     // keeps the clone apart from public ones
	CacheDir string   // "" for DefaultCacheDir
	// Cache keeps the listing and the index between runs; nil for none.
	Cache *cache.Store
	// Progress, if it is set, is told how many more files were indexed and how many more are due. Calls may overlap.
	Progress func(done, due int)
	// Clone, if it is set, gives the folder of URL's clone in place of a fetch.
	Clone func() (string, error)

	now func() time.Time // nil for the real clock
}

// Tree is the files of one repo. It is safe for concurrent use.
type Tree struct {
	Commit string    // "" for a folder with no git or no commit
	Date   time.Time // of Commit, in UTC

	files   []string
	store   store
	index   *index // nil with no cache
	log     *readLog
	readers chan struct{} // bounds parallel Reads, each of which may need a git process
}

// A store fetches the raw bytes of files.
type store interface {
	// each emits every path in turn. The bytes lie in buf, so the next file overwrites them.
	each(paths []string, buf *buffer, emit func(path string, raw []byte, err error))
	// pointers lists the entries that are not regular files, as Tree.Pointers does.
	pointers() map[string]string
	isExecutable(path string) bool
	close() error
}

// Open lists the repo. The context bounds Open alone, not later reads.
func Open(ctx context.Context, s Spec) (*Tree, error) {
	scope, err := newScope(s.Root, s.Exclude)
	if err != nil {
		return nil, err
	}
	if s.now == nil {
		s.now = time.Now
	}
	t, err := openScope(ctx, s, scope)
	if err != nil {
		return nil, err
	}
	t.readers, t.log = make(chan struct{}, runtime.GOMAXPROCS(0)), &readLog{unlisted: map[string][sha256.Size]byte{}}
	return t, nil
}

// openScope picks the kind of tree.
func openScope(ctx context.Context, s Spec, scope scope) (*Tree, error) {
	err := CheckFolder(s.Dir)
	switch {
	case errors.Is(err, ErrAbsent) && s.URL != "":
		if s.Dir, err = syncClone(ctx, s); err != nil {
			return nil, err
		}
		return openRef(ctx, s, scope)
	case err != nil:
		return nil, err
	case s.Ref != "" || isBare(s.Dir):
		return openRef(ctx, s, scope)
	case s.Cache != nil:
		return openCachedWorkTree(ctx, s, scope)
	default:
		return openWorkTree(ctx, s.Dir, scope)
	}
}

func (t *Tree) limit(scope scope) (err error) {
	t.files, err = scope.limit(t.files)
	slices.Sort(t.files)
	t.files = slices.Compact(t.files) // git's index lists a conflicted file once per side
	return err
}

// CheckFolder returns nil if dir can be opened as a repo, and ErrAbsent if it
// is missing or empty, as a failed checkout or an uninitialised submodule is.
func CheckFolder(dir string) error {
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: the folder does not exist; clone the repo there, or correct its path or give it a url", ErrAbsent)
	}
	if err == nil {
		defer folder.Close()
		_, err = folder.Readdirnames(1)
	}
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: the folder is empty; clone the repo there, or correct its path or give it a url", ErrAbsent)
	}
	if err != nil {
		return fmt.Errorf("cannot open the repo's folder: %w", errors.Unwrap(err))
	}
	return nil
}

func isBare(dir string) bool {
	return !isTop(dir) && holds(dir, "HEAD") && holds(dir, "objects") && holds(dir, "refs")
}

// isTop reports whether dir is the top of a work tree.
func isTop(dir string) bool { return holds(dir, ".git") }

func holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// Files returns the sorted slash paths, relative to the repo's top, of the
// regular files within Root and outside Exclude. Callers must not change it.
func (t *Tree) Files() []string { return slices.Clip(t.files) }

// Has reports whether path is one of Files.
func (t *Tree) Has(path string) bool {
	_, found := slices.BinarySearch(t.files, path)
	return found
}

// Close releases the tree's git processes.
func (t *Tree) Close() error { return t.store.close() }
