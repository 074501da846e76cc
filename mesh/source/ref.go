package source

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

type blob struct {
	id         string
	size       int // -1 for a lost object, which reading reports
	executable bool
}

// objects reads the files of one commit. It starts with one git process and
// adds another only when all are busy, so that workers inflate in parallel.
type objects struct {
	dir   string
	blobs map[string]blob
	// others holds the blob of each symlink, and "" for each submodule.
	others    map[string]string
	isDamaged bool // a blob is lost

	mu     sync.Mutex
	idle   []*catFile
	closed bool
}

func openRef(ctx context.Context, s Spec, scope scope) (*Tree, error) {
	dir, ref := s.Dir, cmp.Or(s.Ref, "HEAD")
	resolved, err := realPath(dir)
	if err != nil {
		s.Cache = nil
	}
	process, err := startCatFile(dir)
	if err != nil {
		return nil, err
	}
	o := &objects{dir: dir, idle: []*catFile{process}}
	t := &Tree{store: o}
	if t.Commit, t.Date, err = process.resolve(ref); err == nil {
		t.files, err = o.list(ctx, t.Commit, s.Cache, "tree\x00"+resolved+"\x00"+t.Commit)
	}
	if err == nil && len(t.files) == 0 && !isTop(dir) && !isBare(dir) {
		err = fmt.Errorf("%w: the folder lies in a repo that has no files there at %q; choose a ref that has it", ErrNoRoot, ref)
	}
	if err == nil {
		err = t.limit(scope)
	}
	if err != nil {
		_ = o.close()
		return nil, err
	}
	if s.Cache != nil {
		t.index = indexRef(t, o, s, resolved, scope)
	}
	return t, nil
}

// list records the commit's regular files, relative to o.dir.
func (o *objects) list(ctx context.Context, commit string, store *cache.Store, key string) ([]string, error) {
	if stored := store.Get(key); stored != nil {
		return o.record(splitRecords(stored)), nil
	}
	out, err := git(ctx, o.dir, "ls-tree", "-r", "-z", "--long", commit)
	if err != nil {
		return nil, err
	}
	files := o.record(records(out))
	if store != nil && !o.isDamaged {
		store.Put(key, []byte(out))
	}
	return files, nil
}

func (o *objects) record(entries []string) []string {
	files := make([]string, 0, len(entries))
	o.blobs, o.others = make(map[string]blob, len(entries)), map[string]string{}
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t") // mode, type, id, padded size
		mode, about, _ := strings.Cut(about, " ")
		_, about, _ = strings.Cut(about, " ")
		id, padded, _ := strings.Cut(about, " ")
		switch mode {
		case symlinkMode:
			o.others[path] = id
		case submoduleMode:
			o.others[path] = ""
		default:
			size, err := strconv.Atoi(strings.TrimSpace(padded))
			if err != nil {
				size, o.isDamaged = -1, true
			}
			o.blobs[path] = blob{id: id, size: size, executable: mode == executableMode}
			files = append(files, path)
		}
	}
	return files
}

func (o *objects) each(paths []string, buf *buffer, emit func(string, []byte, error)) {
	var wanted, ids []string
	for _, path := range paths {
		switch b, found := o.blobs[path]; {
		case !found:
			emit(path, nil, fs.ErrNotExist)
		case b.size <= MaxFileSize:
			wanted, ids = append(wanted, path), append(ids, b.id)
		case buf.textOnly && o.startsBinary(b):
			emit(path, nil, errBinary)
		default:
			emit(path, nil, ErrTooLarge)
		}
	}
	if len(wanted) == 0 {
		return
	}
	process, err := o.acquire()
	if err != nil {
		for _, path := range wanted {
			emit(path, nil, err)
		}
		return
	}
	process.request(ids...)
	for _, path := range wanted {
		_, raw, err := process.reply(buf)
		emit(path, raw, err)
	}
	o.release(process)
}

// startsBinary looks at the start of a blob that is too large to read, with a
// process of its own that is cut off there.
func (o *objects) startsBinary(b blob) bool {
	process, err := startCatFile(o.dir)
	if err != nil {
		return false
	}
	defer process.stop()
	process.request(b.id)
	if _, _, err := process.replyHeader(); err != nil {
		return false
	}
	head, _ := process.replies.Peek(sniffSize)
	return isBinary(head)
}

func (o *objects) acquire() (*catFile, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return nil, fs.ErrClosed
	}
	if len(o.idle) == 0 {
		return startCatFile(o.dir)
	}
	process := o.idle[len(o.idle)-1]
	o.idle = o.idle[:len(o.idle)-1]
	return process, nil
}

func (o *objects) release(process *catFile) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed || process.failure != nil {
		process.stop()
		return
	}
	o.idle = append(o.idle, process)
}

func (o *objects) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, process := range o.idle {
		process.stop()
	}
	o.idle, o.closed = nil, true
	return nil
}
