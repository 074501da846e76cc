package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/report"
)

const eraseLine = "\r\x1b[K"

// progress keeps one line on a terminal that says how far the scenarios are. Elsewhere it is silent.
type progress struct {
	mu       sync.Mutex
	out      io.Writer
	style    matrix.Style
	terminal bool
	running  []string
	failed   int
}

func newProgress(out io.Writer) *progress {
	file, isFile := out.(*os.File)
	return &progress{out: out, style: styleOf(out), terminal: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (p *progress) update(s report.Scenario, ended, total int) {
	if i := slices.Index(p.running, s.Name); s.Result == "" {
		p.running = append(p.running, s.Name)
	} else if i >= 0 {
		p.running = slices.Delete(p.running, i, i+1)
	}
	if s.Result == report.Fail {
		p.failed++
	}
	status := fmt.Sprintf("%d/%d", ended, total)
	if p.failed > 0 {
		status += fmt.Sprintf(", %d failed", p.failed)
	}
	// A line that wraps could not be erased.
	line := []rune(oneLine(status + "  " + strings.Join(p.running, " ")))
	p.show(string(line[:min(len(line), max(p.style.Width-1, len(status)))]))
}

func (p *progress) interrupted() { p.show("interrupted; cleaning up\n") }

func (p *progress) clear() { p.show("") }

func (p *progress) show(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal {
		fmt.Fprint(p.out, eraseLine+text)
	}
}
