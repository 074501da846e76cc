package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

type createRequest struct {
	Name           string            `json:"name"`
	Shape          string            `json:"shape"`
	Rootfs         string            `json:"rootfs"`
	Region         string            `json:"region"`
	DiskMiB        int               `json:"disk_mib"`
	Labels         map[string]string `json:"labels"`
	Envs           map[string]string `json:"envs"`
	Egress         []string          `json:"egress"`
	SSHPubkeys     []string          `json:"ssh_pubkeys"`
	IngressEnabled bool              `json:"ingress_enabled"`
	AutoPause      *int              `json:"auto_pause_after_seconds"`
	Networks       []networkEntry    `json:"networks"`
	Disks          []mountRequest    `json:"disks"`
	SnapshotID     string            `json:"snapshot_id"`
	Bandwidth      int64             `json:"bandwidth_quota_bytes"`
	HostID         string            `json:"host_id"`
	NodeSelector   map[string]string `json:"node_selector"`
}

// refuseIf turns a condition into a check, so that cmp.Or can list checks in the server's order.
func refuseIf(condition bool, status int, data any) error {
	if condition {
		return refusal{status, data}
	}
	return nil
}

// validate makes the checks that need no state, and normalises the request.
func (in *createRequest) validate(strict bool) error {
	var badEgress, badKeys, badName error
	in.Egress, badEgress = normalizeEgress(in.Egress)
	in.SSHPubkeys, badKeys = parseKeys(in.SSHPubkeys)
	if in.Name != "" {
		badName = checkName("sandbox", in.Name, maxBoxName)
	}
	if !strict {
		in.Rootfs = cmp.Or(in.Rootfs, defaultRootfs)
	}
	in.Region = cmp.Or(in.Region, "eu")
	const bad = http.StatusBadRequest
	return cmp.Or(
		refuseIf(in.HostID != "", http.StatusForbidden, object{"host_id": "only for internal keys"}),
		refuseIf(len(in.NodeSelector) > 0, http.StatusForbidden, object{"node_selector": "only for internal keys"}),
		badEgress,
		refuseIf(in.SnapshotID != "", http.StatusNotImplemented, errNotFaked("snapshots").Error()),
		refuseIf(in.Rootfs == "", bad, object{"rootfs": "rootfs is required; choose a value from GET /v1/rootfs"}),
		refuseIf(in.Shape == "", bad, shapeChoices("required")),
		refuseIf(in.Bandwidth != 0, bad, errBandwidthSet.data),
		refuseIf(in.Region != "eu" && in.Region != "us", bad, object{"region": "unknown region"}),
		checkEnvs(in.Envs),
		checkLabels(in.Labels),
		badKeys,
		refuseIf(slices.Contains(in.Networks, networkEntry{}), bad, "networks: each entry needs an id"),
		checkMounts(in.Disks),
		badName,
		checkAutoPause(in.AutoPause),
	)
}

var errBandwidthSet = refusal{http.StatusBadRequest, "bandwidth_quota_bytes cannot be set; recharge the sandbox instead"}

// admit makes the checks that need state, and adds the sandbox. It also returns the template that it starts from, if any.
func (s *Server) admit(in *createRequest) (*sandbox, *template, error) {
	size := find(shapes, func(each *shape) bool { return each.ID == in.Shape })
	from := s.template(in.Rootfs)
	const bad = http.StatusBadRequest
	if err := cmp.Or(
		s.ctx.Err(), // Close has destroyed all that it will
		s.checkSandboxQuotas(nil),
		s.checkPlan(in.Shape, in.DiskMiB),
		refuseIf(!slices.Contains(rootfsNames, in.Rootfs) && (from == nil || from.Status != "ready"), bad,
			object{"rootfs": fmt.Sprintf("%q is neither in GET /v1/rootfs nor a ready template", in.Rootfs)}),
		refuseIf(size == nil, bad, shapeChoices("unknown")),
		refuseIf(s.nameTaken(in.Name), http.StatusConflict, fmt.Sprintf("the name %q is in use", in.Name)),
		refuseIf(slices.ContainsFunc(in.Disks, func(m mountRequest) bool { return s.disk(m.DiskID) == nil }), http.StatusNotFound, "disk not found"),
		refuseIf(in.DiskMiB%diskStep != 0 || in.DiskMiB < 0 || in.DiskMiB > 6*diskStep, bad, "disk_mib must be a multiple of 10240, up to 61440"),
	); err != nil {
		return nil, nil, err
	}
	box := s.addSandbox(Sandbox{
		Name: in.Name, Shape: in.Shape, Rootfs: in.Rootfs, Region: in.Region, VCPU: size.VCPU, MemMiB: size.MemMiB, DiskMiB: cmp.Or(in.DiskMiB, size.DefaultDiskMiB),
		Egress: in.Egress, SSHPubkeys: in.SSHPubkeys, Labels: in.Labels, IngressEnabled: in.IngressEnabled, AutoPauseAfterSeconds: *cmp.Or(in.AutoPause, new(0)),
	}, in.Envs)
	for _, entry := range in.Networks {
		if network := s.network(entry.ID); network != nil { // an unknown one is no error
			box.networks = appendNew(box.networks, network)
		}
	}
	for _, m := range in.Disks {
		box.mounts = append(box.mounts, m.of(s.disk(m.DiskID)))
	}
	return box, from, nil
}

