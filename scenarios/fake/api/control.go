package api

import (
	"cmp"
	"maps"
	"strings"
	"time"
)

// ObserverAgent is the User-Agent of a scenario's own requests, which no fault hits.
const ObserverAgent = "meshcheck-assert"

// Call is one request that the fake received. Those of an observer and those to the control routes are left out.
type Call struct {
	Method string `json:"method"`
	Path   string `json:"path"`             // with the query
	Route  string `json:"route,omitempty"`  // such as "GET /v1/sandboxes/{id}"; empty if there is none
	Status int    `json:"status,omitempty"` // 0 until the reply starts
	Body   string `json:"body,omitempty"`   // the start of a JSON body
	Agent  string `json:"agent,omitempty"`
}

// The record is bounded, since a fake may serve for days.
const (
	maxCalls    = 50_000
	maxCallBody = 4096
)

// record notes a request, and returns the function that notes its status.
func (s *Server) record(q *request) func(status int) {
	call := &Call{Method: q.Method, Path: q.RequestURI, Body: string(q.body[:min(len(q.body), maxCallBody)]), Agent: q.UserAgent()}
	if q.route != nil {
		call.Route = strings.Replace(q.route.pattern, "*", q.Method, 1)
	}
	if !strings.HasPrefix(q.URL.Path, ControlPrefix) && call.Agent != ObserverAgent {
		s.locked(func() { s.calls = append(s.calls[max(0, len(s.calls)+1-maxCalls):], call) })
	}
	return func(status int) { s.locked(func() { call.Status = status }) }
}

// Calls lists the requests received, oldest first.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return views(s.calls, value)
}

// State is all that the fake holds, newest first, destroyed sandboxes included.
type State struct {
	Now       time.Time      `json:"now"`
	Sandboxes []SandboxState `json:"sandboxes"`
	Networks  []Network      `json:"networks"`
	Disks     []Disk         `json:"disks"`
	Templates []Template     `json:"templates"`
	Devices   []Device       `json:"devices"`
	Hosts     []Host         `json:"hosts"`
	Quotas    Quotas         `json:"quotas"`
	Faults    []Fault        `json:"faults"` // those not used up
}

// SandboxState is a sandbox, with what the API keeps apart or to itself.
type SandboxState struct {
	Sandbox
	Env       map[string]string `json:"env,omitempty"`
	Networks  []string          `json:"networks,omitempty"` // by name
	Mounts    []Mount           `json:"mounts,omitempty"`
	Processes []Process         `json:"processes,omitempty"`
}

// State gives the true state. Looking at it changes nothing.
func (s *Server) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return State{
		Now: s.clock.stamp(),
		Sandboxes: views(s.sandboxes, func(box *sandbox) SandboxState {
			return SandboxState{
				Sandbox: s.view(box), Env: maps.Clone(box.env), Mounts: views(box.mounts, box.viewMount), Processes: views(box.processes, (*process).view),
				Networks: views(box.networks, func(n *Network) string { return n.Name }),
			}
		}),
		Networks:  views(s.networks, s.withMembers),
		Disks:     views(s.disks, value),
		Templates: views(s.templates, func(t *template) Template { return t.Template }),
		Devices:   views(s.devices, (*device).view),
		Hosts:     views(s.hosts, func(h *standIn) Host { return h.Host }),
		Quotas:    s.quotas,
		Faults:    views(s.faults, value),
	}
}

// Advance moves the clock ahead, and returns once the sandboxes that are idle by then have paused.
func (s *Server) Advance(d time.Duration) {
	s.Settle()
	s.clock.advance(max(d, 0))
	s.pauseIdle()
	s.Settle()
}

// Settle ends the pauses, resumes, forks and deletions that are under way, and waits for them.
func (s *Server) Settle() {
	var pending []<-chan struct{}
	s.locked(func() {
		for _, box := range s.sandboxes {
			if box.Status != "creating" { // which a fault may hold up until the clock moves
				box.hurry()
				pending = append(pending, box.settled)
			}
		}
	})
	for _, settled := range pending {
		<-settled
	}
}

func (s *Server) controlRoutes() []route {
	type timedFault struct {
		Fault
		Delay string `json:"delay"`
	}
	type step struct {
		Advance string `json:"advance"`
	}
	done := func(do func()) handler {
		return func(*request) (any, error) { do(); return ok(), nil }
	}
	return []route{
		{"GET " + ControlPrefix + "state", func(*request) (any, error) { return s.State(), nil }, blocks},
		{"GET " + ControlPrefix + "calls", func(*request) (any, error) { return s.Calls(), nil }, blocks},
		{"POST " + ControlPrefix + "settle", done(s.Settle), blocks},
		{"POST " + ControlPrefix + "hosts", control(s.AddHost), blocks},
		{"PUT " + ControlPrefix + "quotas", control(func(quotas Quotas) error { s.SetQuotas(quotas); return nil }), blocks},
		{"DELETE " + ControlPrefix + "faults", done(s.ClearFaults), blocks},
		{"POST " + ControlPrefix + "faults", control(func(f timedFault) (err error) {
			if f.Fault.Delay, err = time.ParseDuration(cmp.Or(f.Delay, "0")); err != nil {
				return err
			}
			return s.Inject(f.Fault)
		}), blocks},
		{"POST " + ControlPrefix + "clock", control(func(by step) error {
			d, err := time.ParseDuration(by.Advance)
			if err != nil || d < 0 {
				return invalid(`cannot advance by %q; write a duration, such as {"advance": "10m"}`, by.Advance)
			}
			s.Advance(d)
			return nil
		}), blocks},
	}
}

// control makes a route of a method that takes one value.
func control[T any](do func(T) error) handler {
	return func(q *request) (any, error) {
		var argument T
		err := q.decodeStrictly(&argument)
		if err == nil {
			err = do(argument)
		}
		if err != nil {
			return nil, invalid("%v", err)
		}
		return ok(), nil
	}
}

func ok() object { return object{"ok": true} }
