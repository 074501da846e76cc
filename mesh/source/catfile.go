package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

var errNoObject = errors.New("git does not have this object; run git fetch, or git fsck if the clone is damaged")

// catFile is a running `git cat-file --batch`, which answers requests in order.
type catFile struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   bytes.Buffer
	sending  sync.WaitGroup
	failure  error // set once the process has ended
}

func startCatFile(dir string) (*catFile, error) {
	// The process outlives the call that starts it; stop ends it.
	c := &catFile{cmd: gitCommand(context.Background(), dir, "cat-file", "--batch")}
	c.cmd.Stderr = &c.stderr
	c.cmd.WaitDelay = time.Second
	requests, inErr := c.cmd.StdinPipe()
	replies, outErr := c.cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return nil, err
	}
	if err := c.cmd.Start(); err != nil {
		return nil, gitError(err, "")
	}
	c.requests, c.replies = requests, bufio.NewReaderSize(replies, 64<<10)
	return c, nil
}

// request asks for objects without waiting, as git stops reading while its
// replies lie unread. Each must be taken with reply before the next request.
func (c *catFile) request(names ...string) {
	c.sending.Go(func() {
		_, _ = io.WriteString(c.requests, strings.Join(names, "\n")+"\n") // a dead git shows in reply
	})
}

func (c *catFile) reply(buf *buffer) (id string, content []byte, err error) {
	id, size, err := c.replyHeader()
	if err != nil {
		return "", nil, err
	}
	content, err = c.replyBody(buf, size)
	return id, content, err
}

func (c *catFile) replyBody(buf *buffer, size int) ([]byte, error) {
	content := buf.sized(size + 1) // a newline follows the object
	if _, err := io.ReadFull(c.replies, content); err != nil {
		c.stop()
		return nil, c.failure
	}
	return content[:size], nil
}

func (c *catFile) replyHeader() (id string, size int, err error) {
	if c.failure != nil {
		return "", 0, c.failure
	}
	header, err := c.replies.ReadString('\n') // "ID TYPE SIZE", or "NAME missing"
	if err != nil {
		c.stop()
		return "", 0, c.failure
	}
	size, err = strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1 : len(header)-1])
	if err != nil {
		return "", 0, errNoObject
	}
	id, _, _ = strings.Cut(header, " ")
	return id, size, nil
}

// stop ends the process and records why it can answer no more.
func (c *catFile) stop() {
	if c.failure == nil {
		_ = c.cmd.Process.Kill()
		err := c.cmd.Wait()
		c.sending.Wait()
		c.failure = gitError(cmp.Or(err, io.ErrUnexpectedEOF), c.stderr.String())
	}
}

// resolve returns the commit that ref names and its date, or ErrBadRef. The
// ref travels on standard input, so git cannot take it for an option.
func (c *catFile) resolve(ref string) (commit string, date time.Time, err error) {
	if strings.ContainsAny(ref, "\n\x00") {
		return "", time.Time{}, badRef(ref)
	}
	c.request(ref + "^{commit}")
	commit, content, err := c.reply(&buffer{})
	if errors.Is(err, errNoObject) {
		err = badRef(ref)
	}
	if err != nil {
		return "", time.Time{}, err
	}
	_, committer, _ := strings.Cut(string(content), "\ncommitter ")
	_, when, _ := strings.Cut(committer, "> ")
	seconds, _, _ := strings.Cut(when, " ")
	return commit, unixTime(seconds), nil
}

func badRef(ref string) error {
	if ref == "HEAD" {
		return fmt.Errorf("%w: the repo has no commits yet on its HEAD; commit once, or name another ref", ErrBadRef)
	}
	return fmt.Errorf("%w: %q is not a branch, tag or commit of this repo; check the spelling (a remote branch is origin/NAME) "+
		"or fetch it (in a shallow clone, %s)", ErrBadRef, ref, deepenAdvice)
}
