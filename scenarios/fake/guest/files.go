package guest

import (
	"errors"
	"os"
)

// Errors of Open and Create. Others match [io/fs.ErrNotExist], [syscall.EISDIR], [syscall.EROFS] and so on.
var (
	ErrSymlink    = errors.New("the path holds a symbolic link")
	ErrForbidden  = errors.New("the path is reserved") // /proc, /sys, /dev, /boot and /run/createos
	ErrBadPath    = errors.New("the path is not absolute and canonical")
	ErrNotRegular = errors.New("not a regular file")
)

// Open opens a regular file of the guest for reading.
func (g *Guest) Open(path string) (*os.File, error) {
	return g.callForFile(request{Op: opOpen, Path: path})
}

// Create opens a regular file of the guest for writing, and empties it. It makes missing parents
// with mode 0755, and a missing file with 0644.
func (g *Guest) Create(path string) (*os.File, error) {
	return g.callForFile(request{Op: opCreate, Path: path})
}

// Mount shows a folder of the owner's at path, writable. Several guests may share one.
func (g *Guest) Mount(folder, path string) error {
	// Only a process that owns a mount namespace with the folder in it can make a mount of it.
	helper, line, err := startRole(shareRole, folder)
	if err != nil {
		return err
	}
	defer line.close()
	tree, err := line.await()
	_ = helper.Wait()
	if err != nil {
		return err
	}
	defer closeAll(tree.files)
	return g.do(request{Op: opMount, Path: path}, tree.files...)
}

// Unmount undoes Mount.
func (g *Guest) Unmount(path string) error { return g.do(request{Op: opUnmount, Path: path}) }
