package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

const (
	maxDockerfile = 64 << 10
	maxBuilds     = 2
)

// Template is a root file system built from a Dockerfile, on the wire.
type Template = client.Template

type template struct {
	Template
	machine *guest.Guest // paused, with what the build wrote; nil if nothing ran
	log     []logLine
	changed chan struct{} // closed and replaced when the log or the status changes

	hurry   context.CancelFunc // as for a sandbox's transition
	discard context.CancelFunc // ends the build and the machine
}

type logLine struct {
	Time    time.Time `json:"ts"`
	Level   string    `json:"level"`
	Line    string    `json:"line"`
	Attempt int       `json:"attempt"`
}

func (t *template) building() bool { return t.Status == "pending" || t.Status == "building" }

func (t *template) show() Template {
	t.hurry()
	view := t.Template
	view.Dockerfile = ""
	return view
}

// template finds one by its id, or a ready one by its name.
func (s *Server) template(ref string) *template {
	return find(s.templates, func(t *template) bool { return t.ID == ref || (t.Name == ref && t.Status == "ready") })
}

func (s *Server) createTemplate(q *request) (any, error) {
	var in struct {
		Name       string `json:"name"`
		Dockerfile string `json:"dockerfile"`
	}
	if err := cmp.Or(s.ctx.Err(), s.checkQuota("template", len(s.templates), s.quotas.Templates), q.decode(&in)); err != nil {
		return nil, err
	}
	name := strings.TrimSpace(in.Name)
	base, steps, badDockerfile := parseDockerfile(in.Dockerfile)
	builds := slices.DeleteFunc(slices.Clone(s.templates), func(t *template) bool { return !t.building() })
	if err := cmp.Or(
		required(name),
		refuseIf(!madeOf(name, nameChars) || len(name) > maxName, http.StatusBadRequest, "a template's name is 1 to 63 lower-case letters, digits and hyphens"),
		required(in.Dockerfile),
		refuseIf(len(in.Dockerfile) > maxDockerfile, http.StatusBadRequest, "the Dockerfile is over 64 KiB"),
		badDockerfile,
		refuseIf(len(builds) >= maxBuilds, http.StatusTooManyRequests, "two builds are already in flight"),
		refuseDuplicate(slices.ContainsFunc(s.templates, func(t *template) bool { return t.Name == name }), "template", name),
	); err != nil {
		return nil, err
	}
	now := s.clock.stamp()
	view := Template{ID: "tpl_" + ulid(now), Name: name, Base: base, Status: "pending", CreatedAt: now}
	t := &template{Template: view, changed: make(chan struct{})}
	t.Dockerfile = in.Dockerfile
	s.templates = slices.Insert(s.templates, 0, t)
	s.startBuild(t, steps, q.fault.Fail)
	return view, nil
}

func (s *Server) listTemplates(q *request) (any, error) {
	return page(q, s.templates, (*template).show), nil
}

func (s *Server) getTemplate(q *request) (any, error) {
	t := s.template(q.parameters["id"])
	if t == nil {
		return nil, errNotFound
	}
	view := t.show()
	if q.query("include") == "dockerfile" {
		view.Dockerfile = t.Dockerfile
	}
	return view, nil
}

func (s *Server) deleteTemplate(q *request) (any, error) {
	t := s.template(q.parameters["id"])
	if t == nil {
		return nil, errNotFound
	}
	t.discard()
	s.templates = without(s.templates, t)
	return ok(), nil
}

func (s *Server) templateLogs(q *request) (any, error) {
	var t *template
	if s.locked(func() { t = s.template(q.parameters["id"]) }); t == nil {
		return nil, errNotFound
	}
	t.hurry()
	attempt, _ := q.number("attempt", 0, 255)
	look := func() (now template) {
		if s.locked(func() { now = *t }); attempt > 1 {
			now.log = nil // a build is tried once
		}
		return now
	}
	if !q.queryBool("follow") {
		q.reply.Header().Set("Content-Type", "text/plain; charset=utf-8")
		q.reply.WriteHeader(http.StatusOK)
		for _, line := range look().log {
			fmt.Fprintln(q.reply, line.Line)
		}
		return nil, nil
	}
	for send, sent := q.stream(), 0; q.Context().Err() == nil; {
		now := look()
		for ; sent < len(now.log); sent++ {
			send(now.log[sent])
		}
		if !now.building() {
			send(object{"final": true, "status": now.Status})
			break
		}
		select {
		case <-now.changed:
		case <-q.Context().Done():
		}
	}
	return nil, nil
}
