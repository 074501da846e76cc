package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/apply"
	"github.com/meshcheck/meshcheck/mesh/github"
	"github.com/meshcheck/meshcheck/mesh/propose"
)

type applyOptions struct {
	*options
	approve string
	pr      bool
}

func newApplyCommand(shared *options) *cobra.Command {
	o := &applyOptions{options: shared}
	cmd := &cobra.Command{
		Use:   "apply PLAN",
		Short: "Commit a plan to a new branch in each repo, or open pull requests",
		Long: `apply writes a plan that propose made. It checks every repo and runs the leak
guard again before it writes to any, and leaves work trees, indexes and current
branches alone. On a terminal it asks repo by repo; elsewhere it needs --approve.`,
		Example: `  meshcheck apply plan.json
  meshcheck apply plan.json --approve DIGEST --pr`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("apply takes one plan, which `meshcheck propose --out PLAN` writes")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.inMesh([]string{"text", "json"}, func(s *session) error { return o.run(cmd, s, args[0]) })
		},
	}
	cmd.Flags().StringVar(&o.approve, "approve", "", "approve the plan with the `DIGEST` that propose showed")
	cmd.Flags().BoolVar(&o.pr, "pr", false, "open draft pull requests, with the token in GITHUB_TOKEN or GH_TOKEN")
	return cmd
}

func (o *applyOptions) run(cmd *cobra.Command, s *session, file string) error {
	refuse := func(reason string) error {
		fmt.Fprintln(cmd.ErrOrStderr(), "meshcheck: refused:", printable(reason))
		return exitCode(exitFailed)
	}
	plan, err := propose.Read(file, "")
	if errors.Is(err, propose.ErrEdited) {
		return refuse(propose.ErrEdited.Error())
	} else if err != nil {
		return err
	}
	var ask apply.Ask
	switch {
	case cmd.Flags().Changed("approve"):
		if !strings.EqualFold(strings.TrimSpace(o.approve), plan.Digest()) {
			return refuse("--approve is not the digest of this plan, so this is not the plan that was approved; give the whole digest that propose showed for it")
		}
	case isTerminal(cmd.InOrStdin()) && isTerminal(cmd.ErrOrStderr()):
		ask = askOn(cmd.InOrStdin(), cmd.ErrOrStderr(), o.isPublic(s.config, s.workDir))
	default:
		return refuse("there is no terminal to ask on; review the plan, and pass --approve with the digest that propose showed")
	}
	var client *github.Client
	if o.pr {
		if client, err = newGitHubClient(cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	results := s.Apply(cmd.Context(), plan, client, ask)
	if o.format == "json" {
		err = writeJSON(cmd.OutOrStdout(), struct {
			Version int             `json:"version"`
			Applied []*apply.Result `json:"applied"`
		}{1, append([]*apply.Result{}, results...)})
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), appliedText(results))
	}
	if err != nil {
		return incomplete{err}
	}
	return appliedCode(results)
}

func newGitHubClient(stderr io.Writer) (*github.Client, error) {
	settings := github.FromEnv()
	if settings.Token == "" {
		return nil, errors.New("--pr needs a token in GITHUB_TOKEN or GH_TOKEN that may write contents and pull requests")
	}
	settings.Wait = func(ctx context.Context, pause time.Duration) error {
		if pause > 2*time.Second {
			fmt.Fprintf(stderr, "meshcheck: waiting %s for GitHub's rate limit\n", pause.Round(time.Second))
		}
		return github.Sleep(ctx, pause)
	}
	return github.New(settings)
}

func hasStatus(results []*apply.Result, statuses ...apply.Status) bool {
	return slices.ContainsFunc(results, func(r *apply.Result) bool { return slices.Contains(statuses, r.Status) })
}

func appliedCode(results []*apply.Result) exitCode {
	switch {
	case hasStatus(results, apply.Refused, apply.Blocked):
		return exitFailed
	case hasStatus(results, apply.Failed):
		return exitIncomplete
	case hasStatus(results, apply.Declined) && !hasStatus(results, apply.Committed, apply.Opened):
		return exitFailed
	}
	return exitPassed
}
