package api

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// Network is a private network on the wire.
type Network = client.Network

// Member is a sandbox in a network.
type Member = client.Member

type networkEntry struct {
	ID string `json:"id"` // or the name
}

func (s *Server) network(ref string) *Network {
	return find(s.networks, func(n *Network) bool { return n.ID == ref || n.Name == ref })
}

func (s *Server) withMembers(network *Network) Network {
	view := *network
	for _, box := range slices.Backward(s.sandboxes) {
		if slices.Contains(box.networks, network) {
			view.Members = append(view.Members, Member{SandboxID: box.ID, Status: box.Status, IP: box.IP, Name: box.Name})
		}
	}
	view.MemberCount = len(view.Members)
	return view
}

func (s *Server) createNetwork(q *request) (any, error) {
	var in struct {
		Name string `json:"name"`
	}
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	if err := cmp.Or(
		required(in.Name),
		checkName("network", in.Name, maxName),
		s.checkQuota("network", len(s.networks), s.quotas.Networks),
		refuseDuplicate(s.network(in.Name) != nil, "network", in.Name),
	); err != nil {
		return nil, err
	}
	now := s.clock.stamp()
	network := &Network{ID: "net-" + strings.ToLower(ulid(now)), Name: in.Name, CreatedAt: now}
	s.networks = slices.Insert(s.networks, 0, network)
	return *network, nil
}

func required(text string) error { return refuseIf(text == "", errRequired.status, errRequired.data) }

func refuseDuplicate(exists bool, what, name string) error {
	if exists {
		return conflict("%s %q already exists", what, name)
	}
	return nil
}

func (s *Server) listNetworks(q *request) (any, error) { return page(q, s.networks, value), nil }

func (s *Server) getNetwork(q *request) (any, error) {
	network := s.network(q.parameters["id"])
	if network == nil {
		return nil, errNotFound
	}
	return s.withMembers(network), nil
}

func (s *Server) deleteNetwork(q *request) (any, error) {
	network := s.network(q.parameters["id"])
	if network == nil {
		return nil, errNotFound
	}
	if n := s.withMembers(network).MemberCount; n > 0 {
		return nil, conflict("the network has active members (%d); detach them first", n)
	}
	s.networks = without(s.networks, network)
	for _, d := range s.devices {
		d.leave(network)
	}
	return ok(), nil
}

func (s *Server) attachNetwork(q *request) (any, error) {
	var in networkEntry
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	network := s.network(in.ID)
	if err := cmp.Or(
		required(in.ID),
		refuseIf(network == nil, errNotFound.status, errNotFound.data),
		refuseIf(q.box.doomed(), http.StatusConflict, "sandbox is "+q.box.Status),
	); err != nil {
		return nil, err
	}
	q.box.networks = appendNew(q.box.networks, network)
	return ok(), nil
}

func (s *Server) detachNetwork(q *request) (any, error) {
	network := s.network(q.parameters["network"])
	if network == nil {
		return nil, errNotFound
	}
	q.box.networks = without(q.box.networks, network)
	return ok(), nil
}

// peer finds the sandbox that shares a network with box, and has this name or address there.
func (s *Server) peer(box *sandbox, host string) *sandbox {
	label, isLocal := strings.CutSuffix(host, ".fc.local")
	return find(s.sandboxes, func(other *sandbox) bool {
		return slices.ContainsFunc(other.networks, func(shared *Network) bool {
			named := isLocal && (label == other.Name || label == other.ID || label == other.Name+"."+shared.Name)
			return (named || host == other.IP) && slices.Contains(box.networks, shared)
		})
	})
}
