package live

import (
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// view relays a request whose reply is the resource in its path.
func (x *exchange) view() error {
	return x.relay(func(_ int, data row) { x.show(x.subject, data) })
}

func (x *exchange) remove() error {
	return x.relay(func(status int, _ row) {
		if status < 300 {
			x.proxy.forget(x.proxy.ledger, x.subject)
		}
	})
}

// show learns from a resource's data, and takes out what the session is not to see.
func (x *exchange) show(r *record, data row) {
	if members := member[[]row](data, "members"); r.Kind == Network && members != nil {
		members = slices.DeleteFunc(members, func(m row) bool { return x.find(Sandbox, m.text("sandbox_id")) == nil })
		data.set("members", members)
		data.set("member_count", len(members))
	}
	if r.Kind != Sandbox {
		return
	}
	if data.isGone() {
		x.proxy.forget(x.proxy.ledger, r)
	}
	labels := member[row](data, "labels")
	delete(labels, markLabel)
	if delete(data, "labels"); len(labels) > 0 {
		data.set("labels", labels)
	}
	if template := data.text("ingress_url_template"); template != "" {
		x.proxy.mu.Lock()
		r.ingress = template
		x.proxy.mu.Unlock()
		data.set("ingress_url_template", "http://"+x.r.Host+ingressPrefix+strings.TrimPrefix(r.ID, "sb-")+"-<port>")
	}
}

// ownRows reads the control plane's list until it has shown all that the session owns, and drops the rest.
func (x *exchange) ownRows(kind Kind, path string) ([]row, error) {
	rows, unseen := []row{}, x.owned(kind)
	for offset := 0; ; {
		page, err := client.Get[client.Page[row]](x.r.Context(), x.proxy.upstream, client.Query(path, "limit", strconv.Itoa(client.MaxPage), "offset", strconv.Itoa(offset)))
		if err != nil {
			return nil, err
		}
		for _, data := range page.Data {
			id := data.text("id")
			if i := slices.IndexFunc(unseen, func(r *record) bool { return r.ID == id }); i >= 0 {
				x.show(unseen[i], data)
				rows, unseen = append(rows, data), slices.Delete(unseen, i, i+1)
			}
		}
		if offset += len(page.Data); len(unseen) == 0 || len(page.Data) == 0 || offset >= page.Pagination.Total {
			return rows, nil
		}
	}
}

// list pages through the session's own rows by the API's rules.
func (x *exchange) list(kind Kind) error {
	query := x.r.URL.Query()
	rows, err := x.ownRows(kind, client.Query(x.path, "status", query.Get("status"), "labels", query.Get("labels")))
	if err != nil {
		return err
	}
	limit, _ := strconv.Atoi(query.Get("limit"))
	offset, _ := strconv.Atoi(query.Get("offset"))
	if limit <= 0 {
		limit = 50
	}
	var page client.Page[row]
	paging := &page.Pagination
	paging.Total, paging.Limit, paging.Offset = len(rows), min(limit, client.MaxPage), max(offset, 0)
	rows = rows[min(paging.Offset, len(rows)):]
	paging.Count = min(paging.Limit, len(rows))
	page.Data = rows[:paging.Count]
	return x.answer(page)
}

func (x *exchange) byIP(ip string) error {
	if _, err := netip.ParseAddr(ip); err != nil {
		return &refusal{http.StatusBadRequest, "invalid ip"}
	}
	data, err := client.Get[row](x.r.Context(), x.proxy.upstream, client.Path(client.Sandboxes, "by-ip", ip))
	if own := x.find(Sandbox, data.text("id")); own != nil {
		x.show(own, data)
		return x.answer(data)
	}
	if err == nil {
		err = &refusal{http.StatusNotFound, "no sandbox with this ip"}
	}
	return err
}

const standInUser = "meshcheck-live"

// whoami counts the session's sandboxes alone.
func (x *exchange) whoami() error {
	rows, err := x.ownRows(Sandbox, client.Sandboxes)
	if err != nil {
		return err
	}
	stats := map[string]int{"running": 0, "paused": 0, "other": 0, "total": len(rows)}
	for _, data := range rows {
		switch status := data.text("status"); status {
		case "running", "paused":
			stats[status]++
		case "destroyed", "failed":
		default:
			stats["other"]++
		}
	}
	return x.answer(map[string]any{"user_id": standInUser, "stats": stats})
}

// me belongs to another API, which is never contacted.
func (x *exchange) me() error {
	return x.answer(map[string]string{"id": standInUser, "email": standInUser + "@example.invalid"})
}
