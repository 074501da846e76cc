package live_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

func TestCloseRemovesAndNamesWhatWasLeft(t *testing.T) {
	w := newWorld(t)
	p := w.open()
	s, c := w.join(p)
	_, other := w.join(p)
	w.create(other, client.Sandboxes, "other")
	for collection := range bodies {
		w.want(c, 200, "DELETE %s/%s", collection, w.create(c, collection, "tidy").ID)
		if made := w.create(c, collection, "left"); collection == client.Templates {
			w.finishBuild(c, made.ID)
		}
	}
	w.want(c, 200, `POST /v1/sandboxes {"name": "user", "shape": "s-1vcpu-1gb", "rootfs": "left", "networks": [{"id": "left"}], "disks": [{"disk_id": "left", "mount_path": "/mnt"}]}`)
	if ledger := w.ledgers()[0]; must(os.Stat(ledger)).Mode() != 0o600 || strings.Contains(string(must(os.ReadFile(ledger))), w.fake.Key) {
		t.Error("the ledger is open to others, or holds the key")
	}

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	_ = w.fake.Inject(api.Fault{Route: "DELETE /v1/sandboxes/{id}", Status: 503})
	var left []string
	for _, r := range must(s.Close(interrupted)) {
		left = append(left, string(r.Kind)+" "+r.Name)
	}
	if got := strings.Join(left, ", "); got != "sandbox left, sandbox user, device left, network left, disk left, template left" {
		t.Errorf("left behind: %s", got)
	}
	w.wantExtra("other")
	w.want(c, 403, "POST /v1/networks %s", body(client.Networks, "late"))
	if err := p.Close(interrupted); err != nil || len(w.ledgers()) > 0 {
		t.Errorf("Close: %v, with the ledgers %v", err, w.ledgers())
	}
	w.wantExtra()
}

func TestWhatCannotBeRemovedIsSweptByTheNextRun(t *testing.T) {
	w := newWorld(t)
	p := w.open()
	_, c := w.join(p)
	w.create(c, client.Sandboxes, "stuck")
	_ = w.fake.Inject(api.Fault{Route: "DELETE /v1/sandboxes/{id}", Status: 403})
	if err := p.Close(t.Context()); err == nil || !strings.Contains(err.Error(), "cannot remove sandbox stuck") {
		t.Errorf("Close: %v", err)
	}

	// Not by a run on another control plane, though.
	own := w.options.URL
	w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(rw, r) })
	w.open()
	w.wantExtra("stuck")
	w.options.URL = own
	if next := w.open(); len(next.Swept) != 1 || next.SweepErr != nil {
		t.Errorf("swept %v: %v", next.Swept, next.SweepErr)
	}
	w.wantExtra()
}

func TestAfterALostReplyOnlyALabelledSandboxIsRemoved(t *testing.T) {
	for name, lose := range map[string]func(http.ResponseWriter){
		"cut":     func(http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"gateway": func(rw http.ResponseWriter) { rw.WriteHeader(http.StatusBadGateway) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			var isLosing atomic.Bool
			w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
				r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "labels=", "ignored=", 1)
				if r.Method != "POST" || !isLosing.Load() {
					next.ServeHTTP(rw, r)
					return
				}
				next.ServeHTTP(httptest.NewRecorder(), r)
				lose(rw)
			})
			p := w.open()
			s, c := w.join(p)
			source := w.create(c, client.Sandboxes, "source").ID
			w.want(c, 200, "POST /v1/sandboxes/%s/pause", source)
			w.fake.Settle()
			isLosing.Store(true)
			w.want(c, 502, "POST /v1/sandboxes/%s/fork", source)
			for collection := range bodies {
				w.want(c, 502, "POST %s %s", collection, body(collection, "lost"))
			}
			w.want(c, 429, "POST /v1/sandboxes %s", body(client.Sandboxes, "over"))
			w.create(w.owner, client.Sandboxes, "newcomer")
			if left, err := s.Close(t.Context()); len(left) != 2 || err != nil {
				t.Errorf("left %v: %v", left, err)
			}
			fork := w.fake.State().Sandboxes[2]
			if err := fmt.Sprint(p.Close(t.Context())); strings.Count(err, "may be someone else's") != 5 || !strings.Contains(err, fork.ID) || len(w.ledgers()) > 0 {
				t.Errorf("Close: %v, with the ledgers %v", err, w.ledgers())
			}
			w.wantExtra(slices.Sorted(slices.Values([]string{fork.Name, "lost", "lost", "lost", "lost", "newcomer"}))...)
		})
	}
}

