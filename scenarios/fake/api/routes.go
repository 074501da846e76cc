package api

import (
	"net/http"
	"strings"
)

// A handler returns the data of a success, a refusal, or neither if it has written the reply itself.
type handler func(*request) (any, error)

type trait int

const (
	open       trait = 1 << iota // needs no key
	scoped                       // a sandbox's own token will do
	blocks                       // takes time, so the handler locks the state itself
	active                       // resets the auto-pause timer
	running                      // needs a running sandbox
	needsGuest                   // cannot work without namespaces
	rawBody                      // exempt from the rules for JSON bodies
	ownLookUp                    // other checks come before the one that the sandbox exists

	onDisk  = scoped | blocks | active | running
	inGuest = onDisk | needsGuest
)

type route struct {
	pattern string // a method, or * for any, and a path; a last segment ... matches the rest
	handle  handler
	traits  trait
}

func (r *route) has(t trait) bool { return r.traits&t != 0 }

const (
	// ControlPrefix starts the routes that steer the fake.
	ControlPrefix = "/_fake/"

	boxPath     = "/v1/sandboxes/{id}"
	processPath = boxPath + "/processes/{process_id}"
	createRoute = "POST /v1/sandboxes"
)

// routeTable lists the routes. The first that matches wins.
func (s *Server) routeTable() []route {
	constant := func(data any) handler { return func(*request) (any, error) { return data, nil } }
	routes := []route{
		{"GET /healthz", constant(object{"up": true}), open},
		{"GET /readyz", constant(object{"ready": true}), open},
		{"GET /v1/shapes", listShapes, open},
		{"GET /v1/rootfs", listRootfs, open},
		{"GET /v1/egress/presets", listPresets, 0},
		{"GET /v1/whoami", s.whoami, 0},
		{"GET /v1/users/me", s.user, 0}, // of the main API, for the CLI's whoami

		{createRoute, s.createSandbox, blocks},
		{"GET /v1/sandboxes", s.listSandboxes, 0},
		{"GET /v1/sandboxes/by-ip/{ip}", s.sandboxByIP, 0},
		{"GET " + boxPath, s.getSandbox, scoped},
		{"PATCH " + boxPath, s.patchSandbox, 0},
		{"DELETE " + boxPath, s.deleteSandbox, scoped},
		{"POST " + boxPath + "/pause", s.pauseSandbox, scoped},
		{"POST " + boxPath + "/resume", s.resumeSandbox, scoped},
		{"POST " + boxPath + "/fork", s.forkSandbox, ownLookUp},
		{"POST " + boxPath + "/ssh-pubkeys", addKeys, 0},
		{"GET " + boxPath + "/egress", getEgress, 0},
		{"PUT " + boxPath + "/egress", putEgress, 0},
		{"GET " + boxPath + "/bandwidth", getBandwidth, scoped},
		{"POST " + boxPath + "/bandwidth/recharge", s.recharge, 0},
		{"POST " + boxPath + "/access-token", s.createToken, 0},
		{"POST " + boxPath + "/access-token/rotate", s.rotateToken, 0},
		{"GET " + boxPath + "/access-token", getToken, 0},
		{"DELETE " + boxPath + "/access-token", deleteToken, 0},

		{"POST " + boxPath + "/exec", s.exec, inGuest},
		{"PUT " + boxPath + "/files", s.transfer(upload), onDisk | rawBody},
		{"GET " + boxPath + "/files", s.transfer(download), onDisk},
		{"POST " + boxPath + "/tunnel/{port}", s.tunnel, inGuest},
		{"POST " + boxPath + "/shell", s.shell, inGuest},
		{"GET " + boxPath + "/shell-ws", s.shellOverWebSocket, inGuest},

		{"POST " + boxPath + "/processes", s.processRoute(s.startProcess), inGuest},
		{"GET " + boxPath + "/processes", s.processRoute(s.listProcesses), inGuest},
		{"GET " + processPath, s.processRoute(getProcess), inGuest},
		{"DELETE " + processPath, s.processRoute(s.stopProcess), inGuest},
		{"GET " + processPath + "/connect", s.processRoute(s.connect), inGuest},
		{"GET " + processPath + "/wait", s.processRoute(s.waitForProcess), inGuest},
		{"POST " + processPath + "/input", s.processRoute(writeInput), inGuest},
		{"POST " + processPath + "/stdin/close", s.processRoute(closeInput), inGuest},
		{"POST " + processPath + "/resize", s.processRoute(resize), inGuest},
		{"POST " + processPath + "/signal", s.processRoute(signalProcess), inGuest},

		{"POST /v1/networks", s.createNetwork, 0},
		{"GET /v1/networks", s.listNetworks, 0},
		{"GET /v1/networks/{id}", s.getNetwork, 0},
		{"DELETE /v1/networks/{id}", s.deleteNetwork, 0},
		{"POST " + boxPath + "/networks", s.attachNetwork, 0},
		{"DELETE " + boxPath + "/networks/{network}", s.detachNetwork, 0},

		{"POST /v1/disks", s.createDisk, 0},
		{"GET /v1/disks", s.listDisks, 0},
		{"GET /v1/disks/{id}", s.getDisk, 0},
		{"PATCH /v1/disks/{id}", s.rotateDisk, 0},
		{"DELETE /v1/disks/{id}", s.deleteDisk, 0},
		{"GET " + boxPath + "/disks", listMounts, 0},
		{"POST " + boxPath + "/disks", s.attachDisk, blocks | running},
		{"DELETE " + boxPath + "/disks/{disk}", s.detachDisk, blocks},

		{"POST /v1/templates", s.createTemplate, 0},
		{"GET /v1/templates", s.listTemplates, 0},
		{"GET /v1/templates/{id}", s.getTemplate, 0},
		{"DELETE /v1/templates/{id}", s.deleteTemplate, 0},
		{"GET /v1/templates/{id}/logs", s.templateLogs, blocks},

		{"POST /v1/devices", s.createDevice, 0},
		{"GET /v1/devices", s.listDevices, 0},
		{"GET /v1/devices/{id}", s.deviceRoute(getDevice), 0},
		{"DELETE /v1/devices/{id}", s.deviceRoute(s.deleteDevice), 0},
		{"POST /v1/devices/{id}/networks", s.deviceRoute(s.attachDevice), 0},
		{"GET /v1/devices/{id}/networks", s.deviceRoute(listDeviceNetworks), 0},
		{"DELETE /v1/devices/{id}/networks/{network}", s.deviceRoute(s.detachDevice), 0},

		{"* " + ingressPrefix + "{host}/...", s.ingress, open | blocks | rawBody},

		{"* /swagger.json", notFaked("the API description"), open},
		{"* /v1/metrics/...", notFaked("metrics"), 0},
		{"* " + boxPath + "/metrics/...", notFaked("metrics"), scoped},
		{"* /v1/snapshots/...", notFaked("snapshots"), 0},
		{"* " + boxPath + "/snapshots", notFaked("snapshots"), 0},
		{"* " + boxPath + "/checkpoints/...", notFaked("checkpoints"), 0},
		{"* " + boxPath + "/computer/...", notFaked("the desktop"), 0},
		{"* /v1/devices/{id}/sessions/...", notFaked("VPN sessions"), 0},
	}
	return append(routes, s.controlRoutes()...)
}

func notFaked(what string) handler {
	return func(*request) (any, error) { return nil, errNotFaked(what) }
}

func errNotFaked(what string) error {
	return refuse(http.StatusNotImplemented, "not faked: meshcheck's fake control plane leaves out %s", what)
}

// match finds the route of a method and path, with the values of the path's {parameters}.
func (s *Server) match(method, path string) (*route, map[string]string) {
	segments := strings.Split(path, "/")
	for i := range s.routes {
		verb, pattern, _ := strings.Cut(s.routes[i].pattern, " ")
		if verb == method || verb == "*" {
			if parameters := matchPath(pattern, segments); parameters != nil {
				return &s.routes[i], parameters
			}
		}
	}
	return nil, nil
}

func matchPath(pattern string, segments []string) map[string]string {
	parameters := map[string]string{}
	for want := range strings.SplitSeq(pattern, "/") {
		switch {
		case want == "...":
			return parameters
		case len(segments) == 0:
			return nil
		case strings.HasPrefix(want, "{") && segments[0] != "":
			parameters[strings.Trim(want, "{}")] = segments[0]
		case want != segments[0]:
			return nil
		}
		segments = segments[1:]
	}
	if len(segments) > 0 {
		return nil
	}
	return parameters
}
