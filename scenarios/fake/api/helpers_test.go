package api

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestMain(m *testing.M) {
	isolate.Main()
	os.Exit(m.Run())
}

// fixture is a fake with a client that knows nothing of its types.
type fixture struct {
	*Server
	t      testing.TB
	client *http.Client
	header http.Header
}

func start(t testing.TB, options Options) *fixture {
	options.Dir = t.TempDir()
	s, err := Start(options)
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{s, t, &http.Client{Transport: &http.Transport{}}, http.Header{"X-Api-Key": {s.Key}, "Content-Type": {"application/json"}}}
	t.Cleanup(func() {
		f.client.CloseIdleConnections()
		err := s.Close()
		if left, _ := os.ReadDir(options.Dir); err != nil || len(left) > 0 {
			t.Errorf("Close left %v: %v", left, err)
		}
	})
	return f
}

func withoutGuests(t testing.TB) *fixture {
	return start(t, Options{NoGuests: errors.New("the remedy")})
}

func withGuests(t testing.TB) *fixture {
	isolatetest.Require(t)
	return start(t, Options{})
}

// with returns the fixture with headers replaced, given as names and values.
func (f *fixture) with(pairs ...string) *fixture {
	other := *f
	other.header = f.header.Clone()
	for i := 0; i < len(pairs); i += 2 {
		other.header.Set(pairs[i], pairs[i+1])
	}
	return &other
}

// open sends "METHOD /path". A body that is no string goes as JSON.
func (f *fixture) open(call string, body any) (*http.Response, error) {
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	method, path, _ := strings.Cut(call, " ")
	r, err := http.NewRequest(method, f.URL+path, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	r.Header = f.header
	return f.client.Do(r)
}

type answer struct {
	status int
	header http.Header
	text   string
}

func (f *fixture) send(call string, body any) answer {
	f.t.Helper()
	r, err := f.open(call, body)
	if err != nil {
		f.t.Errorf("%s: %v", call, err)
		return answer{}
	}
	defer r.Body.Close()
	text, err := io.ReadAll(r.Body)
	if err != nil {
		f.t.Errorf("%s: %v", call, err)
	}
	return answer{r.StatusCode, r.Header, string(text)}
}

// want sends a request, and checks the status and that the reply holds each text.
func (f *fixture) want(status int, call string, body any, texts ...string) answer {
	f.t.Helper()
	a := f.send(call, body)
	if a.status != status {
		f.t.Errorf("%s: status %d, want %d: %.300s", call, a.status, status, a.text)
	}
	for _, text := range texts {
		if !strings.Contains(a.text, text) {
			f.t.Errorf("%s: no %s in %.600s", call, text, a.text)
		}
	}
	return a
}

// get follows a dotted path into the data of the envelope.
func (a answer) get(path string) string {
	var at any
	decoder := json.NewDecoder(strings.NewReader(a.text))
	decoder.UseNumber()
	_ = decoder.Decode(&at)
	for key := range strings.SplitSeq("data."+path, ".") {
		switch node := at.(type) {
		case object:
			at = node[key]
		case []any:
			if i, _ := strconv.Atoi(key); i < len(node) {
				at = node[i]
			}
		}
	}
	return fmt.Sprint(at)
}

func (f *fixture) equal(got, want any) {
	f.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		f.t.Errorf("got %q, want %q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func createBody(fields object) object {
	body := object{"shape": "s-1vcpu-1gb"}
	for name, content := range fields {
		body[name] = content
	}
	return body
}

// create returns the path of a new sandbox.
func (f *fixture) create(fields object) string {
	f.t.Helper()
	return "/v1/sandboxes/" + f.want(200, createRoute, createBody(fields)).get("id")
}

func (f *fixture) status(box string) string { return f.send("GET "+box, nil).get("status") }

// move asks for a pause or a resume, and waits for it.
func (f *fixture) move(box, verb string) {
	f.t.Helper()
	f.want(202, "POST "+box+"/"+verb, nil)
	f.Settle()
}

func script(text string) object { return object{"cmd": "bash", "args": []string{"-c", text}} }

// sh runs a script, and returns its output without the last line break.
func (f *fixture) sh(box, text string) string {
	f.t.Helper()
	return strings.TrimSuffix(f.want(200, "POST "+box+"/exec", script(text)).get("result.stdout"), "\n")
}

func (f *fixture) until(what string, holds func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatal("never true: " + what)
		}
	}
}

// lines opens a stream, and returns the function that reads its next line, which is empty at the end.
func (f *fixture) lines(call string, body any) (next func() string, hangUp func() error) {
	f.t.Helper()
	r, err := f.open(call, body)
	if err != nil || r.StatusCode != 200 {
		f.t.Fatalf("%s: %v %v", call, r, err)
	}
	f.t.Cleanup(func() { r.Body.Close() })
	reader := bufio.NewReader(r.Body)
	return func() string {
		line, _ := reader.ReadBytes('\n')
		return string(bytes.TrimSpace(line))
	}, r.Body.Close
}
