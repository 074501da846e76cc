package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"time"
)

// A passing status lasts until a client has seen it, or this long. So a client that
// polls loses little time, and one that does not wait fails on every run.
const transitionTime = time.Second

// transition gives a sandbox a passing status and does the work behind it, after that of earlier transitions.
// finish then runs with the state locked, unless a later transition has taken over.
func (s *Server) transition(box *sandbox, status string, work func() error, finish func(error)) {
	box.hurry()
	earlier, settled := box.settled, make(chan struct{})
	unseen, hurry := s.clock.timeout(s.ctx, transitionTime)
	box.Status, box.settled, box.hurry = status, settled, hurry
	s.work.Go(func() {
		defer close(settled)
		defer hurry()
		<-earlier
		err := work()
		<-unseen.Done()
		s.locked(func() {
			if box.settled == settled {
				finish(err)
			}
		})
	})
}

func (s *Server) markRunning(box *sandbox) {
	box.Status, box.lastActive = "running", s.clock.now()
	box.RunningAt = cmp.Or(box.RunningAt, s.clock.stamp())
}

func (s *Server) markPaused(box *sandbox) {
	box.Status, box.PausedAt = "paused", s.clock.stamp()
}

func (s *Server) end(box *sandbox, status string) {
	for _, p := range box.processes {
		p.journal.discard()
	}
	box.Status, box.networks, box.mounts, box.processes, box.token = status, nil, nil, nil, accessToken{}
	if status == "destroyed" {
		box.DestroyedAt = s.clock.stamp()
	}
}

func accepted(q *request, box *sandbox, pollAfter string) (any, error) {
	q.status = http.StatusAccepted
	q.reply.Header().Set("X-Poll-After", pollAfter)
	return box.Sandbox, nil
}

func (s *Server) pauseSandbox(q *request) (any, error) {
	if err := s.pause(q.box); err != nil {
		return nil, err
	}
	return accepted(q, q.box, "2")
}

func (s *Server) pause(box *sandbox) error {
	if box.Status == "pausing" {
		return nil
	}
	if err := box.mustBeRunning(); err != nil {
		return err
	}
	s.transition(box, "pausing", func() error { return s.freeze(box) }, func(err error) {
		if s.markPaused(box); err != nil {
			box.Status = "error"
		}
	})
	return nil
}

func (s *Server) resumeSandbox(q *request) (any, error) {
	if err := s.resume(q.box, q.fault.Fail); err != nil {
		return nil, err
	}
	return accepted(q, q.box, "2")
}

func (s *Server) resume(box *sandbox, fail bool) error {
	if box.Status != "paused" && box.Status != "error" {
		return conflict("sandbox is %s, expected paused or error", box.Status)
	}
	if err := s.checkSandboxQuotas(box); err != nil {
		return err
	}
	s.transition(box, "resuming", func() error {
		if fail {
			return errInjected
		}
		return s.thaw(box)
	}, func(err error) {
		if box.Status = "error"; err == nil {
			s.markRunning(box)
			box.LastResumedAt = s.clock.stamp()
		}
	})
	return nil
}

type forkRequest struct {
	StartPaused    bool              `json:"start_paused"`
	SSHPubkeys     []string          `json:"ssh_pubkeys"`
	Egress         []string          `json:"egress"`
	IngressEnabled *bool             `json:"ingress_enabled"`
	Envs           map[string]string `json:"envs"`
	Bandwidth      *int64            `json:"bandwidth_quota_bytes"`
}

func (s *Server) forkSandbox(q *request) (any, error) {
	var in forkRequest
	if json.Unmarshal(q.body, &in) != nil {
		in = forkRequest{}
	}
	source := s.sandbox(q.parameters["id"])
	if err := cmp.Or(
		refuseIf(in.Bandwidth != nil, errBandwidthSet.status, errBandwidthSet.data),
		s.checkSandboxQuotas(nil),
		refuseIf(source == nil, errNoSandbox.status, errNoSandbox.data),
		refuseIf(source != nil && source.Status != "paused", http.StatusConflict, "source must be paused"),
		s.ctx.Err(),
	); err != nil {
		return nil, err
	}
	row, env := source.Sandbox, source.env
	row.Name, row.IP, row.SpawnMS, row.ForkedFrom = "", "", 0, source.ID
	row.RunningAt, row.PausedAt, row.LastResumedAt = time.Time{}, time.Time{}, time.Time{}
	row.IngressEnabled = *cmp.Or(in.IngressEnabled, &source.IngressEnabled)
	if len(in.Egress) > 0 {
		row.Egress = in.Egress // as on the server, presets are not expanded here
	}
	if len(in.SSHPubkeys) > 0 {
		row.SSHPubkeys = in.SSHPubkeys
	}
	if len(in.Envs) > 0 {
		env = in.Envs
	}
	box, from, fail := s.addSandbox(row, env), image{source.machine, s.folder(source.ID)}, q.fault.Fail

	// The source's next transition waits for the copy.
	copied := make(chan struct{})
	earlier := source.settled
	source.settled = copied
	s.transition(box, "forking", func() error {
		defer close(copied)
		<-earlier
		if fail {
			return errInjected
		}
		if err := s.boot(box, from); err != nil || !in.StartPaused {
			return err
		}
		return s.freeze(box)
	}, func(err error) {
		switch {
		case err != nil:
			s.end(box, "failed")
		case in.StartPaused:
			s.markPaused(box)
		default:
			s.markRunning(box)
		}
	})
	return accepted(q, box, "1")
}

func (s *Server) deleteSandbox(q *request) (any, error) {
	s.destroy(q.box)
	return object{"id": q.box.ID, "status": q.box.Status}, nil
}

func (s *Server) destroy(box *sandbox) {
	if !box.doomed() {
		box.networks, box.mounts = nil, nil
		if box.skipDelay != nil {
			box.skipDelay()
		}
		s.transition(box, "destroying", func() error { return s.dismantle(box) }, func(error) { s.end(box, "destroyed") })
	}
}

func (s *Server) watchIdleness() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
			s.pauseIdle()
		}
	}
}

func (s *Server) pauseIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock.now()
	for _, box := range s.sandboxes {
		if box.shells > 0 {
			box.lastActive = now
		}
		if limit := time.Duration(box.AutoPauseAfterSeconds) * time.Second; limit > 0 && now.Sub(box.lastActive) >= limit {
			_ = s.pause(box) // refuses one that is not running
		}
	}
}
