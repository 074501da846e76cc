package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh"
)

func newSurfaceCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "surface REPO",
		Short: "Print what a repo declares, as a surface file",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("surface takes the name of one repo of the mesh; meshcheck doctor lists them")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			// A surface file has one format, whichever of these is asked for.
			return o.inMesh([]string{"json", "text"}, func(s *session) error {
				surface, gaps, err := s.Surface(cmd.Context(), args[0])
				for _, gap := range gaps {
					fmt.Fprintln(cmd.ErrOrStderr(), "meshcheck:", oneLine(leakguard.Mask(gap)))
				}
				if err != nil {
					return fromMesh(err)
				}
				mesh.MaskSecrets(surface)
				if err := surface.Write(cmd.OutOrStdout()); err != nil {
					return incomplete{err}
				}
				if len(gaps) > 0 {
					return exitCode(exitIncomplete)
				}
				return nil
			})
		},
	}
}
