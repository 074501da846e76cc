package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/matrix"
	"github.com/meshcheck/meshcheck/mesh/report"
)

const eraseLine = "\r\x1b[K"

// progress keeps one line on a terminal that says how far the work is. Elsewhere it speaks only of installs.
type progress struct {
	mu       sync.Mutex
	out      io.Writer
	style    matrix.Style
	terminal bool
	running  []string
	failed   int
	// installing are the hosts that are not there yet.
	installing   []string
	indexed, due atomic.Int64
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
	p.showStatus(status, p.running)
}

// Installing starts the display of an install.
func (p *progress) Installing(names []string) {
	p.installing = slices.Clone(names)
	fmt.Fprintf(p.out, "installing %s from npm into the cache; this is done once\n", oneLine(strings.Join(names, ", ")))
	p.showStatus("installing", p.installing)
}

// Installed gives a host its line.
func (p *progress) Installed(name string, took time.Duration, err error) {
	p.clear()
	outcome := "installed in " + took.Round(100*time.Millisecond).String()
	if err != nil {
		outcome = leakguard.Mask(err.Error())
	}
	if i := slices.Index(p.installing, name); i >= 0 {
		p.installing = slices.Delete(p.installing, i, i+1)
	}
	if fmt.Fprintf(p.out, "  %s: %s\n", oneLine(name), oneLine(outcome)); len(p.installing) > 0 {
		p.showStatus(fmt.Sprint(len(p.installing), " left"), p.installing)
	}
}

// manyFiles is how many take long enough to index for that to be shown.
const manyFiles = 2000

func (p *progress) indexing(moreDone, moreDue int) {
	switch done, due := p.indexed.Add(int64(moreDone)), p.due.Add(int64(moreDue)); {
	case due < manyFiles:
	case done < due:
		p.show(fmt.Sprintf("indexing %d of %d files, for later runs", done, due))
	default:
		p.clear()
	}
}

func (p *progress) showStatus(status string, names []string) {
	// A line that wraps could not be erased.
	line := []rune(oneLine(status + "  " + strings.Join(names, " ")))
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
