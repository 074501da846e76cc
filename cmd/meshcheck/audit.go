package main

import "github.com/spf13/cobra"

func newAuditCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [REPO...]",
		Short: "Find every use of a command, flag or endpoint that does not exist",
		RunE: func(cmd *cobra.Command, repos []string) error {
			return o.inMesh(reportFormats, func(s *session) error {
				r, err := s.Audit(cmd.Context(), repos)
				return o.conclude(cmd, r, err)
			})
		},
	}
	o.registerUnverified(cmd)
	return cmd
}
