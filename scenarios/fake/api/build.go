package api

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/shell"

	"github.com/meshcheck/meshcheck/scenarios/fake/guest"
)

// nominalSize is what a built template reports, since it is no ext4 image.
const nominalSize = 1 << 30

// build runs a Dockerfile's steps, in a guest from the first that needs one.
type build struct {
	server   *Server
	template *template
	machine  *guest.Guest
	env      []string
	dir      string
}

func (s *Server) startBuild(t *template, steps []instruction, fail bool) {
	ctx, discard := context.WithCancel(s.ctx)
	unseen, hurry := s.clock.timeout(ctx, transitionTime)
	t.hurry, t.discard = hurry, discard
	b := &build{server: s, template: t, dir: "/"}
	s.work.Go(func() {
		defer hurry()
		b.update(func() { t.Status = "building" })
		err := errInjected
		if !fail {
			err = b.run(ctx, steps)
		}
		if err != nil {
			b.log("error", err.Error())
		}
		<-unseen.Done()
		b.update(func() {
			if t.Status = "failed"; err == nil {
				t.Status, t.BuiltAt, t.Ext4SizeBytes, t.machine = "ready", new(s.clock.stamp()), nominalSize, b.machine
			}
		})
		if b.machine != nil {
			if err == nil {
				<-ctx.Done()
			}
			b.machine.Destroy()
		}
	})
}

func (b *build) update(change func()) {
	b.server.locked(func() {
		change()
		close(b.template.changed)
		b.template.changed = make(chan struct{})
	})
}

func (b *build) log(level, text string) {
	b.update(func() {
		for line := range strings.Lines(text) {
			b.template.log = append(b.template.log, logLine{b.server.clock.stamp(), level, strings.TrimRight(line, "\r\n"), 1})
		}
	})
}

func (b *build) run(ctx context.Context, steps []instruction) error {
	for i, step := range steps {
		b.log("info", fmt.Sprintf("Step %d/%d: %s %s", i+1, len(steps), step.name, step.text))
		if err := b.apply(ctx, step); err != nil {
			return fmt.Errorf("step %d failed: %w", i+1, err)
		}
	}
	if b.machine == nil {
		return nil
	}
	return b.machine.Pause()
}

func (b *build) apply(ctx context.Context, step instruction) error {
	if step.name == "RUN" {
		var argv []string
		if json.Unmarshal([]byte(step.text), &argv) != nil || len(argv) == 0 {
			argv = []string{"/bin/sh", "-c", step.text}
		}
		return b.execute(ctx, argv...)
	}
	if step.name != "ENV" && step.name != "ARG" && step.name != "WORKDIR" {
		return nil
	}
	env := expand.ListEnviron(append([]string{"PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}, b.env...)...)
	words, err := shell.Fields(step.text, func(name string) string { return env.Get(name).String() })
	switch {
	case err != nil || len(words) == 0:
		return fmt.Errorf("cannot read %s %q", step.name, step.text)
	case step.name == "WORKDIR":
		dir := strings.Join(words, " ")
		if !path.IsAbs(dir) {
			dir = path.Join(b.dir, dir)
		}
		err = b.execute(ctx, "mkdir", "-p", dir)
		b.dir = dir
	case strings.Contains(words[0], "="):
		b.env = append(b.env, words...)
	default:
		b.env = append(b.env, words[0]+"="+strings.Join(words[1:], " "))
	}
	return err
}

func (b *build) execute(ctx context.Context, argv ...string) (err error) {
	if b.machine == nil {
		if b.machine, err = b.server.startGuest(b.server.networkOf(&sandbox{}), nil); err != nil {
			return err
		} else if b.machine == nil {
			return b.server.errNoGuest()
		}
	}
	var stdout, stderr cappedText
	exit, err := b.machine.Run(ctx, guest.Command{Path: argv[0], Args: argv[1:], Env: b.env, Dir: b.dir}, nil, &stdout, &stderr)
	b.log("info", stdout.String())
	b.log("info", stderr.String())
	if err == nil && exit.Code != 0 {
		return fmt.Errorf("exit code %d", exit.Code)
	}
	return err
}
