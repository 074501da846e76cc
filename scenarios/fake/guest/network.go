package guest

import (
	"io"
	"net"
	"net/netip"
	"syscall"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest/wire"
)

// Dial connects to a port on the guest's loopback, as a tunnel does. The result is a [*net.TCPConn].
func (g *Guest) Dial(port int) (net.Conn, error) {
	return g.dial(wire.Request{Op: wire.OpDial, Port: port})
}

// DialAsPeer connects to a port at the guest's own address, so a server bound to loopback alone refuses.
func (g *Guest) DialAsPeer(port int) (net.Conn, error) {
	return g.dial(wire.Request{Op: wire.OpDialAsPeer, Port: port})
}

func (g *Guest) dial(r wire.Request) (net.Conn, error) {
	socket, err := g.callForFile(r)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileConn(socket)
}

// Listen listens on 127.0.0.1 inside the guest, for the owner to serve. Destroy closes the listener.
func (g *Guest) Listen(port int) (net.Listener, error) {
	socket, err := g.callForFile(wire.Request{Op: wire.OpListen, Port: port})
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	listener, err := net.FileListener(socket)
	if err == nil {
		g.hold(listener)
	}
	return listener, err
}

// SetAddress replaces the guest's own address.
func (g *Guest) SetAddress(address netip.Addr) error {
	return g.do(wire.Request{Op: wire.OpSetAddress, Address: ipv4(address)})
}

// ipv4 is zero for any other kind of address.
func ipv4(address netip.Addr) wire.IPv4 {
	if !address.Is4() {
		return wire.IPv4{}
	}
	return address.As4()
}

// answerConnect is asked by the agent whether a program may connect. After a yes it is sent the program's peer socket.
func (g *Guest) answerConnect(r wire.Request, line *wire.Line) {
	defer line.Close()
	if g.config.Connect == nil {
		line.Answer(wire.Reply{}, syscall.ECONNREFUSED)
		return
	}
	far, err := g.config.Connect(netip.AddrPortFrom(netip.AddrFrom4(r.Address), uint16(r.Port)))
	line.Answer(wire.Reply{}, err)
	if err != nil {
		return
	}
	defer far.Close()
	accepted, err := line.Await()
	if err != nil {
		return
	}
	near, err := net.FileConn(accepted.Files[0])
	wire.CloseAll(accepted.Files)
	if err != nil {
		return
	}
	defer near.Close()
	line.Close()
	done := make(chan struct{}, 2)
	go forward(near, far, done)
	go forward(far, near, done)
	for range 2 {
		select {
		case <-done:
		case <-g.gone:
		}
	}
}

func forward(to, from net.Conn, done chan<- struct{}) {
	_, err := io.Copy(to, from)
	if half, can := to.(interface{ CloseWrite() error }); can && err == nil {
		_ = half.CloseWrite()
	} else {
		_ = to.Close()
	}
	done <- struct{}{}
}
