package scenarios

import (
	"errors"
	"net"
	"os"
	"syscall"
)

// A worker has no route to the proxy. So it listens on its own loopback, and hands the listener to the runner.

func socketPair() (own, other *os.File, err error) {
	syscall.ForkLock.RLock() // no other worker may inherit them
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	return os.NewFile(uintptr(fds[0]), "runner"), os.NewFile(uintptr(fds[1]), "worker"), nil
}

// offerListener returns the URL at which the runner will answer.
func offerListener(socket *os.File) (string, error) {
	defer socket.Close()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	defer listener.Close()
	raw, err := listener.SyscallConn()
	if err != nil {
		return "", err
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) {
		sendErr = syscall.Sendmsg(int(socket.Fd()), []byte{0}, syscall.UnixRights(int(fd)), nil, 0)
	})
	return "http://" + listener.Addr().String(), errors.Join(err, sendErr)
}

func takeListener(socket *os.File) (net.Listener, error) {
	conn, err := net.FileConn(socket)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	control := make([]byte, syscall.CmsgSpace(4))
	_, size, _, _, err := conn.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	var fds []int
	if messages, _ := syscall.ParseSocketControlMessage(control[:size]); len(messages) == 1 {
		fds, _ = syscall.ParseUnixRights(&messages[0])
	}
	if len(fds) == 0 {
		return nil, errors.New("the worker sent no listener")
	}
	file := os.NewFile(uintptr(fds[0]), "listener")
	defer file.Close()
	return net.FileListener(file)
}
