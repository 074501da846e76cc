package api

import (
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
)

// selfPort is where a sandbox's programs ask for its own pause or deletion.
const selfPort = 1029

// image is what a new sandbox's disk is copied from: a paused guest, or without guests a folder. The zero value is empty.
type image struct {
	machine *guest.Guest
	folder  string
}

func (s *Server) errNoGuest() error {
	return refuse(http.StatusNotImplemented, "this needs a guest: %v", s.NoGuests())
}

// folder holds the files of a disk, or of a sandbox that has no guest.
func (s *Server) folder(id string) string { return filepath.Join(s.dir, id) }

// startGuest returns nil where there can be no guests.
func (s *Server) startGuest(config guest.Config, from *guest.Guest) (machine *guest.Guest, err error) {
	if from != nil {
		return from.Fork(config)
	}
	if s.options.NoGuests == nil {
		machine, err = guest.Start(config)
	}
	if _, unavailable := errors.AsType[*isolate.UnavailableError](err); unavailable {
		return nil, nil
	}
	return machine, err
}

// boot, freeze, thaw and dismantle are the work of a sandbox's transitions, so they never overlap.
func (s *Server) boot(box *sandbox, from image) error {
	config := s.networkOf(box)
	s.locked(func() {
		config.Hostname, config.DiskMiB, config.Address, config.Programs = box.Name, box.DiskMiB, s.readdress(box), s.programs
	})
	machine, err := s.startGuest(config, from.machine)
	if err != nil {
		return err
	}
	if machine == nil {
		err = copyFolder(s.folder(box.ID), from.folder)
	} else if err = s.serveSelf(box, machine); err != nil {
		machine.Destroy()
	}
	if err != nil {
		return err
	}
	var mounts []*Mount
	s.locked(func() { box.machine, mounts = machine, box.mounts })
	for _, m := range mounts {
		s.mount(machine, m)
	}
	return nil
}

func copyFolder(to, from string) error {
	if from == "" {
		return os.Mkdir(to, 0o700)
	}
	return os.CopyFS(to, os.DirFS(from))
}

func (s *Server) readdress(box *sandbox) netip.Addr {
	address := s.newAddress()
	box.IP = address.String()
	return address
}

func (s *Server) freeze(box *sandbox) error {
	if box.machine == nil {
		return nil
	}
	return box.machine.Pause()
}

func (s *Server) thaw(box *sandbox) error {
	var address netip.Addr
	s.locked(func() { address = s.readdress(box) })
	if box.machine == nil {
		return nil
	}
	return errors.Join(box.machine.SetAddress(address), box.machine.Resume())
}

func (s *Server) dismantle(box *sandbox) error {
	if box.machine == nil {
		return os.RemoveAll(s.folder(box.ID))
	}
	box.machine.Destroy()
	return nil
}

func (s *Server) serveSelf(box *sandbox, machine *guest.Guest) error {
	listener, err := machine.Listen(selfPort)
	if err != nil {
		return err
	}
	s.listen(listener, func(w http.ResponseWriter, r *http.Request) {
		var err error = errNotFound
		s.locked(func() {
			switch r.Method + " " + r.URL.Path {
			case "POST /self/pause":
				err = s.pause(box)
			case "POST /self/delete":
				err = nil
				s.destroy(box)
			}
		})
		if err != nil {
			writeError(w, err)
			return
		}
		writeJSON(w, http.StatusAccepted, object{"status": "success", "data": ok()})
	})
	return nil
}

// networkOf gives a guest the peers and stand-in hosts that its sandbox may reach at the time. There is nothing else.
func (s *Server) networkOf(box *sandbox) guest.Config {
	return guest.Config{
		Resolve: func(name string) (netip.Addr, bool) {
			s.mu.Lock()
			defer s.mu.Unlock()
			var address netip.Addr
			if peer := s.peer(box, name); peer != nil {
				address, _ = netip.ParseAddr(peer.IP)
			} else if host := find(s.hosts, func(h *standIn) bool { return h.Name == name }); host != nil {
				address = host.Address
			}
			return address, address.IsValid() && allowsDNS(box.Egress)
		},
		Connect: func(to netip.AddrPort) (net.Conn, error) {
			var peer *guest.Guest
			var host *standIn
			port := int(to.Port())
			s.locked(func() {
				if other := s.peer(box, to.Addr().String()); other != nil && other.Status == "running" {
					peer = other.machine
				}
				host = find(s.hosts, func(h *standIn) bool { return h.Address == to.Addr() && allows(box.Egress, h.Name, h.Address, port) })
			})
			switch {
			case peer != nil:
				return peer.DialAsPeer(port)
			case host != nil:
				return host.dial(port)
			}
			return nil, errors.New("refused")
		},
	}
}

// RemoveAll is os.RemoveAll, also for folders that a program has left without write permission.
func RemoveAll(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal reports what this cannot mend
		}
		return nil
	})
	return os.RemoveAll(folder)
}
