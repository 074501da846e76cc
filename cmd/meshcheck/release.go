package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
	if err := o.validate(reportFormats...); err != nil {
		return err
	}
	output := options{format: o.format, failOn: o.failOn}
	o.format, o.requiresAll = "json", true // the checks print nothing themselves
	if _, err := o.prepare(cmd); err != nil {
		return err
	}
	home, err := o.settle(ctx, cmd)
	if err != nil {
		return err
	}
	// The checks run beside the config, so that the paths in the evidence do not depend on the working directory.
	r, err := within(home, func() (*report.Report, error) { return o.runChecks(ctx, cmd) })
	switch {
	case err != nil || r == nil:
		return err
	case ctx.Err() != nil:
		return incomplete{errors.New("the run was interrupted")}
	case o.part != "":
		return output.conclude(cmd, r, nil)
	}
	return output.concludeRelease(cmd, r, o.evidence)
}

func within(folder string, run func() (*report.Report, error)) (*report.Report, error) {
	from, err := os.Getwd()
	if err == nil {
		err = os.Chdir(folder)
	}
	if err != nil {
		return nil, incomplete{err}
	}
	r, err := run()
	return r, errors.Join(err, os.Chdir(from))
}

// runChecks returns the report of the release or of the part. With --list-parts there is none.
func (o *releaseOptions) runChecks(ctx context.Context, cmd *cobra.Command) (*report.Report, error) {
	if err := o.inMesh(conformFormats, o.listChecks); err != nil {
		return nil, err
	}
	if o.listParts {
		return nil, o.printParts(ctx, cmd)
	}
	if o.part != "" {
		return o.runPart(ctx, cmd)
	}
	wholes := map[string]*report.Report{}
	for _, check := range o.header.Checks {
		r, err := o.runCheck(ctx, cmd, check.Name, nil)
		if err != nil {
			return nil, err
		}
		wholes[check.Name] = r
	}
	return joinRelease(o.header, wholes), nil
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
	if len(breaks.Gaps) > 0 && len(r.Gaps) == 0 {
		r.Notes = append(r.Notes, "the last releases could not be read in full, so this release may break more of them than is listed")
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
	// For the public, the header has no commit of a private repo.
	r.Release, r.Part.Inputs["the lock"] = &o.header, digestOf(o.commits())
	return r, nil
}
