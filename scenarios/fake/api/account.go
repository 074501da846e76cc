package api

import (
	"cmp"
	"net/http"
	"slices"
	"time"
)

const userID = "user-fake"

// Quotas are the account's plan. A zero is no limit.
type Quotas struct {
	Sandboxes       int      `json:"sandboxes,omitempty"` // at once, paused ones included
	SandboxesPerDay int      `json:"sandboxes_per_day,omitempty"`
	Networks        int      `json:"networks,omitempty"`
	Disks           int      `json:"disks,omitempty"`
	Templates       int      `json:"templates,omitempty"`
	DiskMiB         int      `json:"disk_mib,omitempty"`
	Shapes          []string `json:"shapes,omitempty"` // those allowed
	NoCredit        bool     `json:"no_credit,omitempty"`
}

// SetQuotas replaces the plan.
func (s *Server) SetQuotas(quotas Quotas) {
	quotas.Shapes = slices.Clone(quotas.Shapes)
	s.locked(func() { s.quotas = quotas })
}

func (s *Server) checkCredit() error {
	if s.quotas.NoCredit {
		return refuse(http.StatusPaymentRequired, "the account has no credit")
	}
	return nil
}

// checkQuota says whether there may be one more of something.
func (s *Server) checkQuota(what string, have, limit int) error {
	if err := s.checkCredit(); err != nil || limit <= 0 || have < limit {
		return err
	}
	return refuse(http.StatusTooManyRequests, "%s quota reached: %d of %d", what, have, limit)
}

// checkSandboxQuotas says whether one more sandbox may run: a new one, or the one given.
func (s *Server) checkSandboxQuotas(resuming *sandbox) error {
	alive, today, dayAgo := 0, 0, s.clock.now().Add(-24*time.Hour)
	for _, box := range s.sandboxes {
		if box != resuming && !box.doomed() {
			alive++
		}
		if box.CreatedAt.After(dayAgo) {
			today++
		}
	}
	return cmp.Or(s.checkQuota("concurrent sandbox", alive, s.quotas.Sandboxes), s.checkQuota("daily sandbox", today, s.quotas.SandboxesPerDay))
}

func (s *Server) checkPlan(shape string, diskMiB int) error {
	if len(s.quotas.Shapes) > 0 && !slices.Contains(s.quotas.Shapes, shape) {
		return refuse(http.StatusForbidden, "the plan does not include shape %q", shape)
	}
	if s.quotas.DiskMiB > 0 && diskMiB > s.quotas.DiskMiB {
		return refuse(http.StatusForbidden, "the plan allows a disk_mib of %d at most", s.quotas.DiskMiB)
	}
	return nil
}

func (s *Server) whoami(*request) (any, error) {
	counted := s.sandboxes[:min(len(s.sandboxes), 500)]
	stats := map[string]int{"running": 0, "paused": 0, "other": 0, "total": len(counted)}
	for _, box := range counted {
		if box.Status == "running" || box.Status == "paused" {
			stats[box.Status]++
		} else if !box.ended() {
			stats["other"]++
		}
	}
	return object{"user_id": userID, "stats": stats}, nil
}

func (s *Server) user(*request) (any, error) {
	return object{"id": userID, "displayName": "Fake User", "username": "fake", "email": "user@fake.test", "createdAt": s.clock.stamp()}, nil
}
