package live

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// createFields are those known to lead to nothing of anyone else's, or checked here.
var createFields = map[Kind]string{
	Sandbox:  "shape rootfs name labels networks disks disk_mib egress envs ssh_pubkeys ingress_enabled auto_pause_after_seconds bandwidth_quota_bytes",
	Network:  "name",
	Disk:     "name kind config credentials",
	Template: "name dockerfile base",
	Device:   "name pubkey hostname os",
}

const maxBody = 256 << 10

var errInvalidJSON = &refusal{http.StatusBadRequest, "invalid JSON"}

// readBody decodes the request's object. It is sent on as setBody encodes it again, so the server reads what was checked.
func (x *exchange) readBody(fields ...string) (row, error) {
	text, err := io.ReadAll(io.LimitReader(x.r.Body, maxBody+1))
	if len(text) > maxBody {
		return nil, &refusal{http.StatusRequestEntityTooLarge, map[string]string{"body": "request body too large"}}
	}
	if len(text) > 0 && !strings.Contains(x.r.Header.Get("Content-Type"), "json") {
		return nil, &refusal{http.StatusUnsupportedMediaType, map[string]string{"content_type": "expected application/json"}}
	}
	body := row{}
	if err != nil || (len(text) > 0 && json.Unmarshal(text, &body) != nil) || body == nil {
		return nil, errInvalidJSON
	}
	return body, onlyFields(body, fields...)
}

func onlyFields(object row, fields ...string) error {
	for name := range object {
		if !slices.Contains(fields, name) {
			return forbidden(fmt.Sprintf("the field %q is not among those that it lets through", name))
		}
	}
	return nil
}

func (x *exchange) setBody(body row) {
	text, _ := json.Marshal(body)
	x.r.Body, x.r.ContentLength, x.r.TransferEncoding, x.r.URL.RawQuery = io.NopCloser(bytes.NewReader(text)), int64(len(text)), nil, ""
	x.r.Header.Set("Content-Type", "application/json")
}

// pin replaces a reference by the id of the session's own resource, and reports whether there is one.
// An empty reference stays empty, for the server to refuse.
func (x *exchange) pin(object row, field string, kind Kind) bool {
	id := object.text(field)
	if id != "" {
		own := x.find(kind, id)
		if own == nil {
			return false
		}
		id = own.ID
	}
	object.set(field, id)
	return true
}

// attach makes the handler of a request whose first field refers to a resource.
func attach(kind Kind, fields ...string) handler {
	return func(x *exchange) error {
		body, err := x.readBody(fields...)
		if err != nil {
			return err
		}
		if !x.pin(body, fields[0], kind) {
			return notFound(kind)
		}
		x.setBody(body)
		return x.relay(nil)
	}
}

func (x *exchange) create(kind Kind) error {
	body, err := x.readBody(strings.Fields(createFields[kind])...)
	if err != nil {
		return err
	}
	r := &record{Resource: Resource{Kind: kind}}
	if kind == Sandbox {
		err = x.prepareSandbox(body, r)
	} else {
		err = x.prepareNamed(body, r)
	}
	if err != nil {
		return err
	}
	return x.send(body, r)
}

// prepareNamed makes sure that nothing has the name yet, as a server might update that, and answer with its id.
func (x *exchange) prepareNamed(body row, r *record) error {
	if r.Field = "name"; r.Kind == Device { // many machines have one name
		r.Field = "pubkey"
	}
	r.Value = body.text(r.Field)
	if r.Value == "" {
		return &refusal{http.StatusBadRequest, map[string]string{r.Field: "required"}}
	}
	rows, err := client.List[row](x.r.Context(), x.proxy.upstream, collections[r.Kind])
	if slices.ContainsFunc(rows, func(other row) bool { return strings.EqualFold(other.text(r.Field), strings.TrimSpace(r.Value)) }) {
		return &refusal{http.StatusConflict, fmt.Sprintf("a %s with this %s already exists", r.Kind, r.Field)}
	}
	return err
}

