package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"mime"
	"net"
	"net/http"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const (
	maxBody  = 256 << 10
	maxDepth = 32
)

// request is one call, with what has been looked up for it.
type request struct {
	*http.Request
	reply      *reply
	route      *route
	parameters map[string]string
	body       []byte
	fault      Fault
	status     int // of a success

	box     *sandbox
	machine *guest.Guest
	process *process
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if !s.enter() {
		panic(http.ErrAbortHandler)
	}
	defer s.work.Done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	q := &request{Request: r.WithContext(ctx), status: http.StatusOK}
	q.route, q.parameters = s.match(r.Method, r.URL.Path)
	if q.route == nil || !q.route.has(rawBody) {
		q.body, _ = io.ReadAll(io.LimitReader(r.Body, maxBody+1)) // a body that breaks off is not valid JSON
	}
	q.reply = &reply{ResponseWriter: w, fault: &q.fault, hangUp: cancel, onStatus: s.record(q)}

	data, err := s.dispatch(q)
	if err != nil {
		_, _ = io.Copy(io.Discard, r.Body) // or a client that is still sending would miss the reply
		writeError(q.reply, err)
	} else if data != nil {
		writeJSON(q.reply, q.status, object{"status": "success", "data": data})
	}
	if q.reply.dropped {
		panic(http.ErrAbortHandler)
	}
}

func (s *Server) dispatch(q *request) (any, error) {
	if err := s.authorize(q); err != nil {
		return nil, err
	}
	if err := checkBody(q); err != nil {
		return nil, err
	}
	if q.route == nil {
		return nil, refuse(http.StatusNotFound, "no route for %s %s", q.Method, q.URL.Path)
	}
	if err := s.applyFault(q); err != nil {
		return nil, err
	}
	s.mu.Lock()
	err := s.lookUpSandbox(q)
	if q.route.has(blocks) {
		s.mu.Unlock()
	} else {
		defer s.mu.Unlock()
	}
	if err != nil {
		return nil, err
	}
	return q.route.handle(q)
}

func (r *route) namesSandbox() bool { return r != nil && strings.Contains(r.pattern, boxPath) }

func (s *Server) authorize(q *request) error {
	if q.route != nil && q.route.has(open) {
		return nil
	}
	stronger := cmp.Or(q.Header.Get("X-Auth-Token"), q.Header.Get("X-Access-Token"))
	key := cmp.Or(stronger, q.Header.Get("X-Api-Key"))
	if key == "" && strings.HasSuffix(q.URL.Path, "/shell-ws") {
		key = q.query("token")
	}
	if key == s.Key {
		return nil
	}
	var own *sandbox
	if key != "" && stronger == "" {
		s.locked(func() { own = find(s.sandboxes, func(box *sandbox) bool { return box.token.Token == key }) })
	}
	switch {
	case own == nil:
		return refusal{http.StatusUnauthorized, object{"auth": "invalid api key"}}
	case q.route != nil && !q.route.has(scoped):
		return refuse(http.StatusForbidden, "a sandbox access token does not allow this")
	case q.route.namesSandbox() && q.parameters["id"] != own.ID:
		return errNoSandbox
	}
	return nil
}

func checkBody(q *request) error {
	if len(q.body) == 0 || (q.Method != http.MethodPost && q.Method != http.MethodPut && q.Method != http.MethodPatch) {
		return nil
	}
	if kind, _, _ := mime.ParseMediaType(q.Header.Get("Content-Type")); kind != "application/json" {
		return refusal{http.StatusUnsupportedMediaType, object{"content_type": "expected application/json"}}
	}
	if len(q.body) > maxBody {
		return refusal{http.StatusRequestEntityTooLarge, object{"body": "request body too large"}}
	}
	if depth(q.body) > maxDepth {
		return refusal{http.StatusBadRequest, object{"body": "JSON is nested too deeply"}}
	}
	return nil
}

// depth measures the nesting of as much JSON as parses.
func depth(body []byte) (deepest int) {
	decoder := json.NewDecoder(bytes.NewReader(body))
	for level := 0; ; deepest = max(deepest, level) {
		switch token, err := decoder.Token(); {
		case err != nil:
			return deepest
		case token == json.Delim('{') || token == json.Delim('['):
			level++
		case token == json.Delim('}') || token == json.Delim(']'):
			level--
		}
	}
}

var errNoSandbox = refusal{http.StatusNotFound, "sandbox not found"}

func (s *Server) lookUpSandbox(q *request) error {
	if !q.route.namesSandbox() || q.route.has(ownLookUp) {
		return nil
	}
	if q.box = s.sandbox(q.parameters["id"]); q.box == nil {
		return errNoSandbox
	}
	if q.route.has(active) {
		q.box.lastActive = s.clock.now()
	}
	if q.route.has(running) {
		if err := q.box.mustBeRunning(); err != nil {
			return err
		}
	}
	if q.machine = q.box.machine; q.machine == nil && q.route.has(needsGuest) {
		return s.errNoGuest()
	}
	return nil
}

// reply notes the status for the record, and drops the connection where a fault says so.
type reply struct {
	http.ResponseWriter
	onStatus func(int)
	fault    *Fault
	hangUp   context.CancelFunc
	written  int64
	dropped  bool
}

func (r *reply) WriteHeader(status int) {
	r.onStatus(status)
	r.ResponseWriter.WriteHeader(status)
}

func (r *reply) Write(data []byte) (int, error) {
	if r.dropped {
		return 0, net.ErrClosed
	}
	if r.fault.Drop && r.written+int64(len(data)) > r.fault.AfterBytes {
		n, _ := r.ResponseWriter.Write(data[:r.fault.AfterBytes-r.written])
		r.Flush()
		r.dropped = true
		r.hangUp()
		return n, net.ErrClosed
	}
	r.written += int64(len(data))
	return r.ResponseWriter.Write(data)
}

func (r *reply) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() }

func (r *reply) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	r.onStatus(http.StatusSwitchingProtocols)
	return http.NewResponseController(r.ResponseWriter).Hijack()
}
