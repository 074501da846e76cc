package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh"
)

//go:embed demo.txtar
var demoArchive []byte

func newDemoCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Unpack an example mesh, by default into a temporary folder, and check --egress on it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.validate(reportFormats...); err != nil {
				return err
			}
			dir, err := demoFolder(args)
			if err != nil {
				return err
			}
			archive := txtar.Parse(demoArchive)
			if err := unpackDemo(cmd.Context(), archive, dir); err != nil {
				return incomplete{err}
			}
			return showDemo(cmd, *o, dir, string(archive.Comment))
		},
	}
}

func demoFolder(args []string) (string, error) {
	if len(args) == 0 {
		return os.MkdirTemp("", "meshcheck-demo-")
	}
	if entries, err := os.ReadDir(args[0]); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; name a new or empty folder", args[0])
	} else if err != nil && !os.IsNotExist(err) {
		return "", err
	}
	return filepath.Abs(args[0])
}

// unpackDemo makes a git repo of each top folder of the archive.
func unpackDemo(ctx context.Context, archive *txtar.Archive, dir string) error {
	if err := txtar.Write(archive, dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && entry.IsDir() {
			err = commitAll(ctx, filepath.Join(dir, entry.Name()), "meshcheck demo", "Start the example")
		}
	}
	return err
}

// commitAll runs git with none of the user's settings, which may sign commits, run hooks or name another repo.
func commitAll(ctx context.Context, dir, author, message string) error {
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env = append(env, "GIT_"+role+"_NAME="+author, "GIT_"+role+"_EMAIL=demo@example.com", "GIT_"+role+"_DATE=2027-01-01T12:00:00Z")
	}
	for _, args := range [][]string{{"init", "--initial-branch=main"}, {"add", "."}, {"commit", "--message=" + message}} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir, git.Env = dir, env
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args[0], err, output)
		}
	}
	return nil
}

func showDemo(cmd *cobra.Command, o options, dir, tour string) error {
	// The example's private repo holds nothing private, so CI need not hide it.
	if o.config = ""; o.audience == "" {
		o.audience = "private"
	}
	s, err := o.open(dir)
	if err != nil {
		return err
	}
	defer s.close()
	r, err := s.Query(cmd.Context(), mesh.Query{Flags: []string{"--egress"}})
	if err != nil {
		return fromMesh(err)
	}
	guide := cmd.OutOrStdout()
	if o.format != "text" {
		guide = cmd.ErrOrStderr()
	}
	fmt.Fprintf(guide, "Unpacked an example product, five git repos, into %s\n\n$ cd %s\n$ meshcheck --flag --egress\n", dir, shellQuoted(dir))
	if err := o.write(cmd.OutOrStdout(), r, r.Outcome(false)); err != nil {
		return incomplete{err}
	}
	fmt.Fprintf(guide, "\n%s", tour)
	return nil
}

func shellQuoted(word string) string {
	if !strings.ContainsAny(word, " \t\n'\"\\$`&;|<>()*?[]#~!{}") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