func TestWhatSomeoneElseMakesAfterALostCreateIsKept(t *testing.T) {
	w := newWorld(t)
	w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == "POST" {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(rw, r)
	})
	p := w.open()
	_, c := w.join(p)
	for collection := range bodies {
		w.want(c, 502, "POST %s %s", collection, body(collection, "same"))
	}
	if err := p.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	for collection := range bodies {
		w.create(w.owner, collection, "same")
	}
	if next := w.open(); len(next.Swept) > 0 || strings.Count(fmt.Sprint(next.SweepErr), "may be someone else's") != 4 {
		t.Errorf("swept %v: %v", next.Swept, next.SweepErr)
	}
	w.wantExtra("same", "same", "same", "same", "same")
}

func TestCloseWaitsForACreateThatItsCallerGaveUp(t *testing.T) {
	w := newWorld(t)
	caller, giveUp := context.WithCancel(t.Context())
	release := make(chan bool)
	w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == "POST" {
			giveUp()
			<-release
		}
		next.ServeHTTP(rw, r)
	})
	s, c := w.join(w.open())
	_ = c.Do(caller, "POST", client.Sandboxes, body(client.Sandboxes, "slow"), nil)
	go func() {
		for client.StatusOf(c.Do(t.Context(), "GET", "/healthz", nil, nil)) != 403 { // until Close has begun
		}
		close(release)
	}()
	if left, err := s.Close(t.Context()); len(left) != 1 || err != nil {
		t.Errorf("left %v: %v", left, err)
	}
	w.wantExtra()
}

const doomedVar = "LIVE_TEST_DOOMED"

// runUntilKilled is a run in a process of its own. Its last create never gets a reply.
func runUntilKilled(encoded string) {
	var options live.Options
	_ = json.Unmarshal([]byte(encoded), &options)
	s := must(live.Open(context.Background(), options)).Session()
	c := must(client.New(httptest.NewServer(s).URL, s.Key))
	for _, step := range [][2]string{{client.Networks, "net"}, {client.Sandboxes, "first"}, {client.Sandboxes, "unanswered"}} {
		must(client.Call[any](context.Background(), c, "POST", step[0], body(step[0], step[1])))
	}
	os.Exit(1)
}

func TestACrashedRunIsSweptButNotOneThatIsStillGoing(t *testing.T) {
	w := newWorld(t)
	var creates atomic.Int32
	hanging := make(chan bool)
	w.interpose(func(rw http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != "POST" || creates.Add(1) < 3 {
			next.ServeHTTP(rw, r)
			return
		}
		next.ServeHTTP(httptest.NewRecorder(), r)
		close(hanging)
		<-r.Context().Done()
	})
	doomed := exec.CommandContext(t.Context(), os.Args[0])
	doomed.Env = []string{doomedVar + "=" + string(must(json.Marshal(w.options)))}
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- doomed.Wait() }()
	select {
	case <-hanging:
	case err := <-ended:
		t.Fatal(err)
	}
	if p := w.open(); len(p.Swept) > 0 || p.Close(t.Context()) != nil {
		t.Errorf("swept %v from under a run", p.Swept)
	}
	w.wantExtra("first", "net", "unanswered")

	_ = doomed.Process.Kill()
	if err := <-ended; err == nil {
		t.Fatal("the run ended by itself")
	}
	torn := must(os.OpenFile(w.ledgers()[0], os.O_WRONLY|os.O_APPEND, 0))
	must(torn.WriteString(`{"seq":4,"kind":"sa`))
	torn.Close()
	if p := w.open(); len(p.Swept) != 3 || p.SweepErr != nil || p.Close(t.Context()) != nil || len(w.ledgers()) > 0 {
		t.Errorf("swept %v: %v, leaving %v", p.Swept, p.SweepErr, w.ledgers())
	}
	w.wantExtra()
}

func TestALedgerFolderThatOthersCanWriteIsRefused(t *testing.T) {
	w := newWorld(t)
	w.options.Dir = t.TempDir()
	_ = os.Chmod(w.options.Dir, 0o777)
	if _, err := live.Open(t.Context(), w.options); err == nil || !strings.Contains(err.Error(), "chmod 700") {
		t.Errorf("Open: %v", err)
	}
}
