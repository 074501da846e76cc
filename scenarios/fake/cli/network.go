package cli

import (
	"errors"
	"net/http"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

func (r *run) renderNetwork(network client.Network, err error) error {
	if err != nil {
		return err
	}
	rows := []string{target{network.Name, network.ID}.String()}
	for _, member := range network.Members {
		rows = append(rows, cells(member.SandboxID, member.Name, member.Status, member.IP))
	}
	return r.render(network, rows...)
}

func (r *run) createNetwork() error {
	if r.arg(0) == "" {
		return r.misused("<name>")
	}
	return r.renderNetwork(client.Call[client.Network](r.ctx, r.api, http.MethodPost, client.Networks, map[string]string{"name": r.arg(0)}))
}

func (r *run) listNetworks() error {
	networks, err := firstPage[client.Network](r, client.Networks)
	if err != nil {
		return err
	}
	return renderList(r, networks, cells("Name", "ID"), func(n client.Network) string { return cells(n.Name, n.ID) })
}

func (r *run) showNetwork() error {
	path, err := r.named(client.Networks, "network")
	if err != nil {
		return err
	}
	return r.renderNetwork(client.Get[client.Network](r.ctx, r.api, path))
}

func (r *run) removeNetwork(ref string) error {
	network, err := client.Get[client.Network](r.ctx, r.api, client.Path(client.Networks, ref))
	if err != nil {
		return err
	}
	for _, member := range network.Members {
		if err := r.do(http.MethodDelete, client.SandboxPath(member.SandboxID, "networks", network.ID), nil); err != nil {
			return err
		}
	}
	return r.do(http.MethodDelete, client.Path(client.Networks, ref), nil)
}

// looksLike reports whether a reference starts as the ids of a kind do.
func looksLike(ref, kind string) bool {
	return strings.HasPrefix(ref, kind+"-") || strings.HasPrefix(ref, kind+"_")
}

// membership returns the two arguments of attach and detach, whose order has changed between releases.
func (r *run) membership() (network, member string, err error) {
	if r.arg(0) == "" || r.arg(1) == "" {
		return "", "", r.misused("<network> <sandbox|device>")
	}
	if args := r.command.Args; len(args) > 0 && strings.HasPrefix(args[0].Name, "sandbox") {
		return r.arg(1), r.arg(0), nil
	}
	return r.arg(0), r.arg(1), nil
}

func (r *run) attachNetwork() error {
	network, member, err := r.membership()
	switch {
	case err != nil:
		return err
	case looksLike(member, "dev"):
		return r.succeed(r.do(http.MethodPost, client.Path(client.Devices, member, "networks"), map[string]string{"network_id": network}), "Attached %s to %s", member, network)
	case looksLike(network, "sb") && !looksLike(member, "sb"):
		return errors.New("network attach expects <network> <sandbox|device>")
	}
	t, err := r.resolve(member)
	if err != nil {
		return err
	}
	return r.succeed(r.do(http.MethodPost, t.path("networks"), map[string]string{"id": network}), "Attached %s to %s", t, network)
}

func (r *run) detachNetwork() error {
	network, member, err := r.membership()
	if err != nil {
		return err
	}
	if !r.on("yes") {
		return errUnconfirmedDetach
	}
	path := client.Path(client.Devices, member, "networks", network)
	if !looksLike(member, "dev") {
		t, err := r.resolve(member)
		if err != nil {
			return err
		}
		path = t.path("networks", network)
	}
	return r.succeed(r.do(http.MethodDelete, path, nil), "Detached %s from %s", member, network)
}
