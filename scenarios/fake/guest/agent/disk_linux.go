package agent

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

var reservedFolders = []string{"/proc", "/sys", "/dev", "/boot", "/run/createos"}

func openFile(name string, create bool) (*os.File, error) {
	file, err := openRegular(name, create)
	if errors.Is(err, unix.ELOOP) {
		err = wire.ErrSymlink
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return file, nil
}

func openRegular(name string, create bool) (*os.File, error) {
	if !path.IsAbs(name) || path.Clean(name) != name {
		return nil, wire.ErrBadPath
	}
	for _, folder := range reservedFolders {
		if strings.HasPrefix(name+"/", folder+"/") {
			return nil, wire.ErrForbidden
		}
	}
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_NONBLOCK} // a named pipe must not hold the agent up
	if create {
		how = unix.OpenHow{Flags: unix.O_WRONLY | unix.O_NONBLOCK | unix.O_CREAT | unix.O_TRUNC, Mode: 0o644}
		parent, err := makeFolders(path.Dir(name))
		if err != nil {
			return nil, err
		}
		_ = unix.Close(parent)
	}
	fd, err := openWithoutLinks(name, how)
	if errors.Is(err, unix.ENXIO) {
		err = wire.ErrNotRegular
	}
	if err != nil {
		return nil, err
	}
	file := wire.FileOf(fd)
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, errors.Join(err, file.Close())
	case info.IsDir():
		return nil, errors.Join(unix.EISDIR, file.Close())
	case !info.Mode().IsRegular():
		return nil, errors.Join(wire.ErrNotRegular, file.Close())
	}
	return file, nil
}

func openWithoutLinks(name string, how unix.OpenHow) (int, error) {
	how.Flags |= unix.O_CLOEXEC
	how.Resolve = unix.RESOLVE_NO_SYMLINKS
	return unix.Openat2(unix.AT_FDCWD, name, &how)
}

// makeFolders is MkdirAll that follows no link. It returns the folder, open.
func makeFolders(name string) (int, error) {
	how := unix.OpenHow{Flags: unix.O_PATH | unix.O_DIRECTORY}
	if fd, err := openWithoutLinks(name, how); !errors.Is(err, unix.ENOENT) {
		return fd, err
	}
	parent, err := makeFolders(path.Dir(name))
	if err != nil {
		return 0, err
	}
	defer unix.Close(parent)
	if err := unix.Mkdirat(parent, path.Base(name), 0o755); err != nil && !errors.Is(err, unix.EEXIST) {
		return 0, err
	}
	return openWithoutLinks(name, how)
}

// bareDisk is the root file system without what is mounted on it.
func (a *agent) bareDisk() (*os.File, error) {
	if !a.paused {
		return nil, wire.ErrNotPaused
	}
	fd, err := unix.OpenTree(unix.AT_FDCWD, "/", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("open_tree", err)
	}
	return wire.FileOf(fd), nil
}

// diskCopy fills this guest's root from another's, keeping modes, times, links and holes.
type diskCopy struct {
	source string
	copies map[uint64]string // by the source's inode, for hard links
}

func copyDisk(disk *os.File) error {
	return diskCopy{fmt.Sprint("/proc/self/fd/", disk.Fd()), map[uint64]string{}}.children("")
}

func (c diskCopy) children(folder string) error {
	entries, err := os.ReadDir(c.source + folder + "/")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if name := folder + "/" + entry.Name(); name != "/proc" && name != "/dev" {
			if err := c.entry(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c diskCopy) entry(name string) error {
	var stat unix.Stat_t
	err := unix.Lstat(c.source+name, &stat)
	if err != nil {
		return &fs.PathError{Op: "copy", Path: name, Err: err}
	}
	if first, seen := c.copies[stat.Ino]; seen {
		return os.Link(first, name)
	}
	if stat.Nlink > 1 {
		c.copies[stat.Ino] = name
	}
	kind := stat.Mode & unix.S_IFMT
	switch kind {
	case unix.S_IFDIR:
		if err = os.Mkdir(name, 0o700); err == nil {
			err = c.children(name)
		}
	case unix.S_IFLNK:
		var target string
		if target, err = os.Readlink(c.source + name); err == nil {
			err = os.Symlink(target, name)
		}
	case unix.S_IFREG:
		err = copyContents(c.source+name, name, stat.Size)
	default:
		err = unix.Mknod(name, stat.Mode, 0)
	}
	if err == nil && kind != unix.S_IFLNK {
		err = unix.Chmod(name, stat.Mode&^unix.S_IFMT)
	}
	if err != nil {
		return err
	}
	return unix.UtimesNanoAt(unix.AT_FDCWD, name, []unix.Timespec{stat.Atim, stat.Mtim}, unix.AT_SYMLINK_NOFOLLOW)
}

// copyContents skips holes, which would otherwise take real memory.
func copyContents(from, to string, size int64) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer target.Close()
	for end := int64(0); end < size; {
		start, err := source.Seek(end, unix.SEEK_DATA)
		if errors.Is(err, unix.ENXIO) {
			break
		}
		if err == nil {
			end, err = source.Seek(start, unix.SEEK_HOLE)
		}
		if err == nil {
			_, err = io.Copy(io.NewOffsetWriter(target, start), io.NewSectionReader(source, start, end-start))
		}
		if err != nil {
			return err
		}
	}
	return target.Truncate(size)
}
