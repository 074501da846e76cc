package api

type shape struct {
	ID             string `json:"id"`
	VCPU           int    `json:"vcpu"`
	MemMiB         int    `json:"mem_mib"`
	DefaultDiskMiB int    `json:"default_disk_mib"`
	CPUQuotaPct    int    `json:"cpu_quota_pct,omitempty"`
}

const (
	diskStep      = 10240
	defaultRootfs = "devbox:1"
)

var shapes = []*shape{
	{"s-1vcpu-256mb", 1, 256, diskStep, 0},
	{"s-0.25vcpu-512mb", 1, 512, diskStep, 25},
	{"s-0.5vcpu-1gb", 1, 1024, diskStep, 50},
	{"s-1vcpu-1gb", 1, 1024, diskStep, 0},
	{"s-1vcpu-2gb", 1, 2048, diskStep, 0},
	{"s-2vcpu-2gb", 2, 2048, diskStep, 0},
	{"s-2vcpu-4gb", 2, 4096, diskStep, 0},
	{"s-4vcpu-4gb", 4, 4096, diskStep, 0},
	{"s-4vcpu-8gb", 4, 8192, diskStep, 0},
	{"s-8vcpu-8gb", 8, 8192, diskStep, 0},
	{"s-8vcpu-16gb", 8, 16384, diskStep, 0},
}

var rootfsNames = []string{"alpine:3.20", "debian:13", defaultRootfs, "ubuntu:26.04"}

func shapeChoices(problem string) object {
	return object{"shape": problem, "choices": views(shapes, func(each *shape) string { return each.ID })}
}

func listShapes(q *request) (any, error) { return page(q, shapes, value), nil }

func listRootfs(*request) (any, error) {
	entries := views(rootfsNames, func(name string) object { return object{"name": name} })
	return object{"rootfs": rootfsNames, "default": defaultRootfs, "entries": entries}, nil
}
