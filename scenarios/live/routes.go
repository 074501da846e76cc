package live

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// exchange is one request on its way through the proxy.
type exchange struct {
	*Session
	w http.ResponseWriter
	r *http.Request
	// path is rebuilt from the route, with the ids of the session's own resources.
	path    string
	subject *record // the last resource in the path
	isOpen  bool    // it needs no key, and is sent none
}

type handler func(*exchange) error

const (
	sandboxRoute = client.Sandboxes + "/{sandbox}"
	processRoute = sandboxRoute + "/processes/{word}"
)

var openRoutes = []string{"GET /healthz", "GET /readyz", "GET /v1/shapes", "GET /v1/rootfs"}

// newRoutes lists all that is let through. Left out on purpose are the routes that hand out a real credential
// (access tokens, device sessions), buy something (recharge), show the whole account, or make what the ledger cannot hold.
func (s *Session) newRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	add := func(h handler, methods string, paths ...string) {
		for _, method := range strings.Fields(methods) {
			for _, path := range paths {
				mux.Handle(method+" "+path, s.guard(path, h))
			}
		}
	}
	pass := func(x *exchange) error { return x.relay(nil) }
	for _, route := range openRoutes {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			x := &exchange{Session: s, w: w, r: r, path: r.URL.Path, isOpen: true}
			x.conclude(pass(x))
		})
	}
	add(pass, "GET", "/v1/egress/presets")
	add((*exchange).whoami, "GET", "/v1/whoami")
	add((*exchange).me, "GET", "/v1/users/me")

	for _, kind := range kinds {
		one := collections[kind] + "/{" + string(kind) + "}"
		add(func(x *exchange) error { return x.list(kind) }, "GET", collections[kind])
		add(func(x *exchange) error { return x.create(kind) }, "POST", collections[kind])
		add((*exchange).view, "GET", one)
		add((*exchange).remove, "DELETE", one)
	}
	add((*exchange).view, "PATCH", sandboxRoute, client.Disks+"/{disk}")
	add((*exchange).view, "POST", sandboxRoute+"/pause", sandboxRoute+"/resume")
	add((*exchange).fork, "POST", sandboxRoute+"/fork")
	add(pass, "GET PUT", sandboxRoute+"/files", sandboxRoute+"/egress")
	add(pass, "GET", sandboxRoute+"/bandwidth", sandboxRoute+"/metrics", sandboxRoute+"/disks", sandboxRoute+"/shell-ws")
	add(pass, "POST", sandboxRoute+"/exec", sandboxRoute+"/ssh-pubkeys", sandboxRoute+"/shell", sandboxRoute+"/tunnel/{word}")
	add(pass, "GET POST", sandboxRoute+"/processes")
	add(pass, "GET DELETE", processRoute)
	add(pass, "GET", processRoute+"/connect", processRoute+"/wait")
	add(pass, "POST", processRoute+"/input", processRoute+"/stdin/close", processRoute+"/resize", processRoute+"/signal")
	add(pass, "GET", client.Templates+"/{template}/logs", client.Devices+"/{device}/networks")
	add(attach(Network, "id"), "POST", sandboxRoute+"/networks")
	add(attach(Disk, "disk_id", "mount_path", "sub_path"), "POST", sandboxRoute+"/disks")
	add(attach(Network, "network_id"), "POST", client.Devices+"/{device}/networks")
	add(pass, "DELETE", sandboxRoute+"/networks/{network}", sandboxRoute+"/disks/{disk}", client.Devices+"/{device}/networks/{network}")

	mux.HandleFunc(ingressPrefix+"{site}", s.ingress)
	mux.HandleFunc(ingressPrefix+"{site}/", s.ingress)
	mux.Handle("/", s.guard("/", func(x *exchange) error {
		// As a pattern it would clash with the routes below a sandbox.
		if ip, ok := strings.CutPrefix(x.r.URL.Path, client.Sandboxes+"/by-ip/"); ok && x.r.Method == http.MethodGet {
			return x.byIP(ip)
		}
		return forbidden(x.r.Method + " " + x.r.URL.Path + " is not among the routes that it lets through")
	}))
	return mux
}

// guard checks the stand-in key, and that every resource in the path is the session's own.
func (s *Session) guard(pattern string, h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{Session: s, w: w, r: r}
		err := error(&refusal{http.StatusUnauthorized, map[string]string{"auth": "invalid api key"}})
		if s.admits(r) {
			if err = x.fill(pattern); err == nil {
				err = h(x)
			}
		}
		x.conclude(err)
	}
}

func (x *exchange) fill(pattern string) error {
	for segment := range strings.SplitSeq(pattern[1:], "/") {
		switch name := strings.Trim(segment, "{}"); {
		case name == segment:
		case name == "word":
			if segment = x.r.PathValue(name); !isWord(segment) {
				return &refusal{http.StatusBadRequest, "invalid"}
			}
		default:
			if x.subject = x.find(Kind(name), x.r.PathValue(name)); x.subject == nil {
				return notFound(Kind(name))
			}
			segment = x.subject.ID
		}
		x.path += "/" + url.PathEscape(segment)
	}
	return nil
}

// isWord reports whether a text is one path segment to any server.
func isWord(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// conclude answers for a request that was not relayed.
func (x *exchange) conclude(err error) {
	if err == nil {
		return
	}
	answer, ok := errors.AsType[*refusal](err)
	if fault, isFault := errors.AsType[*client.Error](err); isFault && fault.Status >= 400 {
		answer = &refusal{fault.Status, x.proxy.Redact(fault.Reason() + fault.Message)}
	} else if !ok {
		answer = &refusal{http.StatusBadGateway, "meshcheck --live: " + x.proxy.Redact(err.Error())}
	}
	answer.write(x.w)
}
