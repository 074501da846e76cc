package cli

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"slices"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

func templateRow(t client.Template) string { return cells(t.Name, t.ID, t.Status, t.Base) }

func (r *run) submitTemplate() error {
	if r.arg(0) == "" {
		return r.misused("<name>")
	}
	dockerfile, err := os.ReadFile(cmp.Or(r.text("file"), "Dockerfile"))
	if err != nil {
		return err
	}
	template, err := client.Call[client.Template](r.ctx, r.api, http.MethodPost, client.Templates, map[string]string{"name": r.arg(0), "dockerfile": string(dockerfile)})
	if err := r.succeed(err, "Submitted %s", target{template.Name, template.ID}); err != nil || r.on("no-follow") {
		return err
	}
	return r.followBuild(client.Path(client.Templates, template.ID))
}

func (r *run) followBuild(path string) error {
	type logFrame struct {
		Line, Status string
		Final        bool
	}
	for frame, err := range client.Frames[logFrame](r.ctx, r.api, http.MethodGet, path+"/logs?follow=true", nil) {
		switch {
		case err != nil:
			return err
		case !frame.Final:
			r.printf("%s", frame.Line)
		case frame.Status == "ready":
			return r.succeed(nil, "Build succeeded.")
		default:
			r.complain("Build failed.")
			return exitCode(1)
		}
	}
	return errors.New("the build log ended before the build did")
}

func (r *run) listTemplates() error {
	templates, err := firstPage[client.Template](r, client.Templates)
	if err != nil {
		return err
	}
	slices.SortStableFunc(templates, func(a, b client.Template) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return renderList(r, templates, cells("Name", "ID", "Status", "Base"), templateRow)
}

func (r *run) showTemplate() error {
	path, err := r.named(client.Templates, "template")
	if err != nil {
		return err
	}
	if r.on("dockerfile") {
		path += "?include=dockerfile"
	}
	template, err := client.Get[client.Template](r.ctx, r.api, path)
	if err != nil {
		return err
	}
	return r.render(template, templateRow(template), template.Dockerfile)
}

func (r *run) templateLogs() error {
	path, err := r.named(client.Templates, "template")
	if err != nil {
		return err
	}
	if r.on("follow") {
		return r.followBuild(path)
	}
	return r.copyBody(path+"/logs", r.Stdout)
}

func (r *run) removeTemplate(ref string) error {
	return r.do(http.MethodDelete, client.Path(client.Templates, ref), nil)
}
