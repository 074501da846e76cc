// Package api is a fake CreateOS Sandbox control plane: a stateful HTTP server on loopback, whose
// sandboxes run real commands in guests. docs/fake.md says where it differs from the real one.
package api

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// Options configure a fake. The zero value works.
type Options struct {
	// Dir is where the fake makes its scratch folder. The default is the system's temporary folder.
	Dir string
	// Port is the loopback port. The default is a free one.
	Port int
	// Strict refuses a create without a rootfs, as the server's source does; its clients expect a default.
	Strict bool
	// NoGuests, if set, is why no command may run. Where namespaces are missing, none runs anyway.
	NoGuests error
}

// Server is a running fake.
type Server struct {
	URL, Key string

	options Options
	clock   *clock
	routes  []route
	ctx     context.Context // ends with Close
	stop    context.CancelFunc
	work    sync.WaitGroup // requests, and all that goes on behind them
	dir     string

	mu        sync.Mutex // guards what follows and all that it points to; never held while a guest is asked
	sandboxes []*sandbox // like the other resources, newest first
	networks  []*Network
	disks     []*Disk
	templates []*template
	devices   []*device
	hosts     []*standIn
	programs  map[string][]byte
	addresses uint32 // how many have been given out
	quotas    Quotas
	faults    []*Fault
	calls     []*Call
}

// Start serves a new fake, with a key of its own, until Close.
func Start(options Options) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", options.Port))
	if err != nil {
		return nil, err
	}
	s := &Server{URL: "http://" + listener.Addr().String(), Key: "fake_" + rand.Text(), options: options, clock: &clock{alarms: map[*time.Timer]time.Time{}}}
	if s.dir, err = os.MkdirTemp(options.Dir, "meshcheck-fake-"); err != nil {
		listener.Close()
		return nil, err
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.routes = s.routeTable()
	s.listen(listener, s.serve)
	s.work.Go(s.watchIdleness)
	return s, nil
}

// listen serves until the listener or the fake is closed.
func (s *Server) listen(listener net.Listener, handle http.HandlerFunc) {
	server := &http.Server{Handler: handle, BaseContext: func(net.Listener) context.Context { return s.ctx }, ErrorLog: log.New(io.Discard, "", 0)}
	s.work.Go(func() {
		keep := context.AfterFunc(s.ctx, func() { server.Close() })
		_ = server.Serve(listener)
		keep()
		server.Close()
	})
}

// NoGuests returns why this fake cannot run commands, with the remedy, or nil if it can.
func (s *Server) NoGuests() error {
	if s.options.NoGuests != nil {
		return s.options.NoGuests
	}
	return isolate.Probe()
}

// Close ends every request and sandbox, and removes all that the fake wrote.
func (s *Server) Close() error {
	s.mu.Lock()
	s.stop()
	for _, box := range s.sandboxes {
		s.destroy(box)
	}
	s.mu.Unlock()
	s.work.Wait()
	return RemoveAll(s.dir)
}

// enter admits work that comes from outside, unless the fake is closing. The caller ends it with s.work.Done.
func (s *Server) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		s.work.Add(1)
	}
	return s.ctx.Err() == nil
}

// locked runs do with the state to itself.
func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// Env returns the variables that point the SDK and the CLI at this fake. Both default to production.
func (s *Server) Env() []string {
	return []string{
		"CREATEOS_SANDBOX_BASE_URL=" + s.URL,
		"CREATEOS_SANDBOX_API_KEY=" + s.Key,
		"CREATEOS_SANDBOX_URL=" + s.URL,
		"CREATEOS_API_URL=" + s.URL,
		"CREATEOS_API_KEY=" + s.Key,
		"CREATEOS_SANDBOX_GATEWAY=" + strings.TrimPrefix(s.URL, "http://"),
	}
}

// ScrubbedEnv returns environ without credentials, proxies, CreateOS addresses and the paths that lead to a user's own settings.
func ScrubbedEnv(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		words := strings.Split(name, "_")
		last := words[len(words)-1]
		return words[0] == "XDG" || last == "PROXY" ||
			(words[0] == "CREATEOS" && (last == "URL" || last == "GATEWAY")) ||
			slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIALS", "AUTH", "ASKPASS"}, func(secret string) bool {
				return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, secret) })
			})
	})
}

// newAddress returns an address in 10.0.0.0/8 that nothing has had.
func (s *Server) newAddress() netip.Addr {
	n := s.addresses
	s.addresses++
	return netip.AddrFrom4([4]byte{10, byte(n / 250 >> 8), byte(n / 250), byte(n%250 + 2)})
}
