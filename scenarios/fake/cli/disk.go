package cli

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

func diskRow(d client.Disk) string { return cells(d.Name, d.ID, d.Config.Bucket, d.Config.Endpoint) }

func (r *run) renderDisk(disk client.Disk, err error) error {
	if err != nil {
		return err
	}
	return r.render(disk, diskRow(disk))
}

func (r *run) createDisk() error {
	config := client.DiskConfig{Bucket: r.text("bucket"), Endpoint: r.text("endpoint"), Region: r.text("region"), UsePathStyle: r.on("path-style")}
	access, secret := r.text("access-key"), r.text("secret-key")
	if slices.Contains([]string{r.arg(0), config.Bucket, config.Endpoint, access, secret}, "") {
		return errors.New("missing required values: a name, --bucket, --endpoint, --access-key and --secret-key")
	}
	return r.renderDisk(client.Call[client.Disk](r.ctx, r.api, http.MethodPost, client.Disks, map[string]any{
		"name": r.arg(0), "kind": "s3", "config": config, "credentials": map[string]string{"access_key": access, "secret_key": secret},
	}))
}

func (r *run) listDisks() error {
	disks, err := firstPage[client.Disk](r, client.Disks)
	if err != nil {
		return err
	}
	return renderList(r, disks, cells("Name", "ID", "Bucket", "Endpoint"), diskRow)
}

func (r *run) showDisk() error {
	path, err := r.named(client.Disks, "disk")
	if err != nil {
		return err
	}
	return r.renderDisk(client.Get[client.Disk](r.ctx, r.api, path))
}

// removeDisk first detaches the disk from every running or paused sandbox.
func (r *run) removeDisk(ref string) error {
	disk, err := client.Get[client.Disk](r.ctx, r.api, client.Path(client.Disks, ref))
	if err != nil {
		return err
	}
	for _, status := range []string{"running", "paused"} {
		sandboxes, err := firstPage[client.Sandbox](r, client.Query(client.Sandboxes, "status", status))
		if err != nil {
			return err
		}
		for _, sandbox := range sandboxes {
			mounts, err := firstPage[client.Mount](r, client.SandboxPath(sandbox.ID, "disks"))
			for _, mount := range mounts {
				if err == nil && mount.DiskID == disk.ID {
					err = r.unmount(sandbox.ID, mount)
				}
			}
			if err != nil {
				return err
			}
		}
	}
	return r.do(http.MethodDelete, client.Path(client.Disks, ref), nil)
}

func (r *run) unmount(id string, mount client.Mount) error {
	return r.do(http.MethodDelete, client.Query(client.SandboxPath(id, "disks", mount.DiskID), "mount_path", mount.MountPath), nil)
}

// mount reads the arguments of attach and detach.
func (r *run) mount() (t target, mount client.Mount, err error) {
	mount = client.Mount{DiskID: r.arg(1), MountPath: r.arg(2)}
	switch {
	case mount.MountPath == "":
		err = r.misused("<sandbox> <disk> <mount-path>")
	case !strings.HasPrefix(mount.MountPath, "/"):
		err = fmt.Errorf("mount path must be absolute, not %q", mount.MountPath)
	default:
		t, err = r.resolve(r.arg(0))
	}
	return t, mount, err
}

func (r *run) attachDisk() error {
	t, mount, err := r.mount()
	if err != nil {
		return err
	}
	return r.succeed(r.do(http.MethodPost, t.path("disks"), mount), "Attached %s to %s at %s", mount.DiskID, t, mount.MountPath)
}

func (r *run) detachDisk() error {
	t, mount, err := r.mount()
	if err != nil {
		return err
	}
	if !r.on("yes") {
		return errUnconfirmedDetach
	}
	return r.succeed(r.unmount(t.id, mount), "Detached %s from %s", mount.DiskID, t)
}
