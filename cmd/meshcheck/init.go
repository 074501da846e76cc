package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/config"
)

func newInitCommand() *cobra.Command {
	var github bool
	var action string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write meshcheck.yaml from the repo map or the sibling folders",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			workDir, err := os.Getwd()
			switch {
			case err != nil:
				return err
			case github:
				return initGitHub(cmd.Context(), cmd.OutOrStdout(), workDir, cmd.Flag("config").Value.String(), action)
			case cmd.Flags().Changed("config"):
				return errors.New("init writes " + config.FileName + " at the top of the current repo, so it takes no --config")
			case cmd.Flags().Changed("action"):
				return errors.New("--action goes with --github")
			}
			return initConfig(cmd.OutOrStdout(), workDir, nil)
		},
	}
	cmd.Flags().BoolVar(&github, "github", false, "also write the gate's workflow, "+workflowFile+"; a config that exists is kept")
	cmd.Flags().StringVar(&action, "action", "", "with --github, where meshcheck's source lies, as `OWNER/REPO@REF` (default: meshcheck@main of this repo's owner)")
	return cmd
}

func initConfig(w io.Writer, workDir string, urlOf func(checkout string) string) error {
	result, err := config.InitWithURLs(workDir, urlOf)
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, file := range result.Written {
		fmt.Fprintf(out, "Wrote %s from %s.\n", oneLine(file), oneLine(cmp.Or(result.From, "the sibling folders")))
	}
	fmt.Fprintln(out)
	for _, repo := range result.Repos {
		fmt.Fprintf(out, "  %s\t%s\t%s\t%s\n", oneLine(repo.Name), repo.Role, repo.Visibility, oneLine(repo.GivenPath))
	}
	fmt.Fprintln(out)
	printNotes(out, result.Notes)
	fmt.Fprintln(out, "Check the roles and visibilities, then run: meshcheck doctor")
	return out.Flush()
}

func printNotes(out io.Writer, notes []string) {
	for _, note := range notes {
		fmt.Fprintln(out, "Note:", oneLine(note))
	}
}