// prepareSandbox labels the sandbox, and treats a network, disk or template of anyone else's as the server treats an unknown one.
func (x *exchange) prepareSandbox(body row, r *record) error {
	var typed struct {
		Rootfs          string
		Labels          map[string]string
		Networks, Disks []row
	}
	if text, _ := json.Marshal(body); json.Unmarshal(text, &typed) != nil {
		return errInvalidJSON
	}
	for _, network := range typed.Networks {
		if err := onlyFields(network, "id"); err != nil {
			return err
		}
	}
	if typed.Networks != nil {
		body.set("networks", slices.DeleteFunc(typed.Networks, func(network row) bool { return network == nil || !x.pin(network, "id", Network) }))
	}
	for _, disk := range typed.Disks {
		if err := onlyFields(disk, "disk_id", "mount_path", "sub_path"); err != nil {
			return err
		}
		if disk == nil || !x.pin(disk, "disk_id", Disk) {
			return notFound(Disk)
		}
		body.set("disks", typed.Disks)
	}
	if typed.Rootfs != "" && !x.pin(body, "rootfs", Template) {
		catalog, err := client.Get[row](x.r.Context(), x.proxy.upstream, "/v1/rootfs")
		if err != nil {
			return err
		}
		if !slices.Contains(member[[]string](catalog, "rootfs"), typed.Rootfs) {
			return &refusal{http.StatusBadRequest, map[string]string{"rootfs": "unknown rootfs; choose a value from GET /v1/rootfs"}}
		}
	}
	if typed.Labels == nil {
		typed.Labels = map[string]string{}
	}
	r.Field, r.Value = markLabel, rand.Text()
	typed.Labels[markLabel] = r.Value
	body.set("labels", typed.Labels)
	return nil
}

func (x *exchange) fork() error {
	body, err := x.readBody("start_paused", "ssh_pubkeys", "egress", "ingress_enabled", "envs", "bandwidth_quota_bytes")
	if err != nil {
		return err
	}
	x.forking.Lock()
	defer x.forking.Unlock()
	return x.send(body, &record{Resource: Resource{Kind: Sandbox}, Field: "forked_from", Value: x.subject.ID})
}

// send writes a create into the ledger, and sees it through even if the caller or the session goes away.
func (x *exchange) send(body row, r *record) error {
	p := x.proxy
	if r.Kind == Sandbox {
		x.recount()
	}
	if err := x.reserve(r); err != nil {
		return err
	}
	defer x.creating.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(x.r.Context()), createLimit)
	defer cancel()
	x.setBody(body)
	x.r = x.r.WithContext(ctx)
	return x.relay(func(status int, made row) {
		switch {
		case made.text("id") != "":
			p.mu.Lock()
			p.ledger.settle(r, made)
			p.mu.Unlock()
			x.show(r, made)
		case status/100 == 4:
			p.forget(p.ledger, r)
		case status >= 500: // which may come after the resource was made
			if found, err := p.trace(ctx, p.ledger, r); found || err != nil {
				return
			}
			p.mu.Lock()
			defer p.mu.Unlock()
			r.refused = true // it takes no place, but is looked for again
		}
	})
}

func takesPlace(r *record) bool { return r.Kind == Sandbox && !r.Gone && !r.refused }

// recount frees the places of sandboxes that have ended by themselves, if the cap is reached.
func (x *exchange) recount() {
	p := x.proxy
	if len(p.pick(p.ledger, takesPlace)) < p.maxSandboxes {
		return
	}
	for _, r := range p.pick(p.ledger, func(r *record) bool { return takesPlace(r) && r.ID != "" }) {
		if sandbox, err := p.upstream.Sandbox(x.r.Context(), r.ID); err == nil && sandbox.Gone() {
			p.forget(p.ledger, r)
		}
	}
}

func (x *exchange) reserve(r *record) error {
	p := x.proxy
	p.mu.Lock()
	defer p.mu.Unlock()
	if x.ctx.Err() != nil {
		return errEnded
	}
	others := slices.DeleteFunc(slices.Clone(p.ledger.records), func(other *record) bool { return !takesPlace(other) })
	if r.Kind == Sandbox && len(others) >= p.maxSandboxes {
		return &refusal{http.StatusTooManyRequests, fmt.Sprintf("meshcheck --live: the cap of %d sandboxes at once is reached", p.maxSandboxes)}
	}
	r.session, r.At = x.Session, time.Now()
	if err := p.ledger.add(r); err != nil {
		return fmt.Errorf("nothing is created, as the ledger cannot be written: %w", err)
	}
	x.creating.Add(1)
	return nil
}
