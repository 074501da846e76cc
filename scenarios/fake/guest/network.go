package guest

import (
	"io"
	"net"
	"net/netip"
	"syscall"
)

// Dial connects to a port on the guest's loopback, as a tunnel does. The result is a [*net.TCPConn].
func (g *Guest) Dial(port int) (net.Conn, error) { return g.dial(request{Op: opDial, Port: port}) }

// DialAsPeer connects to a port at the guest's own address, so a server bound to loopback alone refuses.
func (g *Guest) DialAsPeer(port int) (net.Conn, error) {
	return g.dial(request{Op: opDialAsPeer, Port: port})
}

func (g *Guest) dial(r request) (net.Conn, error) {
	socket, err := g.callForFile(r)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileConn(socket)
}

// Listen listens on 127.0.0.1 inside the guest, for the owner to serve. Destroy closes the listener.
func (g *Guest) Listen(port int) (net.Listener, error) {
	socket, err := g.callForFile(request{Op: opListen, Port: port})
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
	return g.do(request{Op: opSetAddress, Address: address})
}

// answerConnect is asked by the agent whether a program may connect. After a yes it is sent the program's peer socket.
func (g *Guest) answerConnect(r request, line *wire) {
	defer line.close()
	if g.config.Connect == nil {
		line.answer(reply{}, syscall.ECONNREFUSED)
		return
	}
	far, err := g.config.Connect(netip.AddrPortFrom(r.Address, uint16(r.Port)))
	line.answer(reply{}, err)
	if err != nil {
		return
	}
	defer far.Close()
	accepted, err := line.await()
	if err != nil {
		return
	}
	near, err := net.FileConn(accepted.files[0])
	closeAll(accepted.files)
	if err != nil {
		return
	}
	defer near.Close()
	line.close()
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
