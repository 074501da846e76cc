// Package manifests finds what the host of a plugin would refuse. Each host has a file, which adds its readers.
package manifests

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/meshcheck/meshcheck/mesh/extract/data"
	"github.com/meshcheck/meshcheck/mesh/extract/layout"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// A reader checks one kind of file for one host.
type reader struct {
	host  string
	reads func(file string) bool
	check func(m *manifest)
}

var readers []reader

// named accepts the files whose paths end in one of the given ones.
func named(ends ...string) func(file string) bool {
	return func(file string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return file == end || strings.HasSuffix(file, "/"+end) })
	}
}

// Reads reports whether a host may read a file. It does not read a scaffold for one.
func Reads(file string) bool {
	return slices.ContainsFunc(readers, func(r reader) bool { return r.reads(file) }) &&
		!strings.Contains(file, "{{") && !strings.Contains("/"+file, "/templates/")
}

// Check lists the faults of a file, and of those that it names.
func Check(repo *layout.Layout, file string, text []byte) (defects []fact.Defect) {
	for _, r := range readers {
		if r.reads(file) {
			r.check(&manifest{Layout: repo, host: r.host, file: file, text: text, defects: &defects})
		}
	}
	return defects
}

// manifest is one file as one host reads it.
type manifest struct {
	*layout.Layout
	host, file string
	text       []byte
	defects    *[]fact.Defect
}

// other opens a file that the manifest names, or returns nil.
func (m *manifest) other(file string) *manifest {
	opened := *m
	opened.file, _ = m.Follow(file)
	var err error
	if opened.text, err = m.Read(opened.file); err != nil {
		return nil
	}
	return &opened
}

// parse returns the file's top value, or reports why it has none of that shape.
func (m *manifest) parse(parser func([]byte) *data.File, want shape) *data.Node {
	parsed := parser(m.text)
	if parsed.Problem != nil {
		m.refuse(&data.Node{Place: parsed.Problem.Place}, path.Base(m.file), "the file does not parse", parsed.Problem.Message)
		return nil
	}
	top := &data.Node{Bare: true}
	if len(parsed.Documents) > 0 {
		top = parsed.Documents[0]
	}
	return m.as(top, path.Base(m.file), want)
}

// packageKey returns a member of a package.json, which is left to its own tools if it does not parse.
func (m *manifest) packageKey(key string) *data.Node {
	if !bytes.Contains(m.text, []byte(`"`+key+`"`)) {
		return nil
	}
	if parsed := data.ParseJSON(m.text); parsed.Problem == nil {
		return parsed.Documents[0].Get(key)
	}
	return nil
}

func (m *manifest) report(n *data.Node, defect fact.Defect) {
	defect.Place = n.Place
	if n.Key != "" && (n.Kind != data.Scalar || n.Bare) {
		defect.Place = n.KeyPlace
	}
	defect.Place.File, defect.Place.Line = m.file, max(1, defect.Place.Line)
	*m.defects = append(*m.defects, defect)
}

// refuse reports what the host certainly does not load.
func (m *manifest) refuse(n *data.Node, subject, fault, advice string) {
	m.report(n, fact.Defect{Rule: fact.InvalidManifest, Subject: subject, Fault: fmt.Sprintf("%s, which %s refuses", fault, m.host), Advice: advice})
}

// warn reports what only some versions of the host, or some ways to install, refuse.
func (m *manifest) warn(n *data.Node, subject, fault, advice string) {
	m.report(n, fact.Defect{Rule: fact.InvalidManifest, Subject: subject, Fault: fault, Advice: advice, Warning: true})
}

// exists reports a path from a folder that leads nowhere, unless a build or an install may make it.
func (m *manifest) exists(n *data.Node, folder, written string) bool {
	target := path.Join(folder, written)
	if !m.Lacks(target) {
		return true
	}
	isCompiled := strings.HasSuffix(target, "js") && m.Has(path.Join(folder, "tsconfig.json")) && !m.Has(path.Dir(target))
	if !isCompiled && !m.Ignores(target) && !m.IsOutput(target) && !strings.ContainsAny(written, "*?{$") {
		advice := "add it, or correct the path"
		if likeliest := m.Likeliest(target); likeliest != "" {
			advice = "did you mean " + likeliest + "?"
		}
		m.report(n, fact.Defect{Rule: fact.InvalidManifest, Subject: written, Advice: advice,
			Fault: fmt.Sprintf("`%s` leads to %s, which is not in the repo, so %s cannot load it", written, target, m.host)})
	}
	return false
}
