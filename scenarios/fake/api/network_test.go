package api

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os/exec"
	"path"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

func TestEgressRules(t *testing.T) {
	for rule, want := range map[string]bool{
		"* 5432": true, "x.a.test 443": true, "X.A.test 80": true, "x.a.test 5432": false, "x.a.test:5432 5432": false, "x.a.test:443 80": false, "x.a.test:0 80": true,
		"*.a.test 80": true, "*.test 80": false, "*.x.a.test 80": false, "a.test 80": false, "x.a.test:http 80": false,
		"198.51.100.7 22": true, "198.51.100.7:22 22": true, "198.51.100.7:22 23": false, "198.51.100.0/29 22": true, "198.51.100.0/30:22 22": false,
	} {
		var written string
		var port int
		_, _ = fmt.Sscan(rule, &written, &port)
		if allows([]string{"other.test", written}, "x.a.test", netip.MustParseAddr("198.51.100.7"), port) != want {
			t.Errorf("rule and port %s: want %v", rule, want)
		}
	}
}

// fetch gives the last line of an HTTP reply as a sandbox gets it, or why there is none.
func (f *fixture) fetch(box, host string, port int) string {
	f.t.Helper()
	out := f.sh(box, fmt.Sprintf(`{ exec 3<>/dev/tcp/%s/%d && printf 'GET / HTTP/1.0\r\n\r\n' >&3 && tail -n1 <&3; } 2>&1`, host, port))
	if strings.Contains(out, "refused") {
		return "refused"
	} else if strings.Contains(out, "/dev/tcp") {
		return "unknown"
	}
	return out
}

func TestEgress(t *testing.T) {
	f := withGuests(t)
	f.want(200, "POST /_fake/hosts", object{"name": "a.test"})
	f.want(200, "POST /_fake/hosts", object{"name": "b.test", "address": "203.0.113.9", "body": "bee"})
	f.want(400, "POST /_fake/hosts", object{"name": "a.test"}, "already")
	box := f.create(object{"egress": []string{"a.test"}})
	reach := func() []string {
		return []string{f.fetch(box, "a.test", 80), f.fetch(box, "b.test", 80), f.fetch(box, "203.0.113.9", 8080)}
	}
	f.equal(reach(), "[a.test refused refused]")
	f.want(200, "PUT "+box+"/egress", object{"egress": []string{"203.0.113.0/24"}})
	f.equal(reach(), "[unknown unknown bee]")
	f.want(400, "PUT "+box+"/egress", object{"egress": []string{"@none"}})
	f.want(500, "PUT "+box+"/egress", object{"egress": []string{"a.test:x"}})
	f.want(200, "PUT "+box+"/egress", object{"egress": nil}, `"egress":[]`)
	f.equal(reach(), "[a.test bee bee]")
	f.equal(f.fetch(box, "c.test", 80), "unknown")
	if _, err := exec.LookPath("/usr/bin/curl"); err == nil {
		f.equal(f.sh(box, "curl -sk https://b.test"), "bee")
	}
}

// serve starts a server in a sandbox, which answers with the request that it got.
func (f *fixture) serve(box, address string) {
	f.t.Helper()
	const program = `$|=1; $s = IO::Socket::INET->new(LocalAddr => shift, Listen => 9) or die; print "up";
		while ($c = $s->accept) { $r = ""; while (<$c>) { last if /^\r?$/; s/\r\n/;/; $r .= $_ } print $c "HTTP/1.0 200 OK\r\n\r\n$r"; close $c }`
	next, _ := f.lines("GET "+f.process(box, object{"cmd": "perl", "args": []string{"-MIO::Socket::INET", "-e", program, address}})+"/connect", nil)
	f.readUntil(next, "up")
}

