package live

import (
	"encoding/json"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// Kind is a kind of resource.
type Kind string

// The kinds.
const (
	Sandbox  Kind = "sandbox"
	Device   Kind = "device"
	Network  Kind = "network"
	Disk     Kind = "disk"
	Template Kind = "template"
)

// kinds is in the order of removal: each may hold on to the later ones.
var kinds = []Kind{Sandbox, Device, Network, Disk, Template}

var collections = map[Kind]string{
	Sandbox: client.Sandboxes, Device: client.Devices, Network: client.Networks, Disk: client.Disks, Template: client.Templates,
}

// Resource is something that a run has created.
type Resource struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

func (r Resource) String() string { return string(r.Kind) + " " + r.Name + " (" + r.ID + ")" }

func (r Resource) path() string { return client.Path(collections[r.Kind], r.ID) }

// markLabel is put on each sandbox, and hidden from the code under test.
const markLabel = "meshcheck-run"

// record is a create that was sent, or is about to be. It has no ID until the reply has come.
type record struct {
	Seq int `json:"seq"`
	Resource
	// Field and Value find the resource if the reply is lost. The field is one of its own, or markLabel.
	Field string    `json:"field"`
	Value string    `json:"value"`
	At    time.Time `json:"at"`
	Gone  bool      `json:"gone,omitempty"` // removed, or never created

	session  *Session
	refused  bool       // the control plane answered with a fault, and shows nothing so far
	ingress  string     // the sandbox's real URL template
	suspects []Resource // what the create may have made, if its reply was lost; never removed
}

// row is an object of the API, with the members that the proxy does not know left as they are.
type row map[string]json.RawMessage

func (r row) text(name string) string { return member[string](r, name) }

func (r row) set(name string, value any) { r[name], _ = json.Marshal(value) }

// member is the zero value if the row has none of that type.
func member[T any](r row, name string) (value T) {
	_ = json.Unmarshal(r[name], &value)
	return value
}

func (r row) isGone() bool { return client.Sandbox{Status: r.text("status")}.Gone() }
