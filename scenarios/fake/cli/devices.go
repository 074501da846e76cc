package cli

import (
	"cmp"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

type device struct {
	ID, Name, OS string
	ClientIP     string `json:"client_ip"`
}

// registration is what the machine keeps of its own device.
type registration struct {
	ID         string `json:"device_id"`
	Name       string `json:"name"`
	ClientIP   string `json:"client_ip"`
	PrivateKey []byte `json:"private_key"`
	Pubkey     []byte `json:"pubkey"`
}

func (r *run) registrationPath() string {
	if runtime.GOOS == "darwin" {
		return r.inHome("Library", "Application Support", Name, "device.json")
	}
	if dir := r.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, Name, "device.json")
	}
	return r.inHome(".config", Name, "device.json")
}

func (r *run) registration() (own registration, ok bool) {
	text, _ := os.ReadFile(r.registrationPath())
	ok = json.Unmarshal(text, &own) == nil
	return own, ok
}

// registerDevice makes its key pair itself, where the real CLI runs wg.
func (r *run) registerDevice() error {
	if own, ok := r.registration(); ok {
		r.warn(fmt.Sprintf("This machine is already registered as %q.", own.Name))
		return nil
	}
	key, err := ecdh.X25519().GenerateKey(rand.Reader)
	if err != nil {
		return err
	}
	hostname, _ := os.Hostname()
	added, err := client.Call[device](r.ctx, r.api, http.MethodPost, client.Devices, map[string]any{
		"name": cmp.Or(r.text("name"), r.arg(0), hostname), "pubkey": key.PublicKey().Bytes(), "hostname": hostname, "os": runtime.GOOS,
	})
	if err != nil {
		return err
	}
	text, _ := json.Marshal(registration{added.ID, added.Name, added.ClientIP, key.Bytes(), key.PublicKey().Bytes()})
	return r.succeed(writePrivate(r.registrationPath(), text), "Registered %q (%s)", added.Name, added.ClientIP)
}

func (r *run) unregisterDevice() error {
	own, ok := r.registration()
	if !ok {
		r.badge(r.Stdout, " INFO ", "46", "This machine is not registered.")
		return nil
	}
	if err := r.do(http.MethodDelete, client.Path(client.Devices, own.ID), nil); err != nil {
		r.warn("The server may still know this device: " + explain(err))
	}
	return r.succeed(os.Remove(r.registrationPath()), "Unregistered %q.", own.Name)
}

// listDevices prints a table even in JSON mode.
func (r *run) listDevices() error {
	devices, err := firstPage[device](r, client.Devices)
	if err != nil {
		return err
	}
	if len(devices) == 0 {
		return r.table("No devices registered.")
	}
	rows := []string{cells("NAME", "IP", "OS", "ID")}
	for _, d := range devices {
		rows = append(rows, cells(d.Name, d.ClientIP, d.OS, d.ID))
	}
	return r.table(rows...)
}

func (r *run) removeDevice() error {
	devices, err := firstPage[device](r, client.Devices)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(devices, func(d device) bool { return d.ID == r.arg(0) || d.Name == r.arg(0) })
	if i < 0 {
		return fmt.Errorf("no device matching %q", r.arg(0))
	}
	if !r.on("yes") {
		return errors.New("there is no terminal to confirm on: pass --yes")
	}
	return r.succeed(r.do(http.MethodDelete, client.Path(client.Devices, devices[i].ID), nil), "Removed %q.", devices[i].Name)
}
