package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

type createRequest struct {
	Name       string              `json:"name,omitempty"`
	Shape      string              `json:"shape"`
	Rootfs     string              `json:"rootfs,omitempty"`
	DiskMiB    int                 `json:"disk_mib,omitempty"`
	SSHPubkeys []string            `json:"ssh_pubkeys,omitempty"`
	Egress     []string            `json:"egress,omitempty"`
	Envs       map[string]string   `json:"envs,omitempty"`
	Ingress    bool                `json:"ingress_enabled,omitempty"`
	Networks   []map[string]string `json:"networks,omitempty"`
	Disks      []client.Mount      `json:"disks,omitempty"`
	AutoPause  int                 `json:"auto_pause_after_seconds,omitempty"`
	Labels     map[string]string   `json:"labels,omitempty"`
}

// created has no status, although the server sends one.
type created struct {
	ID                 string            `json:"id"`
	Name               string            `json:"name,omitempty"`
	IP                 string            `json:"ip"`
	Shape              string            `json:"shape"`
	Rootfs             string            `json:"rootfs,omitempty"`
	VCPU               int               `json:"vcpu"`
	MemMiB             int               `json:"mem_mib"`
	DiskMiB            int64             `json:"disk_mib"`
	SpawnMS            float64           `json:"spawn_ms,omitempty"`
	Egress             []string          `json:"egress,omitempty"`
	BandwidthQuota     int64             `json:"bandwidth_quota_bytes,omitempty"`
	IngressURLTemplate string            `json:"ingress_url_template,omitempty"`
	AutoPause          int               `json:"auto_pause_after_seconds,omitempty"`
	Labels             map[string]string `json:"labels,omitempty"`
}

func (r *run) create() error {
	request := createRequest{
		Name: r.text("name"), Shape: r.text("shape"), Rootfs: r.text("rootfs"), DiskMiB: r.number("disk-mib"),
		Egress: r.all("egress"), Ingress: r.on("ingress"),
	}
	var errs [5]error
	request.Labels, errs[0] = r.pairs("label")
	request.SSHPubkeys, errs[1] = r.publicKeys("ssh-key")
	request.AutoPause, errs[2] = r.autoPause()
	if request.Shape == "" {
		errs[3] = errors.New("please choose a size with --shape")
	}
	request.Envs, errs[4] = r.pairs("env")
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	for _, network := range r.items("network") {
		request.Networks = append(request.Networks, map[string]string{"id": network})
	}
	for _, item := range r.items("disk") {
		disk, path, _ := strings.Cut(item, ":")
		if disk == "" || path == "" {
			return fmt.Errorf("--disk %q is not DISK:/mount/path", item)
		}
		request.Disks = append(request.Disks, client.Mount{DiskID: disk, MountPath: path})
	}
	sandbox, err := client.Call[created](r.ctx, r.api, http.MethodPost, client.Sandboxes, request)
	if err != nil {
		return err
	}
	return r.render(sandbox, "Sandbox "+target{sandbox.Name, sandbox.ID}.String(), cells("Size:", sandbox.Shape), cells("IP:", sandbox.IP), sandbox.IngressURLTemplate)
}

func (r *run) fork() error {
	source, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	keys, err := r.publicKeys("ssh-key")
	if err != nil {
		return err
	}
	request := struct {
		SSHPubkeys []string `json:"ssh_pubkeys,omitempty"`
		Egress     []string `json:"egress,omitempty"`
		Paused     bool     `json:"start_paused,omitempty"`
	}{keys, r.all("egress"), r.on("paused")}
	fork, err := client.Call[client.Sandbox](r.ctx, r.api, http.MethodPost, source.path("fork"), request)
	if err != nil {
		return err
	}
	status := "running"
	if request.Paused {
		status = "paused"
	}
	if fork, err = r.await(fork.ID, status); err != nil {
		return err
	}
	if !r.isJSON() { // where a failed fork passes for a success
		if fork.Status != status {
			return fmt.Errorf("sandbox %s is %s", fork.ID, fork.Status)
		}
		r.progress("Forked into %s", target{fork.Name, fork.ID})
	}
	return r.render(fork, cells("IP:", fork.IP))
}

func (r *run) shapes() error {
	type shape struct {
		ID      string `json:"id"`
		VCPU    int    `json:"vcpu"`
		MemMiB  int    `json:"mem_mib"`
		DiskMiB int64  `json:"default_disk_mib"`
	}
	page, err := client.Get[client.Page[shape]](r.ctx, r.api, "/v1/shapes")
	if err != nil {
		return err
	}
	return renderList(r, page.Data, cells("ID", "vCPU", "Memory"), func(s shape) string { return fmt.Sprintf("%s\t%d\t%d MiB", s.ID, s.VCPU, s.MemMiB) })
}

func (r *run) rootfs() error {
	catalog, err := client.Get[struct {
		Rootfs  []string `json:"rootfs"`
		Default string   `json:"default"`
		Entries []struct {
			Name        string `json:"name"`
			Description string `json:"description,omitempty"`
			Deprecated  bool   `json:"deprecated,omitempty"`
			Successor   string `json:"successor,omitempty"`
		} `json:"entries"`
	}](r.ctx, r.api, "/v1/rootfs")
	if err != nil {
		return err
	}
	return r.render(catalog, catalog.Rootfs...)
}
