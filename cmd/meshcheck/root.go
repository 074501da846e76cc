package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/report"
)

type checkOptions struct {
	*options
	query mesh.Query
	named map[contract.Kind]*[]string
	base  string
}

var namedKindHelp = map[contract.Kind]string{
	contract.FieldKind:  "a wire field's `NAME`, or Type.name",
	contract.ErrorKind:  "an error `CODE` of the API",
	contract.StateKind:  "a lifecycle state's `NAME`, or Type.name",
	contract.LimitKind:  "a maximum or a default, by the `NAME` of its field, flag or constant",
	contract.MethodKind: "an SDK method's `NAME`, or Class.name",
	contract.ToolKind:   "an agent tool's or a slash command's `NAME`",
	contract.EnvKind:    "an environment variable's `NAME`",
}

func newCheckOptions(shared *options) *checkOptions {
	return &checkOptions{options: shared, named: map[contract.Kind]*[]string{}, query: mesh.Query{Named: map[contract.Kind][]string{}}}
}

func newRootCommand() *cobra.Command {
	o := newCheckOptions(&options{})
	root := &cobra.Command{
		Use:   "meshcheck",
		Short: "Check the repos of one product against each other",
		Long: `meshcheck shows which repos of a product have a flag, an endpoint or another
shared surface, which still miss it, and which use it wrongly. With no surface
named, it checks what the current repo's change touches.`,
		Example: `  meshcheck --flag --egress
  meshcheck --flag --name --command "sandbox create"
  meshcheck --endpoint "POST /v1/sandboxes/:id/fork"
  meshcheck --base origin/main`,
		Version:       version(),
		Args:          strayArguments,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.readQuery(); err != nil {
				return err
			}
			return o.inMesh(reportFormats, func(s *session) error {
				r, err := o.check(cmd.Context(), s)
				return o.conclude(cmd, r, err)
			})
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if name, unknown := strings.CutPrefix(err.Error(), "unknown flag: "); unknown && cmd == root {
			return fmt.Errorf("%w; to ask about a flag of your product, write --flag %s", err, name)
		}
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	o.register(root)
	o.registerQuery(root, "show the matrix of")
	o.registerUnverified(root)
	root.AddCommand(newAuditCommand(o.options), newLeaksCommand(o.options), newSurfaceCommand(o.options), newInitCommand(), newDoctorCommand(o.options), newDemoCommand(o.options))
	root.AddCommand(newConformCommand(o.options), newFakeCommand(o.options), newProposeCommand(o.options), newHostsCommand())
	root.AddCommand(newApplyCommand(o.options), newGateCommand(o.options), newReleaseCommand(o.options), newMergeCommand(o.options))
	return root
}

// registerQuery adds the flags that name surfaces, and --base.
func (o *checkOptions) registerQuery(cmd *cobra.Command, verb string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&o.query.Flags, "flag", nil, verb+" a flag's `NAME`, with or without its dashes")
	flags.StringArrayVar(&o.query.Commands, "command", nil, verb+" a command's `PATH`, or narrow --flag to it")
	flags.StringArrayVar(&o.query.Endpoints, "endpoint", nil, verb+" an endpoint, as \"`METHOD /path`\"")
	for _, kind := range contract.NamedKinds {
		o.named[kind] = flags.StringArray(string(kind), nil, verb+" "+namedKindHelp[kind])
	}
	flags.StringArrayVar(&o.query.Symbols, "symbol", nil, verb+" a `NAME` of any kind")
	flags.StringVar(&o.base, "base", "", "the `REF` that the change is measured from (default: origin/HEAD, main or master)")
}

func (o *checkOptions) readQuery() error {
	for kind, names := range o.named {
		o.query.Named[kind] = *names
	}
	if o.base != "" && !o.query.IsEmpty() {
		return errors.New("--base checks a change, so it does not go with a named surface; use --ref REPO=REF to ask about another version")
	}
	return nil
}

func strayArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 && cmd.Flags().NFlag() == 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], similar[0])
	}
	if cmd.Flags().NFlag() == 0 {
		return fmt.Errorf("unknown command %q; to ask about a name of your product, write --symbol %[1]q", strings.Join(args, " "))
	}
	return fmt.Errorf("unknown command %q; a name of several words needs quotes, as in --command \"sandbox edit\"", args[0])
}

func (o *checkOptions) check(ctx context.Context, s *session) (*report.Report, error) {
	if o.query.IsEmpty() {
		return s.Changes(ctx, o.base)
	}
	return s.Query(ctx, o.query)
}

// conclude prints the result of a check, and returns its exit code.
func (o *options) conclude(cmd *cobra.Command, r *report.Report, err error) error {
	if err != nil {
		return fromMesh(err)
	}
	outcome := r.Outcome(o.failOn == "missing")
	if err := o.write(cmd.OutOrStdout(), r, outcome); err != nil {
		return incomplete{err}
	}
	return map[report.Outcome]exitCode{report.Passed: exitPassed, report.Failed: exitFailed, report.Incomplete: exitIncomplete}[outcome]
}
