package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/config"
)

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write meshcheck.yaml from the repo map or the sibling folders",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("config") {
				return errors.New("init writes " + config.FileName + " at the top of the current repo, so it takes no --config")
			}
			workDir, err := os.Getwd()
			if err != nil {
				return err
			}
			result, err := config.Init(workDir)
			if err != nil {
				return err
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, file := range result.Written {
				fmt.Fprintf(out, "Wrote %s from %s.\n", oneLine(file), oneLine(cmp.Or(result.From, "the sibling folders")))
			}
			fmt.Fprintln(out)
			for _, repo := range result.Repos {
				fmt.Fprintf(out, "  %s\t%s\t%s\t%s\n", oneLine(repo.Name), repo.Role, repo.Visibility, oneLine(repo.GivenPath))
			}
			fmt.Fprintln(out)
			for _, note := range result.Notes {
				fmt.Fprintln(out, "Note:", oneLine(note))
			}
			fmt.Fprintln(out, "Check the roles and visibilities, then run: meshcheck doctor")
			return out.Flush()
		},
	}
}
