package guest_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

func TestTheHostIsOutOfSight(t *testing.T) {
	t.Setenv("OWNERS_SECRET", "canary")
	private := filepath.Join(t.TempDir(), "private")
	check(t, os.WriteFile(private, []byte("host"), 0o644))
	g := start(t, guest.Config{})
	expect(t, g, "find /home /root /tmp /opt /run /mnt /sys /usr/local/bin -mindepth 1", "")
	expect(t, g, "test ! -e "+must(os.Getwd())+" -a ! -e /etc/shadow -a ! -e /etc/ssh -a ! -e /etc/ssl/private", "")
	expect(t, g, "env | grep -c canary", "0")
	expect(t, g, "set -- /proc/[0-9]*; echo $# processes", "2 processes") // the agent and the shell
	expect(t, g, "ls /proc/self/fd | xargs", "0 1 2 3")
	expect(t, g, "readlink /proc/1/exe", "exit 1")

	expect(t, g, "touch /work/a /workspace/a && mkdir -p /usr/src/app "+filepath.Dir(private)+" && touch /work.tar /usr/local/bin/tool && echo guest >"+private, "")
	if text := must(os.ReadFile(private)); string(text) != "host" {
		t.Errorf("the host's file now holds %q", text)
	}
	expect(t, start(t, guest.Config{}), "ls /work.tar", "No such file")
}

func TestSystemStaysReadOnly(t *testing.T) {
	g := start(t, guest.Config{})
	expect(t, g, `for p in /usr/bin /usr/lib /usr/share /bin/sh /proc/sys/kernel/hostname; do test -w $p && echo $p; done; true`, "")
	expect(t, g, `awk '$4 !~ /^ro/ {print $2}' /proc/mounts | sort | xargs | sed 's/$/./'`, "/ /dev /dev/pts.")
	expect(t, g, "mount -o remount,bind,rw /usr/bin || echo refused", "refused")
	expect(t, g, "unshare --user true || echo refused", "refused")
}

func TestArchivesOfOtherUsersUnpack(t *testing.T) {
	expect(t, start(t, guest.Config{}), "echo text >a; tar --owner=1000 --group=1000 -c a | tar -x -C /tmp && chown 7:7 /tmp/a", "")
}

func TestDiskHasItsSize(t *testing.T) {
	expect(t, start(t, guest.Config{DiskMiB: 1}), "head -c 2M /dev/zero >/big", "No space left")
}

func TestFilesAreTheOnesThatCommandsSee(t *testing.T) {
	g := start(t, guest.Config{})
	for _, text := range []string{"the longer text", "short"} {
		file := must(g.Create("/new/deep/file"))
		must(file.WriteString(text))
		check(t, file.Close())
	}
	expect(t, g, "cd /new; echo $(stat -c %a . deep deep/file) $(cat deep/file).; chmod 0 deep/file", "755 755 644 short.")
	file := must(g.Open("/new/deep/file"))
	defer file.Close()
	if text, mode := must(io.ReadAll(file)), must(file.Stat()).Mode(); string(text) != "short" || mode != 0 {
		t.Errorf("%q, %v", text, mode)
	}
}

func TestFileErrors(t *testing.T) {
	g := start(t, guest.Config{})
	expect(t, g, "ln -s /tmp /folder; ln -s /etc/hosts /file; ln -s /nowhere /dangling; mkfifo /pipe", "")
	for path, want := range map[string]error{
		"/folder/a": guest.ErrSymlink, "/folder/a/b": guest.ErrSymlink, "/file": guest.ErrSymlink,
		"/dangling": guest.ErrSymlink, "/dangling/a": guest.ErrSymlink,
		"/proc/1/environ": guest.ErrForbidden, "/dev": guest.ErrForbidden, "/run/createos/a": guest.ErrForbidden,
		"a": guest.ErrBadPath, "/tmp/../proc/stat": guest.ErrBadPath, "/tmp/": guest.ErrBadPath,
		"/": syscall.EISDIR, "/tmp": syscall.EISDIR, "/etc/hosts/a": syscall.ENOTDIR, "/pipe": guest.ErrNotRegular,
	} {
		for name, open := range map[string]func(string) (*os.File, error){"Open": g.Open, "Create": g.Create} {
			if _, err := open(path); !errors.Is(err, want) {
				t.Errorf("%s(%s): %v, want %v", name, path, err, want)
			}
		}
	}
	if _, err := g.Open("/devices"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	expect(t, g, "ls /tmp", "")
}

func TestMountSharesAFolder(t *testing.T) {
	folder := t.TempDir()
	first, second := start(t, guest.Config{}), start(t, guest.Config{})
	check(t, first.Mount(folder, "/mnt/a/b"))
	check(t, second.Mount(folder, "/data"))
	expect(t, first, "echo shared >/mnt/a/b/file", "")
	expect(t, second, "cat /data/file", "shared")
	check(t, second.Unmount("/data"))
	expect(t, second, "ls /data", "")
	if text := must(os.ReadFile(filepath.Join(folder, "file"))); string(text) != "shared\n" {
		t.Errorf("%q", text)
	}
	if err := first.Mount(filepath.Join(folder, "absent"), "/other"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}