func TestNetworks(t *testing.T) {
	f := withGuests(t)
	f.want(400, "POST /v1/networks", object{"name": "a.b"})
	id := f.want(200, "POST /v1/networks", object{"name": "lan"}, `"id":"net-`).get("id")
	f.want(409, "POST /v1/networks", object{"name": "lan"})
	server, client := f.create(object{"name": "db", "networks": []object{{"id": "lan"}}}), f.create(object{"egress": []string{"a.test"}})
	address := f.send("GET "+server, nil).get("ip")
	f.serve(server, "0.0.0.0:80")
	f.equal(f.fetch(client, "db.lan.fc.local", 80)+" "+f.fetch(client, address, 80), "unknown refused")
	f.want(404, "POST "+client+"/networks", object{"id": "none"})
	f.want(200, "POST "+client+"/networks", object{"id": id})
	for _, name := range []string{"db.lan.fc.local", "db.fc.local", path.Base(server) + ".fc.local", address} {
		f.equal(f.fetch(client, name, 80), "GET / HTTP/1.0;")
	}
	f.equal(f.fetch(client, "db", 80), "unknown")
	f.want(200, "GET /v1/networks/lan", nil, `"member_count":2`, `"name":"db"`)
	f.equal(f.send("GET /v1/networks", nil).get("data.0.members"), nil)
	f.want(200, "DELETE "+client+"/networks/lan", nil)
	f.equal(f.fetch(client, address, 80), "refused")
	f.want(409, "DELETE /v1/networks/lan", nil)
	f.want(200, "DELETE "+server, nil)
	f.want(200, "DELETE /v1/networks/lan", nil)
	f.want(404, "GET /v1/networks/"+id, nil)
}

func TestIngress(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	f.serve(box, "0.0.0.0:3000")
	f.serve(box, "127.0.0.1:3001")
	template := f.want(200, "PATCH "+box, object{"ingress_enabled": true}).get("ingress_url_template")
	at := func(port string) string {
		return "GET " + strings.Replace(strings.TrimPrefix(template, f.URL), "<port>", port, 1)
	}
	public := f.with("X-Api-Key", "")
	public.want(200, at("3000")+"/a%2Fb?c=d", nil, "GET /a%2Fb?c=d HTTP/1.1;Host: localhost:3000;")
	public.want(200, at("3000"), nil, "GET / ")
	public.want(502, at("3001"), nil)
	f.move(box, "pause")
	public.want(503, at("3000"), nil, "resuming")
	f.until("the request has resumed it", func() bool { return public.send(at("3000"), nil).status == 200 })
	f.want(200, "PATCH "+box, object{"ingress_enabled": false})
	public.want(404, at("3000"), nil)
}

// upgraded sends early right behind the request, as a client that does not wait for the 101 would.
func (f *fixture) upgraded(path, early string) (*net.TCPConn, *bufio.Reader) {
	f.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(f.URL, "http://"))
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: x\r\nX-Api-Key: %s\r\nConnection: Upgrade\r\nUpgrade: tcp-tunnel\r\n\r\n%s", path, f.Key, early)
	reader := bufio.NewReader(conn)
	if r, err := http.ReadResponse(reader, nil); err != nil || r.StatusCode != 101 || r.Header.Get("Upgrade") != "tcp-tunnel" { //nolint:bodyclose // it has none
		f.t.Fatal(r, err)
	}
	return conn.(*net.TCPConn), reader
}

func readAll(r io.Reader) string {
	text, _ := io.ReadAll(r)
	return string(text)
}

func TestTunnel(t *testing.T) {
	f := withGuests(t)
	box := f.create(nil)
	f.serve(box, "127.0.0.1:3000")
	conn, reader := f.upgraded(box+"/tunnel/3000", "early\r\n")
	fmt.Fprint(conn, "late")
	_ = conn.CloseWrite()
	f.equal(readAll(reader), "HTTP/1.0 200 OK\r\n\r\nearly;late")
	_, reader = f.upgraded(box+"/tunnel/3001", "")
	f.equal(readAll(reader), "")
	f.want(400, "POST "+box+"/tunnel/65536", nil)
	f.want(502, "POST "+box+"/tunnel/1029", nil)
	f.upgraded(box+"/tunnel/3000", "") // Close must not wait for it
}

func TestShell(t *testing.T) {
	f := withGuests(t)
	box := f.create(object{"auto_pause_after_seconds": 60})
	const size, keys = "\x01\x00\x00\x00\x04\x00\x1e\x00\x64", "\x00\x00\x00\x00\x0fstty size;exit\n"
	conn, reader := f.upgraded(box+"/shell", size)
	_, _ = reader.ReadByte()
	f.Advance(time.Hour)
	f.equal(f.status(box), "running")
	fmt.Fprint(conn, keys)
	f.equal(strings.Contains(readAll(reader), "30 100"), true)

	socket, err := websocket.Dial("ws"+strings.TrimPrefix(f.URL, "http")+box+"/shell-ws?token="+f.Key, "", f.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	_ = websocket.Message.Send(socket, []byte(keys))
	f.equal(strings.Contains(readAll(socket), "24 80"), true)
	f.upgraded(box+"/shell", "") // Close must not wait for it
}
