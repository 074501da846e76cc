package api

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Fault makes the next requests to one route go wrong.
type Fault struct {
	// Route is a method and path, as in "PUT /v1/sandboxes/{id}/files". Any word will do for a parameter.
	Route string `json:"route"`
	// Contains narrows the fault to requests whose URL or JSON body holds this text.
	Contains string `json:"contains,omitempty"`
	// Times is how many requests it hits: 0 for one, -1 for all. Skip of them pass first.
	Times int `json:"times,omitempty"`
	Skip  int `json:"skip,omitempty"`

	// Delay holds the request up, on the fake's clock. A sandbox is creating meanwhile.
	Delay time.Duration `json:"-"`
	// Status refuses the request; an upload, once AfterBytes of it are in the file.
	Status int `json:"status,omitempty"`
	// Drop carries the request out, and cuts the connection after AfterBytes of the reply's body.
	Drop       bool  `json:"drop,omitempty"`
	AfterBytes int64 `json:"after_bytes,omitempty"`
	// Fail accepts a create, fork, resume or template, which then ends as failed (resume: error).
	Fail bool `json:"fail,omitempty"`

	route *route
	fired bool
}

// Inject adds a fault. A request is hit by the oldest one that matches it.
func (s *Server) Inject(f Fault) error {
	method, path, _ := strings.Cut(f.Route, " ")
	f.route, _ = s.match(method, path)
	canFail := []string{createRoute, "POST " + boxPath + "/fork", "POST " + boxPath + "/resume", "POST /v1/templates"}
	switch {
	case f.route == nil || strings.HasPrefix(path, ControlPrefix):
		return fmt.Errorf("no route %q; write a method and a path, such as %q", f.Route, "PUT "+boxPath+"/files")
	case f.Status != 0 && (f.Status < 400 || f.Status > 599):
		return fmt.Errorf("status %d is no failure; use 400 to 599", f.Status)
	case f.Delay < 0 || f.AfterBytes < 0 || f.Skip < 0 || f.Times < -1:
		return errors.New("a fault's numbers cannot be negative, but for times -1")
	case f.Status == 0 && f.Delay == 0 && !f.Drop && !f.Fail:
		return errors.New("the fault does nothing; give it a status, a delay, drop or fail")
	case f.AfterBytes > 0 && !f.Drop && (f.Status == 0 || !f.route.namesSandbox() || !f.route.has(rawBody)):
		return errors.New("a number of bytes goes with drop, or with a status on an upload")
	case f.Fail && !slices.Contains(canFail, f.route.pattern):
		return fmt.Errorf("%q cannot fail later; these can: %s", f.Route, strings.Join(canFail, ", "))
	}
	f.Times = cmp.Or(f.Times, 1)
	s.locked(func() { s.faults = append(s.faults, &f) })
	return nil
}

// ClearFaults removes the faults that are not used up.
func (s *Server) ClearFaults() { s.locked(func() { s.faults = nil }) }

// Unfired lists the faults that no request has hit.
func (s *Server) Unfired() []Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(views(s.faults, value), func(f Fault) bool { return f.fired })
}

func (s *Server) takeFault(q *request) Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, f := range s.faults {
		if f.route != q.route || q.UserAgent() == ObserverAgent || !strings.Contains(q.RequestURI+" "+string(q.body), f.Contains) {
			continue
		}
		if f.Skip > 0 {
			f.Skip--
			continue
		}
		if f.fired = true; f.Times > 0 {
			f.Times--
		}
		if f.Times == 0 {
			s.faults = slices.Delete(s.faults, i, i+1)
		}
		return *f
	}
	return Fault{}
}

func (s *Server) applyFault(q *request) error {
	q.fault = s.takeFault(q)
	if q.fault.Delay > 0 && (q.route.pattern != createRoute || q.fault.Status != 0) {
		s.clock.await(q.Context(), q.fault.Delay, nil)
	}
	if q.fault.Status == 0 {
		return nil
	}
	err := refuse(q.fault.Status, "%s (injected fault)", strings.ToLower(http.StatusText(q.fault.Status)))
	if q.fault.AfterBytes == 0 || q.fault.Drop {
		return err
	}
	q.Body = io.NopCloser(io.MultiReader(io.LimitReader(q.Body, q.fault.AfterBytes), brokenReader{err}))
	return nil
}

type brokenReader struct{ err error }

func (r brokenReader) Read([]byte) (int, error) { return 0, r.err }
