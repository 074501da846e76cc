package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/report"
)

type releaseOptions struct {
	conformOptions
	lock, writeLock, evidence, part string
	since                           []string
	listParts                       bool

	versions *mesh.Versions
	header   report.Release
	// shares holds each check's.
	shares map[string][]string
}

func newReleaseCommand(shared *options) *cobra.Command {
	o := &releaseOptions{conformOptions: conformOptions{options: shared, mayLackScenarios: true}}
	cmd := &cobra.Command{
		Use:   "release",
		Short: "Say whether these versions of the repos can ship together, and write the evidence",
		Long: `release checks each repo at its --ref, or at HEAD: the audit, the surfaces that changed since
its last tag, the leak guard on what is public since then, and the scenarios.`,
		Example: `  meshcheck release --ref cli=v1.4.0 --cli ./bin/acme
  meshcheck release --write-lock release.lock
  meshcheck release --lock release.lock --live`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, release := interruptible(cmd)
			defer release()
			return o.release(ctx, cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.lock, "lock", "", "take the commits from a lock `FILE`")
	flags.StringVar(&o.writeLock, "write-lock", "", "write the commits to a lock `FILE`")
	flags.StringArrayVar(&o.since, "since", nil, "a repo's last release, as `REPO=REF` (default: its last tag)")
	flags.BoolVar(&o.listParts, "list-parts", false, "check nothing, and print the names of the parts as JSON")
	flags.StringVar(&o.part, "part", "", "run only the part with this `NAME`, and print the JSON report that merge takes")
	o.registerTarget(cmd, "compare the CLI built at `PATH` with its source, and run the scenarios on it")
	registerEvidence(cmd, &o.evidence)
	cmd.MarkFlagsMutuallyExclusive("lock", "since")
	cmd.MarkFlagsMutuallyExclusive("list-parts", "part", "out")
	return cmd
}

func (o *releaseOptions) release(ctx context.Context, cmd *cobra.Command) error {
	if !cmd.Flags().Changed("fail-on") {
		o.failOn = "missing"
	}
	if o.part != "" && o.format == "" {
		o.format = "json"
	}
	if _, err := o.prepare(cmd); err != nil {
		return err
	}
	o.requiresAll = true
	if err := o.inMesh(conformFormats, func(s *session) error { return o.pin(ctx, cmd, s) }); err != nil {
		return err
	}
	if o.listParts {
		return o.printParts(ctx, cmd)
	}
	if o.part != "" {
		r, err := o.runPart(ctx, cmd)
		if err != nil {
			return err
		}
		return o.conclude(cmd, r, nil)
	}
	wholes := map[string]*report.Report{}
	for _, check := range o.header.Checks {
		r, err := o.runCheck(ctx, cmd, check.Name, nil)
		if err != nil {
			return err
		}
		wholes[check.Name] = r
	}
	if ctx.Err() != nil {
		return incomplete{errors.New("the run was interrupted")}
	}
	return o.concludeRelease(cmd, joinRelease(o.header, wholes), o.evidence)
}

// runCheck runs a check on some of its shares, or with nil on all. Each has a mesh of its own, as it would in a job of its own.
func (o *releaseOptions) runCheck(ctx context.Context, cmd *cobra.Command, check string, shares []string) (r *report.Report, err error) {
	if check == report.ScenariosCheck {
		o.integrations = shares
		return o.conform(ctx, cmd, nil)
	}
	err = o.inMesh(conformFormats, func(s *session) (err error) {
		switch check {
		case report.AuditCheck:
			r, err = s.Audit(ctx, shares, false)
		case report.LeaksCheck:
			r, err = s.Leaks(ctx, mesh.LeakCheck{Repos: shares, Released: o.versions.Repos})
		case report.CLICheck:
			r, err = s.MatchBinary(ctx, o.settings.CLI)
		default:
			r, err = o.checkSurfaces(ctx, s)
		}
		if err == nil && shares != nil && r.Part == nil {
			r.Part = &report.Part{Check: check, Covers: shares, Of: shares, Repos: s.Names(), Folders: r.Folders, Missing: r.Withheld.Missing}
		}
		o.stamp(r, s)
		return fromMesh(err)
	})
	return r, err
}

func (o *releaseOptions) checkSurfaces(ctx context.Context, s *session) (*report.Report, error) {
	r, err := s.Released(ctx, o.versions.Repos)
	if err != nil {
		return nil, err
	}
	breaks, err := s.Breaks(ctx, o.versions.Repos)
	if err != nil {
		return nil, err
	}
	if r.Gaps = append(r.Gaps, o.versions.Gaps...); len(breaks.Findings) > 0 {
		o.header.Breaks = breaks.Findings
	}
	if breaks.Withheld.Errors > 0 {
		r.Notes = append(r.Notes, "this release breaks the last release of a private repo; --audience private shows where")
	}
	return r, nil
}

// parts lists each check that cannot be split, and CHECK/SHARE for the others.
func (o *releaseOptions) parts(ctx context.Context) (names []string, err error) {
	suite, err := o.openSuite(ctx, nil, true)
	if err != nil {
		return nil, err
	}
	defer suite.close()
	o.shares[report.ScenariosCheck] = suite.shares()
	for _, check := range o.header.Checks {
		if o.shares[check.Name] == nil {
			names = append(names, check.Name)
		}
		for _, share := range o.shares[check.Name] {
			names = append(names, check.Name+"/"+share)
		}
	}
	return names, nil
}

func (o *releaseOptions) printParts(ctx context.Context, cmd *cobra.Command) error {
	names, err := o.parts(ctx)
	if err != nil {
		return err
	}
	return json.NewEncoder(cmd.OutOrStdout()).Encode(names)
}

func (o *releaseOptions) runPart(ctx context.Context, cmd *cobra.Command) (*report.Report, error) {
	check, share, _ := strings.Cut(o.part, "/")
	isListed := slices.ContainsFunc(o.header.Checks, func(c report.ReleaseCheck) bool { return c.Name == check })
	if shares := o.shares[check]; !isListed || (check != report.ScenariosCheck && share != "" && !slices.Contains(shares, share)) || (share == "" && (shares != nil || check == report.ScenariosCheck)) {
		return nil, fmt.Errorf("--part %s: there is no such part; --list-parts names them", o.part)
	}
	r, err := o.runCheck(ctx, cmd, check, []string{cmp.Or(share, check)})
	if err != nil {
		return nil, err
	}
	r.Release = &o.header
	return r, nil
}
