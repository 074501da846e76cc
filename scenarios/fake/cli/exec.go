package cli

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

var errNoCommand = errors.New("please pass the command to run after '--'")

// exec never reads stdin.
func (r *run) exec() error {
	ref, argv := r.passedOn()
	t, err := r.resolveRunning(ref)
	if err != nil {
		return err
	}
	if len(argv) == 0 || argv[0] == "" {
		return errNoCommand
	}
	command := client.Command{Cmd: argv[0], Args: argv[1:], Stream: r.on("stream")}
	if command.Env, err = r.pairs("env"); err != nil {
		return err
	}
	if command.Stream {
		return r.stream(t, command)
	}
	result, err := r.api.Exec(r.ctx, t.id, command)
	if err != nil {
		return err
	}
	fmt.Fprint(r.Stdout, withNewline(result.Stdout))
	fmt.Fprint(r.Stderr, withNewline(result.Stderr))
	if result.Error != "" {
		r.complain(result.Error)
	}
	return exitCode(result.ExitCode)
}

func withNewline(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// stream succeeds unless the stream breaks or ends in a positive exit code.
func (r *run) stream(t target, command client.Command) error {
	code := 0
	for frame, err := range client.Frames[client.ExecFrame](r.ctx, r.api, http.MethodPost, t.path("exec")+"?stream=true", command) {
		if err != nil {
			return err
		}
		fmt.Fprint(r.Stdout, frame.Stdout)
		fmt.Fprint(r.Stderr, frame.Stderr)
		if frame.Error != "" {
			r.complain(frame.Error)
		}
		if frame.ExitCode != nil {
			code = max(0, *frame.ExitCode)
		}
	}
	return exitCode(code)
}

// transfer checks the arguments of push and pull.
func (r *run) transfer(remote, arguments string) (target, error) {
	if r.arg(0) != "" && r.arg(2) == "" {
		return target{}, r.misused(arguments)
	}
	if r.arg(0) != "" && !strings.HasPrefix(remote, "/") {
		return target{}, fmt.Errorf("remote path must be absolute, not %q", remote)
	}
	return r.resolveRunning(r.arg(0))
}

func (r *run) push() error {
	local, remote := r.arg(1), r.arg(2)
	t, err := r.transfer(remote, "<sandbox> <local-path> <remote-path>")
	if err != nil {
		return err
	}
	content := io.Reader(io.NopCloser(r.Stdin))
	if local != "-" {
		file, err := os.Open(local)
		if err != nil {
			return err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a directory; push takes one file", local)
		}
		content = file
	}
	if err := r.api.Upload(r.ctx, t.id, remote, content); err != nil {
		return err
	}
	r.progress("Uploaded %s to %s:%s", local, t, remote)
	return nil
}

func (r *run) pull() error {
	remote, local := r.arg(1), r.arg(2)
	t, err := r.transfer(remote, "<sandbox> <remote-path> <local-path>")
	if err != nil {
		return err
	}
	if local == "-" {
		return r.copyFrom(t, remote, r.Stdout)
	}
	file, err := os.Create(local)
	if err != nil {
		return err
	}
	if err := errors.Join(r.copyFrom(t, remote, file), file.Close()); err != nil {
		// As with the real CLI, what the file held before is lost. A device is spared.
		if info, statErr := os.Lstat(local); statErr == nil && info.Mode().IsRegular() {
			os.Remove(local)
		}
		return err
	}
	r.progress("Downloaded %s:%s to %s", t, remote, local)
	return nil
}

func (r *run) copyFrom(t target, remote string, w io.Writer) error {
	return r.copyBody(client.Query(t.path("files"), "path", remote), w)
}

func (r *run) copyBody(path string, w io.Writer) error {
	body, err := r.api.Open(r.ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(w, body)
	return err
}
