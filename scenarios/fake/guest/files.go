package guest

import (
	"os"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/agent"
	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

// Errors of Open and Create. Others match [io/fs.ErrNotExist], [syscall.EISDIR], [syscall.EROFS] and so on.
var (
	ErrSymlink    = wire.ErrSymlink
	ErrForbidden  = wire.ErrForbidden // /proc, /sys, /dev, /boot and /run/createos
	ErrBadPath    = wire.ErrBadPath
	ErrNotRegular = wire.ErrNotRegular
)

// Open opens a regular file of the guest for reading.
func (g *Guest) Open(path string) (*os.File, error) {
	return g.callForFile(wire.Request{Op: wire.OpOpen, Path: path})
}

// Create opens a regular file of the guest for writing, and empties it. It makes missing parents
// with mode 0755, and a missing file with 0644.
func (g *Guest) Create(path string) (*os.File, error) {
	return g.callForFile(wire.Request{Op: wire.OpCreate, Path: path})
}

// Mount shows a folder of the owner's at path, writable. Several guests may share one.
func (g *Guest) Mount(folder, path string) error {
	// Only a process that owns a mount namespace with the folder in it can make a mount of it.
	helper, line, err := startRole(agent.ShareRole, folder)
	if err != nil {
		return err
	}
	defer line.Close()
	tree, err := line.Await()
	_ = helper.Wait()
	if err != nil {
		return err
	}
	defer wire.CloseAll(tree.Files)
	return g.do(wire.Request{Op: wire.OpMount, Path: path}, tree.Files...)
}

// Unmount undoes Mount.
func (g *Guest) Unmount(path string) error { return g.do(wire.Request{Op: wire.OpUnmount, Path: path}) }
