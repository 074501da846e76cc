package api

import (
	"context"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
)

// The real URL names the sandbox and port in its host. Not every system resolves names below localhost, so here they start the path.
const ingressPrefix = "/_ingress/"

func (s *Server) ingress(q *request) (any, error) {
	id, number, _ := strings.Cut(q.parameters["host"], "-")
	port, err := strconv.ParseUint(number, 10, 16)
	if err != nil || port == 0 {
		return nil, invalid("the URL has %q in place of a port", number)
	}
	if err := s.findIngress(q, "sb-"+id); err != nil {
		return nil, err
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: "localhost:" + number})
			r.SetXForwarded()
		},
		Transport: &http.Transport{DisableKeepAlives: true, DisableCompression: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
			return q.machine.DialAsPeer(int(port))
		}},
		FlushInterval: -1,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			writeError(w, refuse(http.StatusBadGateway, "nothing answers on 0.0.0.0:%d in the sandbox", port))
		},
	}
	http.StripPrefix(ingressPrefix+q.parameters["host"], &proxy).ServeHTTP(q.reply, q.Request)
	return nil, nil
}

func (s *Server) findIngress(q *request, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	box := s.sandbox(id)
	if box == nil || !box.IngressEnabled || box.doomed() {
		return refuse(http.StatusNotFound, "no sandbox has this public URL")
	}
	if box.Status == "paused" {
		if err := s.resume(box, false); err != nil {
			return err
		}
	}
	if box.Status != "running" {
		box.hurry()
		q.reply.Header().Set("Retry-After", "1")
		return refuse(http.StatusServiceUnavailable, "sandbox is %s", box.Status)
	}
	if q.machine = box.machine; q.machine == nil {
		return s.errNoGuest()
	}
	return nil
}
