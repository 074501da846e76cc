package main

import (
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/report"
)

type diagnosis struct {
	Version int           `json:"version"`
	Config  string        `json:"config"`
	Repos   []mesh.Health `json:"repos"`
	Gaps    []string      `json:"gaps,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
}

func newDoctorCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show what meshcheck can read of each repo, and how to mend the rest",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, err := exec.LookPath("git"); err != nil {
				return incomplete{fmt.Errorf("meshcheck needs git; install it: %w", err)}
			}
			return o.inMesh([]string{"text", "json"}, func(s *session) error {
				repos, err := s.Doctor(cmd.Context())
				if err != nil {
					return fromMesh(err)
				}
				d := diagnose(s, repos)
				if mesh.MaskSecrets(d); o.format == "json" {
					err = writeJSON(cmd.OutOrStdout(), d)
				} else {
					err = d.writeText(cmd.OutOrStdout())
				}
				if err == nil && len(d.Gaps) > 0 {
					return exitCode(exitIncomplete)
				}
				return err
			})
		},
	}
}

func diagnose(s *session, repos []mesh.Health) *diagnosis {
	d := &diagnosis{Version: report.Version, Repos: repos, Notes: s.config.Warnings}
	d.Config, _ = filepath.Rel(s.workDir, s.config.File)
	for _, repo := range repos {
		d.Gaps, d.Notes = append(d.Gaps, repo.Problems...), append(d.Notes, repo.Notes...)
	}
	if len(s.config.Current(s.workDir)) == 0 {
		d.Notes = append(d.Notes, "this folder is in none of the repos, so only named surfaces can be checked from here")
	}
	if s.config.FromRepoMap {
		d.Notes = append(d.Notes, "the mesh comes from a repo map; meshcheck init turns it into a config that you can extend")
	}
	return d
}

func (d *diagnosis) writeText(w io.Writer) error {
	t := &textWriter{Style: styleOf(w)}
	outcome := report.Passed
	if len(d.Gaps) > 0 {
		outcome = report.Incomplete
	}
	fmt.Fprintf(t, "%s  %s in %s\n", t.SGR(outcomeColors[outcome], outcomeLabels[outcome]), report.Plural(len(d.Repos), "repo"), oneLine(d.Config))
	t.section("Repos", func(columns io.Writer) {
		for _, repo := range d.Repos {
			state := t.Paint(matrix.Present, "readable")
			if !repo.Readable {
				state = t.Paint(matrix.Unknown, "unreadable")
			}
			row := fmt.Sprintf("  %s\t%s\t%s\t%s\t%s %s\t%s", oneLine(repo.Repo), repo.Role, repo.Visibility, state, repo.Commit, repo.Date, oneLine(repo.Found))
			fmt.Fprintln(columns, strings.TrimRight(row, "\t "))
		}
	})
	t.list("To mend", d.Gaps)
	t.list("Notes", d.Notes)
	_, err := t.WriteTo(w)
	return err
}
