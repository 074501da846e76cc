package source

import (
	"context"
	"errors"
	"maps"
	"strings"

	"golang.org/x/sys/unix"
)

// Git's modes of what is not a regular file.
const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// Pointers returns the entries whose content lies elsewhere: each symlink with
// its target, and with "" each submodule and each file that a sparse checkout leaves out.
func (t *Tree) Pointers() map[string]string { return t.store.pointers() }

func (d *disk) pointers() map[string]string {
	if d.known != nil {
		return maps.Clone(d.known)
	}
	found, _ := d.findPointers()
	return found
}

func (d *disk) findPointers() (map[string]string, error) {
	found, absent := map[string]string{}, map[string]bool{}
	c, target := d.cursor(), make([]byte, unix.PathMax)
	defer c.close()
	for _, path := range d.dropped {
		path = strings.TrimSuffix(path, "/")
		folder, name, err := c.enter(path)
		size := 0
		if err == nil {
			size, err = unix.Readlinkat(folder, name, target)
		}
		if err == nil || errors.Is(err, unix.EINVAL) { // the latter is there, and no symlink
			found[path] = string(target[:max(0, size)])
		} else {
			absent[path] = true
		}
	}
	if len(absent) == 0 {
		return found, nil
	}
	index, err := git(context.Background(), d.dir, "ls-files", "-z", "-t", "--stage")
	for _, entry := range records(index) {
		about, path, _ := strings.Cut(entry, "\t") // tag, mode, id, stage
		if absent[path] && (strings.HasPrefix(about, "S") || strings.Contains(about, " "+submoduleMode+" ")) {
			found[path] = ""
		}
	}
	return found, err
}

// pointers leaves the target empty where a symlink cannot be read.
func (o *objects) pointers() map[string]string {
	found := map[string]string{}
	process, err := o.acquire()
	if err == nil {
		defer o.release(process)
	}
	for path, id := range o.others {
		if found[path] = ""; id != "" && err == nil {
			process.request(id)
			_, target, _ := process.reply(&buffer{})
			found[path] = string(target)
		}
	}
	return found
}
