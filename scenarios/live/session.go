package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// Session is one scenario's view of the control plane: an account that holds only what the scenario has created.
type Session struct {
	// Key stands in for the real key, and opens nothing but this session.
	Key string

	proxy    *Proxy
	routes   *http.ServeMux
	ctx      context.Context // ends with the session, under the proxy's lock
	cancel   context.CancelFunc
	creating sync.WaitGroup
	forking  sync.Mutex // a fork has no label, so two at once could not be told apart
}

// Session starts a session. Serve it to the code under test, and close it after the scenario.
func (p *Proxy) Session() *Session {
	s := &Session{Key: "standin_" + rand.Text(), proxy: p}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.routes = s.newRoutes()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sessions = append(p.sessions, s); p.closed {
		s.cancel()
	}
	return s
}

// end cuts the session's streams, and waits until it is known what its creates have made.
func (s *Session) end() {
	s.proxy.mu.Lock()
	s.cancel()
	s.proxy.mu.Unlock()
	s.creating.Wait()
}

// Close ends the session, and removes and returns what the scenario has left behind, even if ctx is cancelled.
func (s *Session) Close(ctx context.Context) (left []Resource, err error) {
	s.end()
	left, err = s.proxy.clean(ctx, s.proxy.ledger, func(r *record) bool { return r.session == s })
	return left, s.proxy.redacted(err)
}

func (s *Session) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.ctx.Err() != nil {
		errEnded.write(w)
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	s.routes.ServeHTTP(w, r.WithContext(ctx))
}

func (s *Session) admits(r *http.Request) bool {
	key := cmp.Or(r.Header.Get("X-Auth-Token"), r.Header.Get("X-Access-Token"), r.Header.Get(client.KeyHeader))
	return subtle.ConstantTimeCompare([]byte(key), []byte(s.Key)) == 1
}

// owned lists what the session has created. Sandboxes stay listed once they are gone, as they do in the API.
func (s *Session) owned(kind Kind) []*record {
	s.proxy.mu.Lock()
	defer s.proxy.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.proxy.ledger.records), func(r *record) bool {
		return r.session != s || r.Kind != kind || r.ID == "" || (r.Gone && kind != Sandbox)
	})
}

// find returns the session's own resource with that id or, where the API takes one, that name. Otherwise it is nil.
func (s *Session) find(kind Kind, ref string) *record {
	for _, r := range s.owned(kind) {
		if r.ID == ref || (r.Name == ref && kind != Sandbox && kind != Device) {
			return r
		}
	}
	return nil
}

// refusal is an answer that the proxy gives by itself.
type refusal struct {
	status int
	data   any
}

var errEnded = forbidden("the scenario has ended")

func forbidden(reason string) *refusal {
	return &refusal{http.StatusForbidden, "meshcheck --live: " + reason}
}

func notFound(kind Kind) *refusal {
	if kind == Sandbox {
		return &refusal{http.StatusNotFound, "sandbox not found"}
	}
	return &refusal{http.StatusNotFound, "not found"}
}

func (r *refusal) Error() string { return http.StatusText(r.status) }

func (r *refusal) write(w http.ResponseWriter) {
	body := map[string]any{"status": "fail", "data": r.data}
	if r.status >= 500 {
		body = map[string]any{"status": "error", "message": r.data, "code": r.status}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(body)
}
