package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/mesh/source"
	"github.com/meshcheck/meshcheck/scenarios/hosts"
)

func newHostsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hosts", Short: "Manage the programs that integrations are driven with", Args: strayArguments}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(&cobra.Command{
		Use:       "install [HOST...]",
		Short:     "Put Bun and the pinned hosts into the cache, from npm and with no install scripts",
		ValidArgs: hosts.Runtimes(),
		RunE:      installHosts,
	})
	return cmd
}

func installHosts(cmd *cobra.Command, names []string) error {
	ctx, release := interruptible(cmd)
	defer release()
	cache, err := source.DefaultCacheDir()
	if err != nil {
		return incomplete{err}
	}
	all := len(names) == 0
	if all {
		names = hosts.Runtimes()
	}
	var runtimes []*hosts.Runtime
	for _, name := range report.Distinct(names) {
		runtime, err := hosts.Bundled(name, cache)
		if err != nil {
			return err
		}
		if !all || runtime.IsAvailable() {
			runtimes = append(runtimes, runtime)
		}
	}
	if failures := hosts.InstallMissing(ctx, runtimes, newProgress(cmd.ErrOrStderr())); len(failures) > 0 {
		return incomplete{fmt.Errorf("%s could not be installed", report.Plural(len(failures), "host"))}
	}
	for _, runtime := range runtimes {
		fmt.Fprintln(cmd.OutOrStdout(), runtime.Folder)
	}
	return nil
}
