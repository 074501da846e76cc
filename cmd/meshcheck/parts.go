package main

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// stamp gives a report that is a part the digests by which merge tells whether parts belong together.
func (o *options) stamp(r *report.Report, s *session) {
	if r == nil || r.Part == nil {
		return
	}
	text, _ := source.ReadFile(s.config.File, source.MaxSettingsSize) // it has been read before, or there is none
	r.Part.Inputs = map[string]string{
		"the version of meshcheck": version(),
		"the config":               digestOf(string(text)),
		"the audience":             digestOf(fmt.Sprint(o.isPublic(s.config, s.workDir))),
		"--unverified":             digestOf(fmt.Sprint(o.unverified)),
	}
	accepted, _ := baseline.Read(filepath.Join(filepath.Dir(s.config.File), baseline.FileName)) // so has this
	r.Part.Inputs["the baseline"] = digestOf(fmt.Sprint(accepted))
	for repo, commit := range s.Commits() {
		r.Part.Inputs["the commit of "+repo] = digestOf(commit)
	}
}

func digestOf(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }
