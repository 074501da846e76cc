package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

func (r *run) list() error {
	labels, err := r.pairs("label")
	if err != nil {
		return err
	}
	var filter []byte
	if len(labels) > 0 {
		filter, _ = json.Marshal(labels)
	}
	statuses := []string{"running", "paused", "pausing", "resuming", "forking"}
	var sandboxes []client.Sandbox // printed as null if the default listing is empty
	if r.on("all") || r.text("status") != "" {
		statuses, sandboxes = []string{r.text("status")}, []client.Sandbox{}
	}
	for _, status := range statuses {
		path := client.Query(client.Sandboxes, "limit", strconv.Itoa(r.number("limit")), "offset", strconv.Itoa(r.number("offset")), "status", status, "labels", string(filter))
		page, err := client.Get[client.Page[client.Sandbox]](r.ctx, r.api, path)
		if err != nil {
			return err
		}
		sandboxes = append(sandboxes, page.Data...)
	}
	newestFirst(sandboxes)
	if r.on("quiet") {
		for _, sandbox := range sandboxes {
			r.printf("%s", sandbox.ID)
		}
		return nil
	}
	columns := 5
	if r.on("wide") {
		columns++
	}
	return renderList(r, sandboxes, cells([]string{"ID", "Name", "Status", "Size", "IP", "Created"}[:columns]...), func(s client.Sandbox) string {
		return cells([]string{s.ID, s.Name, s.Status, s.Shape, s.IP, s.CreatedAt.Format(time.DateTime)}[:columns]...)
	})
}

type bandwidth struct {
	ID        string `json:"id"`
	Quota     int64  `json:"quota_bytes"`
	Used      int64  `json:"used_bytes"`
	Ingress   int64  `json:"ingress_bytes"`
	Remaining int64  `json:"remaining_bytes"`
	Capped    bool   `json:"capped"`
}

func (r *run) get() error {
	t, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	var view struct {
		client.Sandbox
		Bandwidth *bandwidth `json:"bandwidth,omitempty"`
	}
	if view.Sandbox, err = r.api.Sandbox(r.ctx, t.id); err != nil {
		return err
	}
	if view.Status == "running" || view.Status == "paused" {
		view.Bandwidth, _ = client.Get[*bandwidth](r.ctx, r.api, t.path("bandwidth"))
	}
	return r.render(view, target{view.Name, view.ID}.String(), cells("Status:", view.Status), cells("Size:", view.Shape), cells("IP:", view.IP), view.IngressURLTemplate)
}

func (r *run) remove() error {
	if len(r.args) == 0 {
		return errors.New("please provide at least one sandbox ID")
	}
	if !r.isConfirmed() {
		return errors.New("non-interactive mode: use --force to confirm deletion")
	}
	return r.each(func(ref string) error {
		t, err := r.resolve(strings.TrimSpace(ref))
		if err != nil {
			return err
		}
		return r.succeed(r.do(http.MethodDelete, t.path(), nil), "Deleted %s", t)
	})
}

// change pauses or resumes.
func (r *run) change(verb, status, done string) error {
	t, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	if err := r.do(http.MethodPost, t.path(verb), nil); err != nil {
		return err
	}
	sandbox, err := r.await(t.id, status)
	if err != nil {
		return err
	}
	if sandbox.Status != status {
		return fmt.Errorf("sandbox %s is %s", t, sandbox.Status)
	}
	r.progress("%s %s", done, t)
	return nil
}

func (r *run) edit() error {
	t, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	idle := true
	for _, step := range []struct {
		flag  string
		apply func(target) error
	}{{"label", r.editLabels}, {"ingress", r.editIngress}, {"auto-pause", r.editAutoPause}, {"add-ssh-key", r.addKeys}} {
		if len(r.items(step.flag)) == 0 {
			continue
		}
		if err := step.apply(t); err != nil {
			return err
		}
		idle = false
	}
	if idle {
		return errors.New("nothing to do — pass --label, --ingress, --auto-pause or --add-ssh-key")
	}
	return nil
}

func (r *run) editLabels(t target) error {
	labels, err := r.pairs("label")
	if err != nil {
		return err
	}
	return r.succeed(r.do(http.MethodPatch, t.path(), map[string]any{"labels": labels}), "Labels updated for %s", t)
}

func isOff(value string) bool {
	return slices.Contains([]string{"off", "false", "no", "disable"}, strings.ToLower(value))
}

func (r *run) editIngress(t target) error {
	value := r.text("ingress")
	on := slices.Contains([]string{"on", "true", "yes", "enable"}, strings.ToLower(value))
	if !on && !isOff(value) {
		return fmt.Errorf("--ingress %q: give on or off", value)
	}
	sandbox, err := client.Call[client.Sandbox](r.ctx, r.api, http.MethodPatch, t.path(), map[string]bool{"ingress_enabled": on})
	if err != nil || !on {
		return r.succeed(err, "Public URL is off for %s", t)
	}
	return r.succeed(nil, "Public URL is on for %s\n%s", t, sandbox.IngressURLTemplate)
}

func (r *run) editAutoPause(t target) error {
	if isOff(r.text("auto-pause")) {
		return r.succeed(r.do(http.MethodPatch, t.path(), map[string]bool{"disable_auto_pause": true}), "Auto-pause is off for %s", t)
	}
	seconds, err := r.autoPause()
	if err != nil {
		return err
	}
	return r.succeed(r.do(http.MethodPatch, t.path(), map[string]int{"auto_pause_after_seconds": seconds}), "Auto-pause is %s for %s", r.text("auto-pause"), t)
}

func (r *run) addKeys(t target) error {
	keys, err := r.publicKeys("add-ssh-key")
	if err != nil {
		return err
	}
	return r.succeed(r.do(http.MethodPost, t.path("ssh-pubkeys"), map[string]any{"keys": keys}), "SSH keys added to %s", t)
}

func (r *run) showFirewall() error {
	t, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	rules, err := r.api.Egress(r.ctx, t.id)
	if err != nil {
		return err
	}
	return r.render(map[string][]string{"rules": rules}, cmp.Or(strings.Join(rules, "\n"), "Everything is allowed."))
}

func (r *run) setFirewall() error {
	rules := strings.FieldsFunc(strings.Join(r.args[min(1, len(r.args)):], " "), func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	if len(rules) == 0 && r.arg(0) != "" {
		return r.misused("<sandbox> <rule>...")
	}
	return r.putEgress(rules)
}

func (r *run) putEgress(rules []string) error {
	t, err := r.resolve(r.arg(0))
	if err != nil {
		return err
	}
	return r.succeed(r.do(http.MethodPut, t.path("egress"), map[string]any{"egress": rules}), "Firewall of %s allows %s", t, cmp.Or(strings.Join(rules, ", "), "everything"))
}
