package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/baseline"
	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

// conformFormats leaves out SARIF, whose results are places in a repo.
var conformFormats = []string{"text", "json", "markdown", "junit", "html"}

type conformOptions struct {
	*options
	settings            scenarios.Options
	pattern, cli        string
	integrations        []string
	live, writeBaseline bool
	onlySweep           bool
	// mayLackScenarios is set for a release, which need not have any.
	mayLackScenarios bool
	maxSandboxes     int
}

func newConformCommand(shared *options) *cobra.Command {
	o := &conformOptions{options: shared}
	cmd := &cobra.Command{
		Use:   "conform [DIR...]",
		Short: "Run scenarios against a fake sandbox service, or a live one",
		Long: `conform drives the integrations in the mesh's repos, and runs the platform's scenarios
and those in the config's folders; or else only those in each DIR. A scenario is a
testscript in a .txtar file.`,
		Example: `  meshcheck conform
  meshcheck conform --integration pi --run firewall
  meshcheck conform ./scenarios --cli ./bin/createos`,
		RunE: func(cmd *cobra.Command, folders []string) error {
			if o.onlySweep {
				return o.sweep(cmd, folders)
			}
			ctx, release := interruptible(cmd)
			defer release()
			r, err := o.conform(ctx, cmd, folders)
			if err != nil {
				return err
			}
			return o.conclude(cmd, r, nil)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.integrations, "integration", nil, "drive only the integration with this `NAME`, or with \"platform\" all other scenarios; repeatable")
	flags.BoolVar(&o.writeBaseline, "write-baseline", false, "accept the present failures, so that later runs fail only on new ones")
	flags.StringVar(&o.pattern, "run", "", "run only the scenarios whose suite/name matches `REGEXP`")
	o.registerTarget(cmd, "put the real CLI at `PATH` in the fake one's place")
	flags.BoolVar(&o.onlySweep, "sweep", false, "with --live, run nothing and remove what killed runs on this machine have left")
	flags.IntVar(&o.settings.Jobs, "jobs", 0, "run `COUNT` scenarios at once (default: five for each core; with --live, one)")
	flags.DurationVar(&o.settings.Timeout, "timeout", 0, "give each scenario this `DURATION` (default: what it declares, else 1m, or 10m with --live)")
	flags.DurationVar(&o.settings.Patience, "wait", 0, "let an assertion wait this `DURATION` for its state (default: 10s, or 5m with --live)")
	return cmd
}

// registerTarget adds the flags that say what scenarios run against.
func (o *conformOptions) registerTarget(cmd *cobra.Command, cliHelp string) {
	flags := cmd.Flags()
	flags.StringVar(&o.cli, "cli", "", cliHelp)
	flags.BoolVar(&o.live, "live", false, "use the real control plane whose URL and key are in the environment; this may cost money")
	flags.IntVar(&o.maxSandboxes, "max-sandboxes", live.DefaultMaxSandboxes, "with --live, hold at most `COUNT` sandboxes at once")
}

// prepare checks the flags, and completes the settings from them.
func (o *conformOptions) prepare(cmd *cobra.Command) (pattern *regexp.Regexp, err error) {
	if err := o.validate(conformFormats...); err != nil {
		return nil, err
	}
	switch {
	case o.settings.Jobs < 0 || o.settings.Timeout < 0 || o.settings.Patience < 0 || o.maxSandboxes < 1:
		return nil, errors.New("--jobs, --timeout, --wait and --max-sandboxes must be above zero")
	case cmd.Flags().Changed("max-sandboxes") && !o.live:
		return nil, errors.New("--max-sandboxes goes with --live; on the fake, a script sets a limit with quota")
	}
	if pattern, err = regexp.Compile(o.pattern); err != nil {
		return nil, fmt.Errorf("--run: %w", err)
	}
	if cmd.Flags().Changed("cli") {
		if o.settings.CLI, err = exec.LookPath(o.cli); err == nil {
			o.settings.CLI, err = filepath.Abs(o.settings.CLI)
		}
		if err != nil {
			return nil, fmt.Errorf("--cli %q: %w; give the path of a program", o.cli, errors.Unwrap(err))
		}
	}
	cache, cacheErr := source.DefaultCacheDir()
	o.settings.Cache, o.settings.Hidden = cache, []string{cache}
	if o.live {
		if cacheErr != nil {
			return nil, fmt.Errorf("--live keeps a ledger in the cache: %w", cacheErr)
		}
		o.settings.Live, err = scenarios.LiveFromEnv(os.Getenv, filepath.Join(cache, "live"), o.maxSandboxes)
	}
	return pattern, err
}

func (o *conformOptions) conform(ctx context.Context, cmd *cobra.Command, folders []string) (*report.Report, error) {
	pattern, err := o.prepare(cmd)
	if err != nil {
		return nil, err
	}
	suite, err := o.openSuite(ctx, folders, len(o.integrations) > 0)
	if err != nil {
		return nil, err
	}
	defer suite.close()
	if o.writeBaseline && suite.config.File == "" {
		return nil, fmt.Errorf("--write-baseline writes beside the config, and there is %w", config.ErrNotFound)
	}
	shares, err := suite.sharesNamed(o.integrations, len(folders) > 0)
	if err != nil {
		return nil, err
	}
	scripts, ranks := suite.choose(pattern, shares)
	r := o.run(ctx, cmd, suite, scripts)
	switch known := len(suite.scripts); {
	case known == 0 && len(suite.gaps) == 0 && o.mayLackScenarios:
		r.Gaps, r.Notes = nil, []string{noScenario}
	case known == 0 && len(suite.gaps) == 0:
		r.Gaps = []string{"there is no scenario: the bundled ones are for another product; name a folder, or list it under scenarios: in " + config.FileName}
	case len(scripts) == 0 && o.pattern == "":
		r.Gaps = nil // a repo that could not be read is named below
	case len(scripts) == 0:
		r.Gaps = []string{fmt.Sprintf("--run %q matches none of the %s", o.pattern, report.Plural(known, "scenario"))}
	case len(r.NotSelected) == len(scripts) && (o.mayLackScenarios || o.format == "json" || len(o.integrations) == 0) && o.pattern == "" && len(folders) == 0:
		r.Gaps = nil // the tally tells, since other parts may have run some
	case len(r.NotSelected) == len(scripts) && (o.pattern != "" || len(folders)+len(o.integrations) > 0):
		return nil, errors.New("what was asked for cannot run in this mode: " + byReason(r.NotSelected)[0])
	}
	r.Gaps, r.Notes = append(r.Gaps, suite.gaps...), append(r.Notes, suite.notes...)
	if o.pattern != "" || len(suite.integrations) == 0 { // it would list nearly all
		r.Unreached = nil
	} else if r.Unreached != nil && suite.hidesCLI() {
		r.Unreached.Commands = nil
	}
	tally := report.Tally{Checked: len(r.Scenarios) > 0 || len(suite.scripts) == 0}
	if suite.config.File != "" {
		file := filepath.Join(filepath.Dir(suite.config.File), baseline.FileName)
		tally.Mended, err = scenarios.AcceptKnown(r, file, o.writeBaseline && ctx.Err() == nil, func(key string) bool { return !suite.private[key] })
	}
	if part := r.Conclude(report.ScenariosCheck, tally); len(o.integrations) > 0 && len(folders) == 0 && o.pattern == "" {
		r.Part, part.Covers, part.Of, part.Ranks = part, shares, suite.shares(), ranks
		o.stamp(r, suite.session)
		part.Inputs["--cli and --live"] = digestOf(fmt.Sprint(o.cli != "", o.live))
	}
	mesh.MaskSecrets(r)
	return r, err
}

const noScenario = "no scenario applies to this product"

func (o *conformOptions) run(ctx context.Context, cmd *cobra.Command, suite *suite, scripts []scenarios.Script) *report.Report {
	if o.settings.CLI == "" { // the real CLI follows nothing
		o.settings.Contract = suite.Contract
		suite.gaps, suite.notes = append(suite.gaps, suite.Gaps...), append(suite.notes, suite.Notes...)
	}
	display := newProgress(cmd.ErrOrStderr())
	defer display.clear()
	defer context.AfterFunc(ctx, display.interrupted)()
	o.settings.Progress, o.settings.Installs = display.update, display
	return scenarios.Run(ctx, scripts, o.settings)
}