func (s *Server) nameTaken(name string) bool {
	return slices.ContainsFunc(s.sandboxes, func(box *sandbox) bool { return box.Name == name && !box.ended() })
}

func (s *Server) addSandbox(row Sandbox, env map[string]string) *sandbox {
	row.CreatedAt, row.CreatedBy = s.clock.stamp(), userID
	row.ID = "sb-" + strings.ToLower(ulid(row.CreatedAt))
	for n := len(s.sandboxes); row.Name == ""; n++ {
		if name := generatedName(n); !s.nameTaken(name) {
			row.Name = name
		}
	}
	box := &sandbox{Sandbox: row, bandwidth: defaultBandwidth, hurry: func() {}, settled: make(chan struct{})}
	close(box.settled)
	box.setEnv(env)
	s.sandboxes = slices.Insert(s.sandboxes, 0, box)
	return box
}

func generatedName(n int) string {
	adjectives := strings.Fields("amber brisk calm deft eager fond glad hardy idle jolly keen lucid mild")
	animals := strings.Fields("otter heron lynx newt ibis marten gecko tapir wren bison koala")
	name := adjectives[n%len(adjectives)] + "-" + animals[n%len(animals)]
	if round := n / (len(adjectives) * len(animals)); round > 0 {
		name += fmt.Sprint(round)
	}
	return name
}

var errInjected = errors.New("injected fault")

// createSandbox replies once the sandbox runs.
func (s *Server) createSandbox(q *request) (any, error) {
	var in createRequest
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	if err := in.validate(s.options.Strict); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	box, template, err := s.admit(&in)
	if err != nil {
		return nil, err
	}
	began, from := time.Now(), image{}
	if template != nil {
		from.machine = template.machine
	}
	slowStart, skipDelay := s.clock.timeout(q.Context(), q.fault.Delay)
	defer skipDelay()
	box.skipDelay = skipDelay
	s.transition(box, "creating", func() error {
		<-slowStart.Done()
		if q.fault.Fail {
			return errInjected
		}
		return s.boot(box, from)
	}, func(failure error) {
		if err = failure; err != nil {
			s.end(box, "failed")
			return
		}
		box.SpawnMS = float64(time.Since(began).Microseconds()) / 1000
		s.markRunning(box)
	})
	box.hurry()
	settled := box.settled
	s.mu.Unlock()
	<-settled
	s.mu.Lock()
	if err != nil {
		return nil, refuse(http.StatusBadGateway, "the sandbox did not start: %v", err)
	}
	if err := box.mustBeRunning(); err != nil {
		return nil, err
	}
	return created(s.view(box)), nil
}

// created is the reply to a create, which has fewer fields than a Sandbox.
func created(box Sandbox) object {
	var all object
	text, _ := json.Marshal(box)
	_ = json.Unmarshal(text, &all)
	reply := object{"bandwidth_quota_bytes": int64(defaultBandwidth)}
	for field := range strings.FieldsSeq("id status ip shape vcpu mem_mib disk_mib spawn_ms name labels rootfs egress ingress_url_template") {
		if content, has := all[field]; has {
			reply[field] = content
		}
	}
	return reply
}
