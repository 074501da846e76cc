package main

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
)

// digest rewrites the JSON on stdout, a report or a surface file, as one line a fact.
func digest(ts *testscript.TestScript, _ []string) {
	text := []byte(ts.ReadFile("stdout"))
	if surface, err := contract.Read("stdout", text); err == nil {
		digestSurface(ts.Stdout(), surface)
		return
	}
	var r report.Report
	ts.Check(json.Unmarshal(text, &r))
	digestReport(ts.Stdout(), &r)
}

func line(w io.Writer, indent string, words ...any) {
	fmt.Fprintln(w, indent+strings.Join(strings.Fields(fmt.Sprintln(words...)), " "))
}

func mark(holds bool, word string) string {
	if holds {
		return word
	}
	return ""
}

func digestReport(w io.Writer, r *report.Report) {
	for _, s := range r.Surfaces {
		line(w, "", s.Change, s.Kind, s.Name, mark(s.Previous != "", "from "+s.Previous), mark(s.NotFound, "not found"))
		for _, cell := range s.Cells {
			line(w, "  ", cell.Repo, cell.Status)
			for _, e := range cell.Evidence {
				line(w, "    ", fmt.Sprintf("%s:%d", e.File, e.Line), e.As, e.Command, e.Counterpart, mark(e.Wrong, "(wrong)"), mark(e.Unverified, "(unverified)"))
			}
		}
	}
	for _, f := range r.Findings {
		line(w, "", f.Severity, f.Rule, fmt.Sprintf("%s/%s:%d", f.Repo, f.File, f.Line), f.Subject)
	}
}

func digestSurface(w io.Writer, s *contract.Surface) {
	if s.HasCLI() {
		line(w, "", "program", s.Program, s.Parser, mark(s.Incomplete != nil, fmt.Sprint("incomplete:", s.Incomplete)))
	}
	digestFlags(w, s.GlobalFlags)
	for _, c := range s.Commands {
		var args []string
		for _, arg := range c.Args {
			args = append(args, "<"+arg.Name+mark(!arg.Required, "?")+mark(arg.Variadic, "...")+">")
		}
		line(w, "", strings.Join(append([]string{c.Path}, c.Aliases...), "|"), strings.Join(args, " "),
			mark(c.Hidden, "hidden"), mark(c.Deprecated != "", "deprecated"), mark(c.Incomplete != nil, fmt.Sprint("incomplete:", c.Incomplete)))
		digestFlags(w, c.Flags)
	}
	for _, e := range s.Endpoints {
		line(w, "", e, mark(e.Deprecated, "deprecated"))
	}
	for _, path := range s.OpenPaths {
		line(w, "", "open", path)
	}
	for _, kind := range contract.NamedKinds {
		for _, symbol := range s.Symbols(kind) {
			n := symbol.Base()
			words := []any{kind, n.Package, strings.TrimPrefix(n.Type+"."+n.Name, "."), n.Resource, mark(n.Hidden, "hidden"), mark(n.Deprecated, "deprecated")}
			for _, trait := range symbol.Traits() {
				words = append(words, mark(trait[1] != "", trait[0]+"="+trait[1]))
			}
			line(w, "", words...)
		}
	}
	for _, part := range s.Partial {
		line(w, "", "partial", part.Kind, part.Package, part.Type)
	}
}

func digestFlags(w io.Writer, flags []contract.Flag) {
	for _, f := range flags {
		line(w, "  ", strings.Join(f.Names(), "|"), f.Type, mark(f.Default != "", "="+f.Default), mark(f.Env != nil, "$"+strings.Join(f.Env, ",")),
			mark(f.Required, "required"), mark(f.Inherited, "inherited"), mark(f.Hidden, "hidden"), mark(f.Deprecated != "", "deprecated"))
	}
}

var wantMarker = regexp.MustCompile(`want:([a-z-]+)`)

// wants compares the JSON report on stdout with the want:RULE and want:unverified
// markers in the files of each repo, whose folder bears its name. Both a
// missing and an extra result fail.
func wants(ts *testscript.TestScript, _ []string) {
	var r report.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	var got, want []string
	for _, f := range r.Findings {
		got = append(got, fmt.Sprintf("%s/%s:%d %s", f.Repo, f.File, f.Line, f.Rule))
	}
	for _, u := range r.Unverified {
		got = append(got, fmt.Sprintf("%s/%s:%d unverified", u.Repo, u.File, u.Line))
	}
	work := os.DirFS(ts.Getenv("WORK"))
	for _, repo := range r.Coverage {
		ts.Check(fs.WalkDir(work, repo.Repo, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			text, err := fs.ReadFile(work, path)
			for i, line := range strings.Split(string(text), "\n") {
				for _, marker := range wantMarker.FindAllStringSubmatch(line, -1) {
					want = append(want, fmt.Sprintf("%s:%d %s", path, i+1, marker[1]))
				}
			}
			return err
		}))
	}
	only := func(these, others []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(these), func(s string) bool { return slices.Contains(others, s) }), "\n")
	}
	if missing, extra := only(want, got), only(got, want); missing != "" || extra != "" || len(want) == 0 {
		ts.Fatalf("%d markers\nwanted and not reported:\n%s\nreported and not wanted:\n%s", len(want), missing, extra)
	}
}
