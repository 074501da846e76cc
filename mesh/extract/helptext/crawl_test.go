package helptext

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sourcegraph/conc"

	"github.com/meshcheck/meshcheck/mesh/contract"
)

func script(t *testing.T, body string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "acme")
	if err := os.WriteFile(file, []byte("#!/bin/sh\n"+body), 0o700); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnEndlessTreeIsCutShort(t *testing.T) {
	file := script(t, `printf 'Usage: acme %s\n\nCommands:\n  a  One\n  b  Two\n' "$*"`)
	for _, c := range []struct{ depth, pages, want int }{{2, 100, 14}, {100, 4, 8}} {
		limits := DefaultLimits
		limits.Depth, limits.Pages = c.depth, c.pages
		b, err := Crawl(t.Context(), file, limits)
		if err != nil {
			t.Fatal(err)
		}
		commands := b.Surface.Commands
		if last := commands[len(commands)-1]; len(commands) != c.want || !last.Lacks(contract.MoreCommands) || !last.Lacks(contract.MoreFlags) {
			t.Errorf("%+v: %d commands, the last of them %+v", c, len(commands), last)
		}
	}
}

func TestEndlessOutputIsCutShort(t *testing.T) {
	if _, err := Crawl(t.Context(), script(t, "yes"), DefaultLimits); !errors.Is(err, ErrFloods) {
		t.Errorf("got %v", err)
	}
}

// The child holds a pipe open, which reaches its end only when the child is gone.
func TestEndingARunEndsItsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	file := script(t, "(sleep 60; echo survived) >'"+pipe+"' &\nwait")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var crawling conc.WaitGroup
	crawling.Go(func() {
		if _, err := Crawl(ctx, file, DefaultLimits); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	cancel()
	crawling.Wait()
	if said, err := io.ReadAll(held); err != nil || len(said) > 0 {
		t.Errorf("the child said %q, %v", said, err)
	}
}
