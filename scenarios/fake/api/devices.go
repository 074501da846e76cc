package api

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Device is a machine that may join networks over a VPN.
type Device struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	ClientIP  string    `json:"client_ip"`
	Pubkey    string    `json:"pubkey"`
	Hostname  string    `json:"hostname,omitempty"`
	OS        string    `json:"os,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}

type device struct {
	Device
	networks []deviceNetwork
}

type deviceNetwork struct {
	ID         string    `json:"network_id"`
	Name       string    `json:"network_name"`
	AttachedAt time.Time `json:"attached_at"`
}

func (d *device) view() Device { return d.Device }

func (d *device) leave(network *Network) {
	d.networks = slices.DeleteFunc(d.networks, func(joined deviceNetwork) bool { return joined.ID == network.ID })
}

func (s *Server) createDevice(q *request) (any, error) {
	var in Device
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	key, err := base64.StdEncoding.DecodeString(in.Pubkey)
	if err := cmp.Or(
		required(in.Name),
		refuseIf(err != nil || len(key) != 32, http.StatusBadRequest, "pubkey must be 32 bytes in base64"),
		refuseDuplicate(slices.ContainsFunc(s.devices, func(d *device) bool { return d.Name == in.Name || d.Pubkey == in.Pubkey }), "a device with the name or key of", in.Name),
	); err != nil {
		return nil, err
	}
	in.CreatedAt, in.ClientIP = s.clock.stamp(), s.newAddress().String()
	in.ID = "dev-" + strings.ToLower(ulid(in.CreatedAt))
	s.devices = slices.Insert(s.devices, 0, &device{Device: in})
	return in, nil
}

func (s *Server) listDevices(q *request) (any, error) { return page(q, s.devices, (*device).view), nil }

func (s *Server) deviceRoute(handle func(*request, *device) (any, error)) handler {
	return func(q *request) (any, error) {
		d := find(s.devices, func(d *device) bool { return d.ID == q.parameters["id"] })
		if d == nil {
			return nil, errNotFound
		}
		return handle(q, d)
	}
}

func getDevice(_ *request, d *device) (any, error) { return d.Device, nil }

func (s *Server) deleteDevice(_ *request, d *device) (any, error) {
	s.devices = without(s.devices, d)
	return ok(), nil
}

func (s *Server) attachDevice(q *request, d *device) (any, error) {
	var in deviceNetwork
	if err := q.decode(&in); err != nil {
		return nil, err
	}
	network := s.network(in.ID)
	if network == nil {
		return nil, cmp.Or(required(in.ID), error(errNotFound))
	}
	d.leave(network)
	d.networks = append(d.networks, deviceNetwork{network.ID, network.Name, s.clock.stamp()})
	return ok(), nil
}

func listDeviceNetworks(_ *request, d *device) (any, error) {
	return append([]deviceNetwork{}, d.networks...), nil
}

func (s *Server) detachDevice(q *request, d *device) (any, error) {
	network := s.network(q.parameters["network"])
	if network == nil {
		return nil, errNotFound
	}
	d.leave(network)
	return ok(), nil
}
