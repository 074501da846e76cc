package isolate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// CloneTree makes a copy of the mounts at path that is attached nowhere. It can be passed to another role.
func CloneTree(path string, writable bool) (*os.File, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, path, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err != nil {
		return nil, pathError("bind", path, err)
	}
	tree := os.NewFile(uintptr(fd), path)
	if !writable {
		if err := makeReadOnly(fd, ""); err != nil {
			return nil, errors.Join(pathError("make read-only", path, err), tree.Close())
		}
	}
	return tree, nil
}

// MakeReadOnly makes the mount at path, and all below it, read-only.
func MakeReadOnly(path string) error {
	return pathError("make read-only", path, makeReadOnly(unix.AT_FDCWD, path))
}

func makeReadOnly(dirFD int, path string) error {
	attributes := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID}
	return unix.MountSetattr(dirFD, path, unix.AT_RECURSIVE|unix.AT_EMPTY_PATH, &attributes)
}

// Attach mounts a cloned tree at target, which it makes if need be.
func Attach(tree *os.File, target string) error {
	move := func() error {
		const flags = unix.MOVE_MOUNT_F_EMPTY_PATH | unix.MOVE_MOUNT_T_SYMLINKS
		return pathError("mount on", target, unix.MoveMount(int(tree.Fd()), "", unix.AT_FDCWD, target, flags))
	}
	if err := move(); !errors.Is(err, unix.ENOENT) {
		return err
	}
	info, err := tree.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else if err = os.MkdirAll(filepath.Dir(target), 0o755); err == nil {
		err = pathError("create", target, unix.Mknod(target, unix.S_IFREG|0o644, 0))
	}
	if err != nil {
		return err
	}
	return move()
}

// Bind shows source at target, read-only.
func Bind(source, target string) error {
	tree, err := CloneTree(source, false)
	if err != nil {
		return err
	}
	defer tree.Close()
	return Attach(tree, target)
}

// MountTmpfs puts an empty file system at target. It lives in memory and goes with the namespace.
func MountTmpfs(target, options string) error {
	return mountNew("tmpfs", target, unix.MS_NODEV, options)
}

// MountProc shows the role's own processes at target.
func MountProc(target string) error {
	return mountNew("proc", target, unix.MS_NODEV|unix.MS_NOEXEC, "")
}

// MountDev gives target the harmless devices, and terminals and shared memory of its own.
func MountDev(target string) error {
	var devices []*os.File
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		device, err := CloneTree("/dev/"+name, false)
		if err != nil {
			return err
		}
		defer device.Close()
		devices = append(devices, device)
	}
	if err := MountTmpfs(target, "mode=755"); err != nil {
		return err
	}
	failures := []error{
		mountNew("devpts", target+"/pts", unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=620"),
		unix.Mkdir(target+"/shm", 0o1777),
	}
	for _, device := range devices {
		failures = append(failures, Attach(device, filepath.Join(target, filepath.Base(device.Name()))))
	}
	for name, to := range map[string]string{
		"ptmx": "pts/ptmx", "fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2",
	} {
		failures = append(failures, os.Symlink(to, filepath.Join(target, name)))
	}
	return errors.Join(failures...)
}

func mountNew(kind, target string, flags uintptr, options string) error {
	if err := os.MkdirAll(target, 0o755); err != nil {
		return err
	}
	return pathError("mount "+kind+" on", target, unix.Mount(kind, target, kind, flags|unix.MS_NOSUID, options))
}

func pathError(action, path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %s: %w", action, path, err)
}
