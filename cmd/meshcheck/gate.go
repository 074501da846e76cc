package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/actions"
	"github.com/meshcheck/meshcheck/mesh/gate"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

type gateOptions struct {
	*options
	scenarios, noComment bool
	sarif                string
}

func newGateCommand(shared *options) *cobra.Command {
	o := &gateOptions{options: shared}
	cmd := &cobra.Command{
		Use:   "gate",
		Short: "In GitHub Actions, fail on what the event's change breaks or leaks",
		Long: `gate runs the change matrix, the audit and the leak guard for a pull request, a merge group
or a push, by the config of the base commit. It reads GitHub's variables, GITHUB_TOKEN for
this repo, and MESHCHECK_TOKEN for the others.`,
		Example: `  meshcheck gate
  meshcheck gate --scenarios --sarif meshcheck.sarif`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, release := interruptible(cmd)
			defer release()
			cmd.SetErr(actions.Log{To: cmd.ErrOrStderr()})
			return o.gate(ctx, cmd)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.scenarios, "scenarios", false, "also run the scenarios, on the fake sandbox")
	flags.StringVar(&o.sarif, "sarif", "", "also write the findings to a SARIF `FILE`")
	flags.BoolVar(&o.noComment, "no-comment", false, "leave no comment on the pull request")
	return cmd
}

var gateCodes = map[gate.Status]exitCode{gate.Pass: exitPassed, gate.Fail: exitFailed, gate.Incomplete: exitIncomplete, gate.Waiting: exitIncomplete}

func (o *gateOptions) gate(ctx context.Context, cmd *cobra.Command) error {
	if err := o.validate("text"); err != nil {
		return err
	}
	if len(o.refs) > 0 {
		return errors.New("the gate takes no --ref: the event names this repo's commits, and \"Pairs with\" in the description a sibling's")
	}
	event, err := actions.ReadEvent()
	if err != nil {
		return err
	}
	result, failure := o.judge(ctx, cmd, event)
	if result == nil { // it is reported like any result, so that no earlier comment stands
		result = gate.NewResult(event, gate.Incomplete)
		result.Gaps = strings.Split(leakguard.Mask(failure.Error()), "\n")
	}
	code := gateCodes[result.Gate.Status]
	if gate.IsUsage(failure) && code != exitFailed {
		code = exitUsage
	}
	if err := o.publish(ctx, cmd, event, result); err != nil {
		if fmt.Fprintln(cmd.ErrOrStderr(), "meshcheck:", oneLine(err.Error())); code == exitPassed {
			code = exitIncomplete
		}
	}
	return code
}

func (o *gateOptions) judge(ctx context.Context, cmd *cobra.Command, event *actions.Event) (result *gate.Result, err error) {
	defer func() {
		if recover() != nil { // its values may be private
			err = errors.New("meshcheck failed, which is worth a bug report; meshcheck --base REF --audience private, on your own machine, shows where")
		}
	}()
	settings := gate.Options{
		Event: event, Config: o.config, FailOnMissing: o.failOn == "missing", GitHub: github.FromEnv(), SiblingToken: source.Token(),
		Mesh: mesh.Options{Public: o.audience == "public", Refs: map[string]string{}, Builtins: scenarios.Contracts()},
	}
	if settings.WorkDir, err = os.Getwd(); err != nil {
		return nil, err
	}
	if o.noCache {
		settings.Mesh.CacheDir, err = os.MkdirTemp("", "meshcheck-")
		defer os.RemoveAll(settings.Mesh.CacheDir)
	} else {
		settings.Mesh.CacheDir, err = source.DefaultCacheDir()
	}
	if err != nil {
		return nil, err
	}
	if o.scenarios {
		settings.Scenarios = func(ctx context.Context, w gate.World, keys []string) (*report.Report, error) {
			return conformWorld(ctx, cmd, w, keys)
		}
	}
	return gate.Run(ctx, settings)
}

// conformWorld runs the scenarios of a mesh that the gate has staged.
func conformWorld(ctx context.Context, cmd *cobra.Command, w gate.World, keys []string) (*report.Report, error) {
	shared := &options{staged: &w, failOn: "broken", audience: map[bool]string{true: "public", false: "private"}[w.Options.Public]}
	var patterns []string
	for _, key := range keys {
		patterns = append(patterns, "^"+regexp.QuoteMeta(key)+"$")
	}
	o := &conformOptions{options: shared, mayLackScenarios: true, maxSandboxes: live.DefaultMaxSandboxes, pattern: strings.Join(patterns, "|")}
	return o.conform(ctx, cmd, nil)
}
