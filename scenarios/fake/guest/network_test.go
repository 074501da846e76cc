package guest_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

// From a block that is reserved for documentation. The test's own server stands behind it.
var standIn = netip.MustParseAddr("198.51.100.7")

func resolveStandIn(name string) (netip.Addr, bool) { return standIn, name == "stand-in.test" }

func greeter(greeting string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, greeting, " ", r.Host) })
}

// echoServer answers each connection, at its end, with the name and all that it was sent.
func echoServer(t *testing.T, g *guest.Guest, name, address string, port int) {
	script := `use IO::Socket::INET; $| = 1; undef $/;
		$s = IO::Socket::INET->new(LocalAddr => $ARGV[1], Listen => 9) or die; print "ready\n";
		while ($c = $s->accept) { $text = <$c>; print $c "$ARGV[0] $text"; close $c }`
	spawn(t, g, guest.Command{Path: "perl", Args: []string{"-e", script, name, fmt.Sprint(address, ":", port)}}).hear("ready")
}

func perlClient(address string) string {
	return `perl -MIO::Socket::INET -e '$c = IO::Socket::INET->new("` + address + `") or die $@; print $c "ping"; $c->shutdown(1); print <$c>'`
}

func TestEgressFollowsTheCallback(t *testing.T) {
	server := httptest.NewServer(greeter("hello"))
	defer server.Close()
	var allowed atomic.Bool
	g := start(t, guest.Config{Resolve: resolveStandIn, Connect: func(to netip.AddrPort) (net.Conn, error) {
		if !allowed.Load() || to != netip.AddrPortFrom(standIn, 80) {
			return nil, errors.New("denied")
		}
		return net.Dial("tcp", server.Listener.Addr().String())
	}})
	expect(t, g, "curl -s stand-in.test", "exit 7")
	allowed.Store(true)
	expect(t, g, "curl -sS Stand-In.test", "hello Stand-In.test")
	expect(t, g, "curl -sS 198.51.100.7", "hello 198.51.100.7")
	expect(t, g, "curl -sSg 'http://[::ffff:198.51.100.7]/'", "hello")
	expect(t, g, `exec 3<>/dev/tcp/stand-in.test/80; printf 'GET / HTTP/1.0\r\n\r\n' >&3; cat <&3`, "hello")
	expect(t, g, "curl -sZ 'stand-in.test/[1-40]' 2>/dev/null | grep -o hello | wc -l", "40")
	expect(t, g, "echo >/dev/tcp/stand-in.test/81", "Connection refused")
	expect(t, g, "curl -s unknown.test", "exit 6")
	allowed.Store(false)
	expect(t, g, "echo >/dev/tcp/198.51.100.7/80", "Connection refused")
}

func TestNothingElseIsReachable(t *testing.T) {
	server := httptest.NewServer(greeter("host"))
	defer server.Close()
	g := start(t, guest.Config{Address: netip.MustParseAddr("10.0.0.2")})
	expect(t, g, "curl -s "+server.URL, "exit 7")
	expect(t, g, "tail -n +2 /proc/net/route", "")
}

func TestDialReachesGuestPorts(t *testing.T) {
	g := start(t, guest.Config{Address: netip.MustParseAddr("10.0.0.2")})
	echoServer(t, g, "local", "127.0.0.1", 8000)
	conn := must(g.Dial(8000)).(*net.TCPConn)
	defer conn.Close()
	must(conn.Write([]byte("ping")))
	check(t, conn.CloseWrite())
	if answer := must(io.ReadAll(conn)); string(answer) != "local ping" {
		t.Errorf("%q", answer)
	}
	if _, err := g.Dial(8001); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Error(err)
	}
	if _, err := g.DialAsPeer(8000); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Error(err)
	}
}

func TestPeersUseOnePortWithoutClashing(t *testing.T) {
	peer := start(t, guest.Config{Address: standIn})
	g := start(t, guest.Config{
		Address: netip.MustParseAddr("10.0.0.2"), Resolve: resolveStandIn,
		Connect: func(to netip.AddrPort) (net.Conn, error) { return peer.DialAsPeer(int(to.Port())) },
	})
	echoServer(t, peer, "peer", "0.0.0.0", 8000)
	echoServer(t, g, "self", "0.0.0.0", 8000)
	expect(t, g, perlClient("stand-in.test:8000"), "peer ping")
	expect(t, g, perlClient("10.0.0.2:8000"), "self ping")
	check(t, g.SetAddress(netip.MustParseAddr("10.0.0.3")))
	expect(t, g, perlClient("10.0.0.3:8000"), "self ping")
	expect(t, g, perlClient("10.0.0.2:8000"), "peer ping")
}

func TestOwnerServesInsideTheGuest(t *testing.T) {
	g := start(t, guest.Config{})
	listener := must(g.Listen(1029))
	served := make(chan error)
	go func() { served <- http.Serve(listener, greeter("owner")) }()
	expect(t, g, "curl -sS localhost:1029", "owner localhost:1029")
	g.Destroy()
	if err := <-served; !strings.Contains(err.Error(), "closed") {
		t.Error(err)
	}
}
