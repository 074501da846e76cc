package api

import (
	"cmp"
	"net/http"
	"net/url"
	"os"
	"slices"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// Disk is a bucket that sandboxes can mount. Here it is a folder, and its endpoint is never contacted.
type Disk = client.Disk

// DiskConfig says where a disk's bucket is.
type DiskConfig = client.DiskConfig

type credentials struct {
	AccessKey string `json:"access_key"`
	SecretKey string `json:"secret_key"`
}

type diskRequest struct {
	Disk
	Credentials credentials `json:"credentials"`
}

func (c credentials) check() error {
	return refuseIf(c.AccessKey == "" || c.SecretKey == "", http.StatusBadRequest, "credentials need an access_key and a secret_key")
}

func (s *Server) disk(ref string) *Disk {
	return find(s.disks, func(d *Disk) bool { return d.ID == ref || d.Name == ref })
}

func (s *Server) createDisk(q *request) (any, error) {
	var in diskRequest
	if err := cmp.Or(s.checkQuota("disk", len(s.disks), s.quotas.Disks), q.decode(&in)); err != nil {
		return nil, err
	}
	const bad = http.StatusBadRequest
	endpoint, err := url.Parse(in.Config.Endpoint)
	if err := cmp.Or(
		refuseIf(!madeOf(in.Name, nameChars) || in.Name[0] == '-' || len(in.Name) > maxName, bad, "a disk's name is 1 to 63 lower-case letters, digits and hyphens, with no hyphen first"),
		refuseIf(in.Kind != "s3", bad, `kind must be "s3"`),
		refuseIf(in.Config.Bucket == "", bad, "config needs a bucket"),
		refuseIf(err != nil || endpoint.Host == "" || (endpoint.Scheme != "http" && endpoint.Scheme != "https"), bad, "endpoint must be an http(s) URL"),
		in.Credentials.check(),
		refuseDuplicate(s.disk(in.Name) != nil, "disk", in.Name),
	); err != nil {
		return nil, err
	}
	disk := in.Disk
	disk.CreatedAt = s.clock.stamp()
	disk.ID = "disk_" + ulid(disk.CreatedAt)
	if err := os.Mkdir(s.folder(disk.ID), 0o755); err != nil {
		return nil, err
	}
	s.disks = slices.Insert(s.disks, 0, &disk)
	return disk, nil
}

func (s *Server) listDisks(q *request) (any, error) { return page(q, s.disks, value), nil }

func (s *Server) getDisk(q *request) (any, error) {
	disk := s.disk(q.parameters["id"])
	if disk == nil {
		return nil, errNotFound
	}
	return *disk, nil
}

func (s *Server) rotateDisk(q *request) (any, error) {
	var in diskRequest
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	if err := in.Credentials.check(); err != nil {
		return nil, err
	}
	return s.getDisk(q)
}

func (s *Server) deleteDisk(q *request) (any, error) {
	disk := s.disk(q.parameters["id"])
	if disk == nil {
		return nil, errNotFound
	}
	for _, box := range s.sandboxes {
		if slices.ContainsFunc(box.mounts, func(m *Mount) bool { return m.DiskID == disk.ID }) {
			return nil, conflict("the disk is attached to %s; detach it first", box.ID)
		}
	}
	s.disks = without(s.disks, disk)
	s.work.Go(func() { _ = RemoveAll(s.folder(disk.ID)) }) // Close tries again, and reports
	return object{"deleted": true}, nil
}
