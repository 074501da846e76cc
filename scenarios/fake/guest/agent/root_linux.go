package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

var nameServer = wire.IPv4{127, 0, 0, 53}

// systemPaths is all that a guest sees of the host. The rest of /usr is left out, as /usr/src and
// /usr/local hold checkouts and users' files, and guests install programs there.
var systemPaths = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share", "/usr/include",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs", "/etc/os-release",
}

var emptyFolders = []string{
	"/etc", "/home", "/mnt", "/opt", "/root", "/run", "/sys", "/tmp", "/usr", "/usr/local", "/usr/local/bin",
	"/var", "/var/log", "/var/tmp", "/work", "/workspace",
}

// buildRoot swaps the host's files for the guest's. Nothing is written until the host's are out of reach,
// since a forked disk may hold links to anywhere.
func buildRoot(r wire.Request) error {
	links, trees, err := cloneSystem()
	defer wire.CloseAll(trees)
	if err != nil {
		return err
	}
	if err := switchRoot(r.DiskMiB); err != nil {
		return err
	}
	if len(r.Files) > 0 {
		err = copyDisk(r.Files[0])
	} else {
		err = format(links)
	}
	if err != nil {
		return err
	}
	for _, tree := range trees {
		if err := isolate.Attach(tree, mountPoint(tree.Name(), r.Programs)); err != nil {
			return err
		}
	}
	return errors.Join(installPrograms(r.Programs), writeIdentity(r.Hostname))
}

// cloneSystem takes hold of the system paths. Those that link to another of them stay links.
func cloneSystem() (links map[string]string, trees []*os.File, err error) {
	links = map[string]string{}
	for _, path := range systemPaths {
		if target, err := os.Readlink(path); err == nil && isSystemLink(path, target) {
			links[path] = target
			continue
		}
		switch tree, err := isolate.CloneTree(path, false); {
		case err == nil:
			trees = append(trees, tree)
		case !errors.Is(err, fs.ErrNotExist):
			return nil, trees, err
		}
	}
	return links, trees, nil
}

func isSystemLink(path, target string) bool {
	return target == "usr"+path || target == "/usr"+path || target == "../usr/lib/os-release"
}

func switchRoot(diskMiB int) error {
	const staging = "/tmp" // any folder will do: the mount is private
	options := "mode=755"
	if diskMiB > 0 {
		options += fmt.Sprintf(",size=%dm", diskMiB)
	}
	for _, step := range []func() error{
		func() error { return isolate.MountTmpfs(staging, options) },
		func() error { return isolate.MountDev(staging + "/dev") },
		func() error { return isolate.MountProc(staging + "/proc") },
		func() error { return os.Chdir(staging) },
		func() error { return os.NewSyscallError("pivot_root", unix.PivotRoot(".", ".")) },
		func() error { return os.NewSyscallError("unmount", unix.Unmount(".", unix.MNT_DETACH)) },
		func() error { return os.Chdir("/") },
		// A user namespace of its own would give a program back the power to mount.
		func() error { return os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0) },
		// When the owner is root, the kernel lets the guest's root write host-wide settings there.
		func() error { return isolate.MakeReadOnly("/proc") },
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func format(links map[string]string) error {
	var failures []error
	for _, folder := range emptyFolders {
		failures = append(failures, os.Mkdir(folder, 0o755))
	}
	for path, target := range links {
		failures = append(failures, os.Symlink(target, path))
	}
	for path, text := range map[string]string{
		"/etc/passwd":        "root:x:0:0:root:/root:/bin/bash\nnobody:x:65534:65534:nobody:/:/bin/false\n",
		"/etc/group":         "root:x:0:\nnogroup:x:65534:\n",
		"/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
		"/etc/resolv.conf":   "nameserver 127.0.0.53\nsearch .\n",
	} {
		failures = append(failures, os.WriteFile(path, []byte(text), 0o644))
	}
	return errors.Join(append(failures,
		unix.Chmod("/root", 0o700), unix.Chmod("/tmp", 0o1777), unix.Chmod("/var/tmp", 0o1777),
		os.Symlink("/run", "/var/run"), os.Symlink("/proc/self/mounts", "/etc/mtab"))...)
}

func writeIdentity(hostname string) error {
	return errors.Join(
		os.WriteFile("/etc/hostname", []byte(hostname+"\n"), 0o644),
		os.WriteFile("/etc/hosts", []byte("127.0.0.1 localhost "+hostname+"\n::1 localhost\n"), 0o644))
}
