package helptext

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/meshcheck/meshcheck/mesh/lazy"
)

// ErrHangs and ErrFloods are why a run is cut short.
var (
	ErrHangs  = errors.New("no answer in time")
	ErrFloods = errors.New("too much output")
)

// answer is what one run printed, on either stream: many parsers write help to stderr.
type answer struct {
	text   string
	failed bool
}

var decoration = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)|.\x08|\r`)

// run starts the binary in an empty folder that is also its home, so that it finds no config and no credentials.
func (b *Binary) run(ctx context.Context, args []string) (answer, error) {
	home, err := os.MkdirTemp("", "meshcheck-help-")
	if err != nil {
		return answer{}, err
	}
	defer os.RemoveAll(home)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, b.limits.Timeout, ErrHangs)
	defer cancel()

	output := &cappedOutput{room: b.limits.Bytes, stop: stop}
	cmd := exec.CommandContext(ctx, b.file, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = home, environment(home), output, output
	// A session of its own has no terminal to prompt on, and can be ended as a whole.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return answer{}, err
	}
	_ = cmd.Wait()   // the exit status is read below
	_ = cmd.Cancel() // ends what it left running, which is usually nothing
	if ctx.Err() != nil {
		return answer{}, context.Cause(ctx)
	}
	text := decoration().ReplaceAllString(strings.ToValidUTF8(output.kept.String(), "?"), "")
	// With the folder's name in it, no two pages would be the same.
	return answer{text: strings.ReplaceAll(text, home, "~"), failed: !cmd.ProcessState.Success()}, nil
}

// environment keeps only PATH, which a script needs to find its interpreter.
func environment(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TMPDIR=" + home,
		"NO_COLOR=1", "TERM=dumb", "COLUMNS=200", "PAGER=cat", "LANG=C.UTF-8", "DO_NOT_TRACK=1",
	}
}

type cappedOutput struct {
	kept bytes.Buffer
	room int
	stop context.CancelCauseFunc
}

func (o *cappedOutput) Write(p []byte) (int, error) {
	if o.kept.Len()+len(p) > o.room {
		o.stop(ErrFloods)
		return 0, ErrFloods
	}
	return o.kept.Write(p)
}
