package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/source"
)

func newLeaksCommand(o *options) *cobra.Command {
	var check mesh.LeakCheck
	var messageFile string
	cmd := &cobra.Command{
		Use:   "leaks [REPO...]",
		Short: "Find secrets and private material in the public repos",
		Example: `  meshcheck leaks
  meshcheck leaks --base origin/main
  meshcheck leaks --staged`,
		RunE: func(cmd *cobra.Command, repos []string) error {
			if check.Repos = repos; cmd.Flags().Changed("base") && check.Base == "" {
				return errors.New("--base is empty; give it a ref, such as origin/main")
			}
			if cmd.Flags().Changed("message") {
				text, err := source.ReadFile(messageFile, source.MaxFileSize)
				if err != nil {
					return fmt.Errorf("--message takes the file that holds a commit message: %w", err)
				}
				check.Message = new(string(text))
			}
			return o.inMesh(reportFormats, func(s *session) error {
				r, err := s.Leaks(cmd.Context(), check)
				o.stamp(r, s)
				return o.conclude(cmd, r, err)
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&check.Base, "base", "", "check each commit since `REF`, and the work tree")
	flags.BoolVar(&check.Staged, "staged", false, "check what is staged, as a pre-commit hook does")
	flags.StringVar(&messageFile, "message", "", "check the commit message in `FILE`, as a commit-msg hook does")
	flags.BoolVar(&check.WriteBaseline, "write-baseline", false, "accept the present findings, so that later checks fail only on new ones")
	cmd.MarkFlagsMutuallyExclusive("base", "staged", "write-baseline")
	cmd.MarkFlagsMutuallyExclusive("message", "write-baseline")
	o.registerUnverified(cmd)
	return cmd
}
