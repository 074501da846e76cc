package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/mesh/report"
)

// stepCondition is put before each command, since testscript has no other hook that tells which line is running.
const stepCondition = "line:"

// integrationCondition and a name hold for the scripts of that integration.
const integrationCondition = "is:"

// interpreter runs one script through testscript. It is the testscript.T of that script.
type interpreter struct {
	steps []string
	line  atomic.Int64

	// These may be read once run has returned.
	result report.Result
	reason string
	log    []string

	file string
}

func newInterpreter(text []byte, dir string) (*interpreter, error) {
	archive := txtar.Parse(text)
	in := &interpreter{steps: strings.Split(string(archive.Comment), "\n"), result: report.Pass, file: filepath.Join(dir, "scenario"+extension)}
	archive.Comment = nil
	for i, line := range in.steps {
		if isStep(line) {
			line = fmt.Sprintf("[%s%d] %s", stepCondition, i+1, line)
		}
		archive.Comment = append(archive.Comment, line+"\n"...)
	}
	return in, os.WriteFile(in.file, txtar.Format(archive), 0o600)
}

// workDir is the folder that testscript gives the script.
func (in *interpreter) workDir() string {
	return filepath.Join(filepath.Dir(in.file), "script-scenario")
}

// step returns the line that is running, or at which the script ended.
func (in *interpreter) step() (int, string) {
	line := int(in.line.Load())
	if line < 1 || line > len(in.steps) {
		return 0, ""
	}
	return line, strings.TrimSpace(in.steps[line-1])
}

// run returns a channel that is closed when the script has ended. A program that ignores the deadline's signals keeps it open.
func (in *interpreter) run(p testscript.Params, conditions map[string]bool) <-chan struct{} {
	p.Files, p.WorkdirRoot = []string{in.file}, filepath.Dir(in.file)
	p.RequireExplicitExec, p.RequireUniqueNames = true, true
	p.Condition = func(condition string) (bool, error) {
		if line, isStep := strings.CutPrefix(condition, stepCondition); isStep {
			number, err := strconv.ParseInt(line, 10, 64)
			in.line.Store(number)
			return true, err
		}
		if holds, known := conditions[condition]; known || strings.HasPrefix(condition, integrationCondition) {
			return holds, nil
		}
		return false, fmt.Errorf("use [fake], [live], [cli], [is:INTEGRATION], [exec:PROGRAM] or the name of an OS")
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			// [short] and [net] panic outside go test.
			if cause := recover(); cause != nil {
				in.result, in.reason = report.Fail, fmt.Sprintf("testscript cannot run this line outside go test (%v)", cause)
			}
		}()
		testscript.RunT(in, p)
	}()
	return done
}

// Log takes the script's log, and from it the place and the reason of a failure.
func (in *interpreter) Log(args ...any) {
	stepMark, failureMark := "> ["+stepCondition, "FAIL: "+in.file+":"
	// Output need not end its last line.
	text := strings.NewReplacer(stepMark, "\n"+stepMark, failureMark, "\n"+failureMark).Replace(fmt.Sprint(args...))
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if step, isStep := strings.CutPrefix(line, stepMark); isStep {
			_, step, _ = strings.Cut(step, "] ")
			line = "> " + step
		}
		if failure, isFailure := strings.CutPrefix(line, failureMark); isFailure {
			number, reason, _ := strings.Cut(failure, ": ")
			at, _ := strconv.ParseInt(number, 10, 64)
			in.line.Store(at)
			in.reason, line = reason, "FAIL: "+reason
		}
		if line != "" && (len(in.log) > 0 || !strings.HasPrefix(line, "WORK=")) {
			in.log = append(in.log, line)
		}
	}
}

func (in *interpreter) Skip(args ...any) {
	if in.result, in.reason = report.Skip, fmt.Sprint(args...); in.reason == "" {
		in.reason = "the script skipped itself"
	}
	runtime.Goexit()
}

func (in *interpreter) Fatal(args ...any) {
	in.reason = fmt.Sprint(args...)
	in.FailNow()
}

func (in *interpreter) FailNow() {
	in.result = report.Fail
	runtime.Goexit()
}

func (in *interpreter) Run(_ string, script func(testscript.T)) { script(in) }
func (in *interpreter) Parallel()                               {}
func (in *interpreter) Verbose() bool                           { return false }

// reserve is what testscript keeps back from its deadline, to interrupt a program and then kill it.
func reserve(timeout time.Duration) time.Duration { return max(timeout/9, 200*time.Millisecond) }
