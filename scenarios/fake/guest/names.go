package guest

import (
	"net"
	"os"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// serveNames answers DNS on the socket that the guest's resolv.conf names.
func (g *Guest) serveNames(socket *os.File) error {
	defer socket.Close()
	resolver, err := net.FilePacketConn(socket)
	if err != nil {
		return err
	}
	g.hold(resolver)
	go func() {
		for {
			query := make([]byte, 512)
			size, asker, err := resolver.ReadFrom(query)
			if err != nil {
				return
			}
			go func() {
				if answer, err := g.lookUp(query[:size]); err == nil {
					_, _ = resolver.WriteTo(answer, asker)
				}
			}()
		}
	}()
	return nil
}

func (g *Guest) lookUp(query []byte) ([]byte, error) {
	var parser dnsmessage.Parser
	header, err := parser.Start(query)
	if err != nil {
		return nil, err
	}
	question, err := parser.Question()
	if err != nil {
		return nil, err
	}
	answer := dnsmessage.Message{
		Header: dnsmessage.Header{
			ID: header.ID, Response: true, Authoritative: true, RCode: dnsmessage.RCodeNameError,
			RecursionDesired: header.RecursionDesired, RecursionAvailable: true,
		},
		Questions: []dnsmessage.Question{question},
	}
	if g.config.Resolve == nil {
		return answer.Pack()
	}
	address, found := g.config.Resolve(strings.ToLower(strings.TrimSuffix(question.Name.String(), ".")))
	if found {
		answer.RCode = dnsmessage.RCodeSuccess
	}
	if found && address.Is4() && question.Type == dnsmessage.TypeA {
		answer.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET},
			Body:   &dnsmessage.AResource{A: address.As4()},
		}}
	}
	return answer.Pack()
}
