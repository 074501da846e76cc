package api

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"
)

// Host stands in for a server on the internet. It answers every HTTP request on every port
// with its body; on port 443 over TLS, with a certificate that nothing trusts.
type Host struct {
	Name string `json:"name"`
	// Address is what the name resolves to. The default is the next one of 198.51.100.0/24.
	Address netip.Addr `json:"address,omitzero"`
	// Body is the name by default.
	Body string `json:"body,omitempty"`
}

type standIn struct {
	Host
	plain, secure net.Listener
}

// AddHost adds a host that sandboxes can reach if their egress rules allow it.
func (s *Server) AddHost(host Host) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	host.Name = strings.TrimSuffix(strings.ToLower(host.Name), ".")
	host.Body = cmp.Or(host.Body, host.Name+"\n")
	taken := func(address netip.Addr) bool {
		return slices.ContainsFunc(s.hosts, func(h *standIn) bool { return h.Address == address })
	}
	if !host.Address.IsValid() {
		for host.Address = netip.AddrFrom4([4]byte{198, 51, 100, 1}); taken(host.Address); {
			host.Address = host.Address.Next()
		}
	}
	switch {
	case !madeOf(host.Name, nameChars+"."):
		return fmt.Errorf("%q is no host name; write one such as api.example.test", host.Name)
	case !host.Address.Is4() || !host.Address.IsGlobalUnicast() || host.Address.As4()[0] == 10:
		return fmt.Errorf("a host cannot have the address %s; use one such as 198.51.100.7", host.Address)
	case taken(host.Address) || slices.ContainsFunc(s.hosts, func(h *standIn) bool { return h.Name == host.Name }):
		return fmt.Errorf("there is already a host named %s or at %s", host.Name, host.Address)
	case s.ctx.Err() != nil:
		return net.ErrClosed
	}
	certificate, err := selfSigned(host.Name)
	if err != nil {
		return err
	}
	h := &standIn{Host: host}
	if h.plain, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return err
	}
	if h.secure, err = tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{certificate}}); err != nil {
		h.plain.Close()
		return err
	}
	answer := func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, host.Body) }
	s.listen(h.plain, answer)
	s.listen(h.secure, answer)
	s.hosts = append(s.hosts, h)
	return nil
}

func (h *standIn) dial(port int) (net.Conn, error) {
	if port == 443 {
		return net.Dial("tcp", h.secure.Addr().String())
	}
	return net.Dial("tcp", h.plain.Addr().String())
}

func selfSigned(name string) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{DNSNames: []string{name}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(1, 0, 0)}
	template.Subject.CommonName = "stand-in host"
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}, err
}
