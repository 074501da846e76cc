package api

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const (
	maxMounts    = 20
	maxMountPath = 512
)

// Mount is a disk in a sandbox, on the wire.
type Mount struct {
	DiskID      string     `json:"disk_id"`
	Name        string     `json:"name"`
	Kind        string     `json:"kind"`
	Config      DiskConfig `json:"config"`
	MountPath   string     `json:"mount_path"`
	SubPath     string     `json:"sub_path,omitempty"`
	MountStatus string     `json:"mount_status"`
	MountError  string     `json:"mount_error,omitempty"`
}

type mountRequest struct {
	DiskID    string `json:"disk_id"` // or the name
	MountPath string `json:"mount_path"`
	SubPath   string `json:"sub_path"`
}

func (m mountRequest) check() error {
	at, sub := path.Clean(m.MountPath), strings.Trim(m.SubPath, "/")
	system := strings.Fields("/ /bin /boot /etc /lib /root /run /sbin /tmp /usr /var")
	switch {
	case m.DiskID == "":
		return invalid("disk_id is required")
	case !path.IsAbs(at) || len(m.MountPath) > maxMountPath || strings.Contains(m.MountPath, ".."):
		return invalid("mount_path %q must be absolute, without .. and at most %d characters", m.MountPath, maxMountPath)
	case slices.Contains(system, at) || within(at, "/proc") || within(at, "/sys") || within(at, "/dev"):
		return invalid("mount_path %q is a system folder", at)
	case len(sub) > maxMountPath || strings.Contains(sub, "..") || strings.Contains(sub, "\x00") || strings.HasPrefix(sub, "-"):
		return invalid("invalid sub_path %q", m.SubPath)
	}
	return nil
}

func checkMounts(mounts []mountRequest) error {
	if len(mounts) > maxMounts {
		return invalid("%d disks; the limit is %d", len(mounts), maxMounts)
	}
	var paths []string
	for i, m := range mounts {
		if err := m.check(); err != nil {
			return err
		}
		if paths = appendNew(paths, path.Clean(m.MountPath)); len(paths) <= i {
			return invalid("mount_path %q is used twice", m.MountPath)
		}
	}
	return nil
}

func (m mountRequest) of(disk *Disk) *Mount {
	return &Mount{disk.ID, disk.Name, disk.Kind, disk.Config, path.Clean(m.MountPath), strings.Trim(m.SubPath, "/"), "pending", ""}
}

func (b *sandbox) viewMount(m *Mount) Mount {
	view := *m
	if b.Status != "running" {
		view.MountStatus, view.MountError = "pending", ""
	}
	return view
}

func (s *Server) mount(machine *guest.Guest, m *Mount) {
	folder, err := subFolder(s.folder(m.DiskID), m.SubPath)
	if err == nil && machine != nil {
		err = machine.Mount(folder, m.MountPath)
	}
	s.locked(func() {
		if m.MountStatus = "mounted"; err != nil {
			m.MountStatus, m.MountError = "failed", err.Error()
		}
	})
}

// subFolder makes a folder in a disk. Guests write there, so it follows no link: one could lead to this machine's files.
func subFolder(disk, sub string) (string, error) {
	for name := range strings.SplitSeq(sub, "/") {
		disk = filepath.Join(disk, name)
		_ = os.Mkdir(disk, 0o755) // it may be there
		if info, err := os.Lstat(disk); err != nil || !info.IsDir() {
			return "", errors.New("sub_path is not a folder")
		}
	}
	return disk, nil
}

func listMounts(q *request) (any, error) { return page(q, q.box.mounts, q.box.viewMount), nil }

func (s *Server) attachDisk(q *request) (any, error) {
	var in mountRequest
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	m, err := s.addMount(q.box, in)
	if err != nil {
		return nil, err
	}
	s.mount(q.machine, m)
	return object{"id": q.box.ID}, nil
}

func (s *Server) addMount(box *sandbox, in mountRequest) (*Mount, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	disk := s.disk(in.DiskID)
	if err := cmp.Or(
		in.check(),
		refuseIf(disk == nil, http.StatusNotFound, "disk not found"),
		refuseIf(box.mountAt(in.MountPath) != nil, http.StatusConflict, "a disk is already attached at "+in.MountPath),
		refuseIf(len(box.mounts) >= maxMounts, http.StatusConflict, "the sandbox has 20 disks"),
		box.mustBeRunning(),
	); err != nil {
		return nil, err
	}
	m := in.of(disk)
	box.mounts = append(box.mounts, m)
	return m, nil
}

func (b *sandbox) mountAt(at string) *Mount {
	return find(b.mounts, func(m *Mount) bool { return m.MountPath == path.Clean(at) })
}

func (s *Server) detachDisk(q *request) (any, error) {
	at := q.query("mount_path")
	if at == "" {
		return nil, invalid("mount_path is required")
	}
	status := ""
	s.locked(func() {
		if m := q.box.mountAt(at); m != nil && slices.Contains([]string{m.DiskID, m.Name}, q.parameters["disk"]) {
			q.box.mounts, status = without(q.box.mounts, m), m.MountStatus
		}
	})
	if status == "" {
		return nil, errNotFound
	}
	if status == "mounted" && q.machine != nil {
		if err := q.machine.Unmount(path.Clean(at)); err != nil {
			return nil, err
		}
	}
	return object{"detached": true}, nil
}
