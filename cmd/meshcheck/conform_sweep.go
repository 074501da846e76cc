package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/live"
)

// sweep removes what killed live runs have left. It reads no repo, so a job that was cancelled has time for it.
func (o *conformOptions) sweep(cmd *cobra.Command, folders []string) error {
	if !o.live || len(folders)+len(o.integrations)+len(o.pattern) > 0 || o.writeBaseline {
		return errors.New("--sweep runs no scenario; write conform --live --sweep")
	}
	if err := o.validate("text"); err != nil {
		return err
	}
	if _, err := o.prepare(cmd); err != nil {
		return err
	}
	proxy, err := live.Open(cmd.Context(), *o.settings.Live)
	if err != nil {
		return incomplete{err}
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Removed %s that earlier runs had left.\n", report.Plural(len(proxy.Swept), "resource"))
	if err := errors.Join(proxy.SweepErr, proxy.Close(cmd.Context())); err != nil {
		return incomplete{err}
	}
	return nil
}
