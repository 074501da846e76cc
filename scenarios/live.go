package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

// Live says which control plane a live run uses, and where its ledger lies.
type Live = live.Options

// LiveFromEnv takes the control plane from the SDK's variables or the CLI's. There is no default host.
func LiveFromEnv(getenv func(string) string, ledgers string, maxSandboxes int) (*Live, error) {
	either := func(first, second string) (string, error) {
		a, b := strings.TrimSpace(getenv(first)), strings.TrimSpace(getenv(second))
		switch {
		case a+b == "":
			return "", fmt.Errorf("--live needs %s or %s", first, second)
		case a != "" && b != "" && a != b:
			return "", fmt.Errorf("%s and %s differ; unset the one that --live should not use", first, second)
		}
		return cmp.Or(a, b), nil
	}
	url, urlErr := either("CREATEOS_SANDBOX_BASE_URL", "CREATEOS_SANDBOX_URL")
	key, keyErr := either("CREATEOS_SANDBOX_API_KEY", "CREATEOS_API_KEY")
	if err := cmp.Or(urlErr, keyErr); err != nil {
		return nil, err
	}
	_, err := client.New(url, key)
	return &Live{URL: url, Key: key, Dir: ledgers, MaxSandboxes: maxSandboxes}, err
}

type proxy struct{ *live.Proxy }

func (run *runner) openProxy(ctx context.Context, r *report.Report) error {
	opened, err := live.Open(ctx, *run.Live)
	if err != nil {
		return err
	}
	run.proxy = &proxy{opened}
	if len(opened.Swept) > 0 {
		r.Notes = append(r.Notes, "removed what an earlier run had left: "+listResources(opened.Swept))
	}
	if opened.SweepErr != nil {
		r.Gaps = append(r.Gaps, "what an earlier run left could not be removed: "+flat(opened.SweepErr))
	}
	return nil
}

func flat(err error) string { return strings.ReplaceAll(err.Error(), "\n", "; ") }

func (run *runner) closeProxy(ctx context.Context, r *report.Report) {
	if err := run.proxy.Close(ctx); err != nil {
		r.Gaps = append(r.Gaps, "cleaning up failed: "+flat(err))
	}
}

func listResources(resources []live.Resource) string {
	var names []string
	for _, resource := range resources {
		names = append(names, resource.String())
	}
	return strings.Join(names, ", ")
}

// session serves one worker's traffic from outside the worker.
type session struct {
	*live.Session
	workerEnd *os.File
	server    *http.Server
	serving   sync.WaitGroup

	mu       sync.Mutex
	requests []string
}

func (p *proxy) session() (*session, error) {
	ownEnd, workerEnd, err := socketPair()
	if err != nil {
		return nil, err
	}
	s := &session{Session: p.Session(), workerEnd: workerEnd}
	s.server = &http.Server{Handler: http.HandlerFunc(s.serve), ErrorLog: log.New(io.Discard, "", 0)}
	s.serving.Go(func() {
		defer ownEnd.Close()
		if listener, err := takeListener(ownEnd); err == nil {
			_ = s.server.Serve(listener) // ends with close
		}
	})
	return s, nil
}

func (s *session) serve(w http.ResponseWriter, request *http.Request) {
	if request.UserAgent() == api.ObserverAgent {
		s.ServeHTTP(w, request)
		return
	}
	method, path := request.Method, request.RequestURI
	s.mu.Lock()
	index := len(s.requests)
	s.requests = append(s.requests, describeRequest(method, path, 0))
	s.mu.Unlock()
	s.ServeHTTP(statusWriter{w, func(status int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests[index] = describeRequest(method, path, status)
	}}, request)
}

// statusWriter tells of a reply's status.
type statusWriter struct {
	http.ResponseWriter
	tell func(status int)
}

func (w statusWriter) WriteHeader(status int) {
	w.tell(status)
	w.ResponseWriter.WriteHeader(status)
}

func (w statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// close deletes what the scenario has left, once its worker has ended.
func (s *session) close(ctx context.Context, result *report.Scenario) {
	s.workerEnd.Close()
	_, _ = s.Close(ctx) // what stays is in the ledger, and closeProxy reports it
	_ = s.server.Close()
	s.serving.Wait()
	if result.Result == report.Fail {
		s.mu.Lock()
		defer s.mu.Unlock()
		result.Calls = append(result.Calls, slices.Compact(slices.Clone(s.requests))...)
	}
}
