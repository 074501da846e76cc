package client

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := New(server.URL+"/prefix/", "key")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestThereIsNoDefaultHost(t *testing.T) {
	for _, url := range []string{"", " ", "localhost:1", "/v1", "http://", "http://:1", "ftp://localhost", "http://user:secret@localhost", "http://localhost?key=secret"} {
		if _, err := New(url, "key"); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("New(%q): %v", url, err)
		}
	}
}

func TestListReadsEveryPage(t *testing.T) {
	all := make([]int, 2*MaxPage+1)
	for i := range all {
		all[i] = i
	}
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/prefix/v1/sandboxes" || r.FormValue("status") != "paused" || r.Header.Get(KeyHeader) != "key" {
			t.Errorf("asked for %s with %v", r.URL, r.Header)
		}
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		page := Page[int]{Data: all[offset:min(offset+MaxPage, len(all))]}
		page.Pagination.Total = len(all)
		_ = json.NewEncoder(w).Encode(map[string]any{"status": "success", "data": page})
	})
	if rows, err := List[int](t.Context(), c, Query(Sandboxes, "status", "paused", "labels", "")); err != nil || !slices.Equal(rows, all) {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		status     int
		body, want string
	}{
		{404, `{"status":"fail","data":"sandbox not found"}`, "404 sandbox not found"},
		{400, `{"status":"fail","data":{"b":"one","a":"two"}}`, "400 one; two"},
		{400, `{"status":"fail","data":{"shape":"unknown","choices":[]}}`, `400 {"shape":"unknown","choices":[]}`},
		{503, `{"status":"error","message":"no capacity","code":503}`, "503 no capacity"},
		{502, "plain\n", "502 plain"},
		{307, "", "307 Temporary Redirect"},
		{200, `{"id":1}`, "the reply is not a success envelope"},
	} {
		c := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/elsewhere" {
				t.Error("followed a redirect")
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(test.status)
			fmt.Fprint(w, test.body)
		})
		if err := c.Do(t.Context(), "GET", "/x", nil, nil); err == nil || err.Error() != "GET /x: "+test.want {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestFramesArriveOneByOneAndACutIsAnError(t *testing.T) {
	seen := make(chan bool)
	c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, `{"stdout":"a"}`)
		w.(http.Flusher).Flush()
		<-seen
		panic(http.ErrAbortHandler)
	})
	var got []string
	for frame, err := range Frames[ExecFrame](t.Context(), c, "POST", "/x", Command{Cmd: "x"}) {
		if got = append(got, fmt.Sprintf("%s %v", frame.Stdout, err)); err == nil {
			close(seen)
		}
	}
	if !slices.Equal(got, []string{"a <nil>", " unexpected EOF"}) {
		t.Errorf("got %q", got)
	}
}

func TestUpgradeClosesOneWay(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: tcp-tunnel\r\n\r\n")
		text, _ := io.ReadAll(buffered)
		fmt.Fprintf(conn, "got %s", text)
	})
	conn, err := c.Upgrade(t.Context(), "/x")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "ping")
	if err := conn.CloseWrite(); err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(conn); string(text) != "got ping" {
		t.Errorf("got %q, %v", text, err)
	}
}
