package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
	"github.com/meshcheck/meshcheck/mesh/source"
)

type proposeOptions struct {
	*checkOptions
	out, with string
	fixes     bool
}

func newProposeCommand(shared *options) *cobra.Command {
	o := &proposeOptions{checkOptions: newCheckOptions(shared)}
	cmd := &cobra.Command{
		Use:   "propose [--out PLAN] [--fixes [REPO...]]",
		Short: "Work out the edits that the other repos need, and write them into a plan",
		Long: `propose shows the diff that each repo needs to follow the current change or the
named surfaces, or to mend the audit's findings. What is not mechanical becomes a
task. It changes no repo: meshcheck apply does, with the plan and its digest.`,
		Example: `  meshcheck propose --out plan.json
  meshcheck propose --flag --egress
  meshcheck propose --fixes plugins --out plan.json`,
		RunE: func(cmd *cobra.Command, repos []string) error {
			if err := o.readQuery(); err != nil {
				return err
			}
			switch {
			case o.fixes && (o.base != "" || !o.query.IsEmpty()):
				return errors.New("--fixes mends what the audit finds, so it goes with neither --base nor a named surface")
			case !o.fixes && len(repos) > 0:
				return fmt.Errorf("unexpected argument %q; repos are named only after --fixes, and the plan's file by --out", repos[0])
			case cmd.Flags().Changed("with") && strings.TrimSpace(o.with) == "":
				return errors.New("--with needs a command")
			}
			return o.inMesh([]string{"text", "json", "markdown", "html"}, func(s *session) error { return o.run(cmd, s, repos) })
		},
	}
	o.registerQuery(cmd, "propose for")
	cmd.Flags().StringVar(&o.out, "out", "", "write the plan to this `FILE`")
	cmd.Flags().BoolVar(&o.fixes, "fixes", false, "mend the audit's findings, in the named repos or in all")
	cmd.Flags().StringVar(&o.with, "with", "", "a shell `COMMAND` that works on each repo's tasks, given as JSON on stdin, in a scratch copy")
	return cmd
}

func (o *proposeOptions) run(cmd *cobra.Command, s *session, repos []string) error {
	// An interrupt must get as far as removing the scratch copy.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if info, err := os.Stat(filepath.Dir(o.out)); err != nil || !info.IsDir() {
		return fmt.Errorf("--out %s: there is no folder %s", o.out, filepath.Dir(o.out))
	}
	wish := mesh.Wish{Base: o.base, Query: o.query, Fixes: o.fixes, Repos: repos}
	if o.with != "" {
		wish.With = helper(anchored(o.with, s.workDir), cmd.ErrOrStderr())
	}
	plan, r, err := s.Propose(ctx, wish)
	if err == nil && o.out != "" {
		r.PlanFile, err = o.out, plan.Write(o.out, "")
	}
	return o.conclude(cmd, r, err)
}

// anchored keeps a program that is named from the working directory runnable in another.
func anchored(command, workDir string) string {
	program, _, _ := strings.Cut(command, " ")
	if _, err := os.Stat(program); err == nil && strings.Contains(program, "/") && !filepath.IsAbs(program) {
		return shellQuoted(workDir) + "/" + command
	}
	return command
}

// helper runs the command of --with. Its copy is a repo, so that git shows the command its own edits, and finds no other repo.
func helper(command string, log io.Writer) func(context.Context, string, []byte, bool) error {
	return func(ctx context.Context, dir string, tasks []byte, isQuiet bool) error {
		if err := commitAll(ctx, dir, "meshcheck", "Make a scratch copy"); err != nil {
			return err
		}
		shell := exec.CommandContext(ctx, "sh", "-c", command)
		shell.Dir, shell.Stdin = dir, bytes.NewReader(tasks)
		if shell.Env = source.Unbound(shell.Environ()); !isQuiet {
			shell.Stdout, shell.Stderr = log, log
		}
		return shell.Run()
	}
}
