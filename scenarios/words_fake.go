package scenarios

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/fake/api"
)

// The words that steer the fake.

func (s step) clock() error {
	d, err := time.ParseDuration(s.args[0])
	if err != nil || d <= 0 {
		return fmt.Errorf("%q is no time to move ahead by; write one such as 10m", s.args[0])
	}
	s.fake.Advance(d)
	return nil
}

// readSettings reads arguments of the form KEY=VALUE, or KEY for a switch, into what declare binds them to.
func readSettings(args []string, declare func(*flag.FlagSet)) error {
	settings := flag.NewFlagSet("", flag.ContinueOnError)
	settings.SetOutput(io.Discard)
	declare(settings)
	for _, arg := range args {
		if settings.Parse([]string{"-" + arg}) != nil || strings.HasPrefix(arg, "-") || arg == "" {
			var keys []string
			settings.VisitAll(func(f *flag.Flag) { keys = append(keys, f.Name+f.Usage) })
			return fmt.Errorf("%q is not accepted; use %s", arg, strings.Join(keys, ", "))
		}
	}
	return nil
}

func (s step) fault() error {
	f := api.Fault{Route: s.args[0] + " " + s.args[1]}
	err := readSettings(s.args[2:], func(settings *flag.FlagSet) {
		settings.IntVar(&f.Status, "status", 0, "=CODE")
		settings.BoolVar(&f.Drop, "drop", false, "")
		settings.BoolVar(&f.Fail, "fail", false, "")
		settings.DurationVar(&f.Delay, "delay", 0, "=DURATION")
		settings.Int64Var(&f.AfterBytes, "after", 0, "=BYTES")
		settings.IntVar(&f.Times, "times", 1, "=COUNT")
		settings.IntVar(&f.Skip, "skip", 0, "=COUNT")
		settings.StringVar(&f.Contains, "contains", "", "=TEXT")
	})
	if err != nil {
		return err
	}
	return s.fake.Inject(f)
}

func (s step) quota() error {
	q := s.fake.State().Quotas
	err := readSettings(s.args, func(settings *flag.FlagSet) {
		for kind, limit := range map[string]*int{"sandboxes": &q.Sandboxes, "networks": &q.Networks, "disks": &q.Disks, "templates": &q.Templates} {
			settings.IntVar(limit, kind, *limit, "=COUNT")
		}
	})
	if err == nil && min(q.Sandboxes, q.Networks, q.Disks, q.Templates) < 0 {
		err = errors.New("a quota is a count, or 0 for no limit")
	}
	if err == nil {
		s.fake.SetQuotas(q)
	}
	return err
}

func (s step) host() error {
	host := api.Host{Name: s.args[0]}
	if len(s.args) > 1 {
		host.Body = s.args[1]
	}
	return s.fake.AddHost(host)
}
