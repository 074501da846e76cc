package api

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

// Sandbox is a sandbox on the wire. Its maps and slices are replaced, never changed, so a copy is safe to keep.
type Sandbox struct {
	ID                    string            `json:"id"`
	Name                  string            `json:"name,omitempty"`
	Status                string            `json:"status"`
	IP                    string            `json:"ip,omitempty"`
	Shape                 string            `json:"shape,omitempty"`
	Rootfs                string            `json:"rootfs,omitempty"`
	VCPU                  int               `json:"vcpu"`
	MemMiB                int               `json:"mem_mib"`
	DiskMiB               int               `json:"disk_mib"`
	Region                string            `json:"region"`
	CreatedBy             string            `json:"created_by,omitempty"`
	CreatedAt             time.Time         `json:"created_at"`
	RunningAt             time.Time         `json:"running_at,omitzero"`
	PausedAt              time.Time         `json:"paused_at,omitzero"`
	LastResumedAt         time.Time         `json:"last_resumed_at,omitzero"`
	DestroyedAt           time.Time         `json:"destroyed_at,omitzero"`
	SpawnMS               float64           `json:"spawn_ms,omitempty"`
	Egress                []string          `json:"egress,omitempty"`
	SSHPubkeys            []string          `json:"ssh_pubkeys,omitempty"`
	Envs                  []string          `json:"envs,omitempty"` // names only
	Labels                map[string]string `json:"labels,omitempty"`
	IngressEnabled        bool              `json:"ingress_enabled"`
	IngressURLTemplate    string            `json:"ingress_url_template,omitempty"`
	ForkedFrom            string            `json:"forked_from,omitempty"`
	AutoPauseAfterSeconds int               `json:"auto_pause_after_seconds,omitempty"`
}

type sandbox struct {
	Sandbox
	env       map[string]string
	networks  []*Network
	mounts    []*Mount
	processes []*process // oldest first
	token     accessToken
	bandwidth int64

	machine    *guest.Guest
	settled    chan struct{}      // closed when the latest transition has ended
	hurry      context.CancelFunc // lets that transition end as soon as its work is done
	skipDelay  context.CancelFunc // ends a slow start
	lastActive time.Time
	output     journals
	spawning   sync.Mutex // keeps the count of processes exact

	shells, transfers, processCalls int // in flight
}

func (b *sandbox) ended() bool  { return b.Status == "destroyed" || b.Status == "failed" }
func (b *sandbox) doomed() bool { return b.ended() || b.Status == "destroying" }

func (b *sandbox) mustBeRunning() error {
	if b.Status != "running" {
		return conflict("sandbox is %s, expected running", b.Status)
	}
	return nil
}

func (b *sandbox) setEnv(env map[string]string) {
	b.env, b.Envs = env, slices.Sorted(maps.Keys(env))
}

func (s *Server) sandbox(id string) *sandbox {
	return find(s.sandboxes, func(box *sandbox) bool { return box.ID == id })
}

func (s *Server) view(box *sandbox) Sandbox {
	view := box.Sandbox
	if view.IngressEnabled {
		view.IngressURLTemplate = s.URL + ingressPrefix + strings.TrimPrefix(box.ID, "sb-") + "-<port>"
	}
	return view
}

// show is view for a client, who has then seen any transition.
func (s *Server) show(box *sandbox) Sandbox {
	box.hurry()
	return s.view(box)
}

func (s *Server) getSandbox(q *request) (any, error) { return s.show(q.box), nil }

func (s *Server) listSandboxes(q *request) (any, error) {
	var labels map[string]string
	if text := q.query("labels"); text != "" && json.Unmarshal([]byte(text), &labels) != nil {
		return nil, invalid("labels must be a JSON object of strings")
	}
	status := q.query("status")
	chosen := slices.DeleteFunc(slices.Clone(s.sandboxes), func(box *sandbox) bool {
		for key, want := range labels {
			if got, has := box.Labels[key]; !has || got != want {
				return true
			}
		}
		return status != "" && box.Status != status
	})
	return page(q, chosen, s.show), nil
}

func (s *Server) sandboxByIP(q *request) (any, error) {
	if _, err := netip.ParseAddr(q.parameters["ip"]); err != nil {
		return nil, invalid("invalid ip")
	}
	box := find(s.sandboxes, func(box *sandbox) bool { return box.IP == q.parameters["ip"] && !box.ended() })
	if box == nil {
		return nil, refuse(http.StatusNotFound, "no sandbox with this ip")
	}
	return s.show(box), nil
}

func (s *Server) patchSandbox(q *request) (any, error) {
	var in struct {
		IngressEnabled   *bool             `json:"ingress_enabled"`
		AutoPause        *int              `json:"auto_pause_after_seconds"`
		DisableAutoPause bool              `json:"disable_auto_pause"`
		Labels           map[string]string `json:"labels"`
	}
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	if in.DisableAutoPause {
		in.AutoPause = nil
	}
	labels := map[string]string{}
	maps.Copy(labels, q.box.Labels)
	maps.Copy(labels, in.Labels)
	if err := cmp.Or(checkAutoPause(in.AutoPause), checkLabels(labels)); err != nil {
		return nil, err
	}
	q.box.Labels = labels
	if in.IngressEnabled != nil {
		q.box.IngressEnabled = *in.IngressEnabled
	}
	if in.DisableAutoPause {
		q.box.AutoPauseAfterSeconds = 0
	} else if in.AutoPause != nil {
		q.box.AutoPauseAfterSeconds = *in.AutoPause
	}
	return s.view(q.box), nil
}

func addKeys(q *request) (any, error) {
	var in struct {
		Keys []string `json:"keys"`
	}
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	if len(in.Keys) == 0 {
		return nil, errRequired
	}
	keys, err := parseKeys(slices.Concat(q.box.SSHPubkeys, in.Keys))
	if err != nil {
		return nil, err
	}
	q.box.SSHPubkeys = keys
	return object{"count": len(keys)}, nil
}

const defaultBandwidth = 50 << 30

func getBandwidth(q *request) (any, error) {
	return object{"id": q.box.ID, "quota_bytes": q.box.bandwidth, "used_bytes": 0, "ingress_bytes": 0, "remaining_bytes": q.box.bandwidth, "capped": false}, nil
}

func (s *Server) recharge(q *request) (any, error) {
	var in struct {
		AddBytes int64 `json:"add_bytes"`
	}
	if err := cmp.Or(q.box.mustBeRunning(), q.decode(&in)); err != nil {
		return nil, err
	}
	if in.AddBytes < 1 || in.AddBytes > 100<<30 {
		return nil, invalid("add_bytes must be from 1 byte to 100 GiB")
	}
	if err := s.checkCredit(); err != nil {
		return nil, err
	}
	q.box.bandwidth += in.AddBytes
	return getBandwidth(q)
}
