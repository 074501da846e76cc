package main

import "github.com/spf13/cobra"

func newAuditCommand(o *options) *cobra.Command {
	var writeBaseline bool
	cmd := &cobra.Command{
		Use:   "audit [REPO...]",
		Short: "Check every use of a shared surface against its declaration",
		RunE: func(cmd *cobra.Command, repos []string) error {
			return o.inMesh(reportFormats, func(s *session) error {
				r, err := s.Audit(cmd.Context(), repos, writeBaseline)
				o.stamp(r, s)
				return o.conclude(cmd, r, err)
			})
		},
	}
	cmd.Flags().BoolVar(&writeBaseline, "write-baseline", false, "accept the present findings, so that later audits fail only on new ones")
	o.registerUnverified(cmd)
	return cmd
}
