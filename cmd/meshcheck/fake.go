package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/meshcheck/meshcheck/mesh/config"
	"github.com/meshcheck/meshcheck/scenarios"
	"github.com/meshcheck/meshcheck/scenarios/fake"
	"github.com/meshcheck/meshcheck/scenarios/fake/api"
	"github.com/meshcheck/meshcheck/scenarios/fake/cli"
)

type fakeOptions struct {
	*options
	fake.Command
}

func newFakeCommand(shared *options) *cobra.Command {
	o := &fakeOptions{options: shared}
	cmd := &cobra.Command{
		Use:   "fake [-- CMD...]",
		Short: "Serve a fake sandbox control plane, or run a command against one",
		Long: `Alone, fake serves on loopback until it is interrupted, and prints the variables
that point clients at it. With CMD, it runs that with those variables, without
your credentials, with a temporary HOME and with the fake ` + cli.Name + ` on PATH, then
cleans up and exits with CMD's code. On Linux, CMD has no route off the machine.`,
		Example: `  meshcheck fake
  meshcheck fake -- npm test
  meshcheck fake -- ` + cli.Name + ` sandbox shapes`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("the command to run goes after two dashes: meshcheck fake -- %s", args[0])
			}
			if len(args) == 0 && cmd.ArgsLenAtDash() == 0 { // an empty $CMD would otherwise serve for ever
				return errors.New("no command follows the two dashes; to serve until Ctrl-C, leave them out")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.validate("text", "json"); err != nil {
				return err
			}
			if len(args) > 0 {
				return o.run(cmd, args)
			}
			if len(o.Readable)+len(o.Writable) > 0 {
				return errors.New("--read and --write need a command: meshcheck fake --read PATH -- CMD")
			}
			return o.serve(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&o.Port, "port", 0, "the loopback `PORT` (default: a free one)")
	flags.BoolVar(&o.Strict, "strict", false, "refuse a create that names no rootfs, as the server's source does")
	flags.StringArrayVar(&o.Readable, "read", nil, "let CMD read a `PATH` in a home or temporary folder")
	flags.StringArrayVar(&o.Writable, "write", nil, "let CMD write to a `PATH` outside the working folder")
	return cmd
}

func (o *fakeOptions) run(cmd *cobra.Command, args []string) error {
	o.Argv, o.Stdin, o.Stdout, o.Stderr = args, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	if err := o.followMesh(cmd.Context(), o.Stderr); err != nil {
		return err
	}
	code, err := o.Run()
	if err != nil {
		return incomplete{err}
	}
	return exitCode(code)
}

// followMesh gives the fake CLI the commands of the mesh's own, if there is one.
func (o *fakeOptions) followMesh(ctx context.Context, stderr io.Writer) error {
	workDir, err := os.Getwd()
	if err != nil {
		return err
	}
	private := *o.options
	private.audience = "private"
	s, err := private.open(workDir)
	if errors.Is(err, config.ErrNotFound) && len(o.refs) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	defer s.close()
	product, err := scenarios.Recognize(ctx, s.config, s.Mesh)
	if err != nil {
		return fromMesh(err)
	}
	// CMD's output is not ours to filter, and the fake CLI's help would show a private CLI's commands.
	if product.CLI != nil && product.CLI.Visibility != config.Public && o.isPublic(s.config, workDir) {
		product = scenarios.Product{Notes: []string{"the mesh's CLI is private, so for a public audience the fake CLI follows the bundled contract"}}
	}
	for _, note := range append(product.Gaps, product.Notes...) {
		fmt.Fprintln(stderr, "meshcheck:", note)
	}
	o.Contract = product.Contract
	return nil
}

func (o *fakeOptions) serve(ctx context.Context, stdout, stderr io.Writer) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	server, err := api.Start(api.Options{Port: o.Port, Strict: o.Strict})
	if err != nil {
		return incomplete{err}
	}
	if why := server.NoGuests(); why != nil {
		fmt.Fprintln(stderr, "meshcheck: sandboxes can run no commands:", why)
	}
	if err = o.announce(stdout, server); err == nil {
		<-ctx.Done()
	}
	if err = errors.Join(err, server.Close()); err != nil {
		return incomplete{err}
	}
	return nil
}

// announce writes all at once, so that a reader who sees the start has the whole.
func (o *fakeOptions) announce(w io.Writer, server *api.Server) error {
	if o.format == "text" {
		_, err := fmt.Fprintf(w, "# A fake control plane at %s, with the key %s. Ctrl-C ends it.\nexport %s\n", server.URL, server.Key, strings.Join(server.Env(), "\nexport "))
		return err
	}
	env := map[string]string{}
	for _, pair := range server.Env() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return json.NewEncoder(w).Encode(map[string]any{"version": 1, "url": server.URL, "key": server.Key, "env": env, "guests": server.NoGuests() == nil})
}
