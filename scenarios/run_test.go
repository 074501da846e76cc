package scenarios

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestMain(m *testing.M) {
	Main()
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	os.Exit(m.Run())
}

const create = `api POST /v1/sandboxes '{"shape": "s-1vcpu-256mb", "name": "box", "egress": ["a.test", "b.test"]}'` + "\ncapture ID id\n"

func runOne(ctx context.Context, text string, o Options) report.Scenario {
	return Run(ctx, []Script{{Name: "test", File: "test.txtar", Text: []byte(text)}}, o).Scenarios[0]
}

func want(t *testing.T, s report.Scenario, result report.Result, reason string) {
	t.Helper()
	if s.Result != result || !regexp.MustCompile(reason).MatchString(s.Reason) {
		t.Errorf("%s: %s at line %d (%s), want %s (%s)\n%s", s.Name, s.Result, s.Line, s.Reason, result, reason, strings.Join(s.Log, "\n"))
	}
}

// withAndWithoutNamespaces runs a test in both kinds of worker.
func withAndWithoutNamespaces(t *testing.T, test func(*testing.T)) {
	t.Run("isolated", func(t *testing.T) {
		isolatetest.Require(t)
		test(t)
	})
	t.Run("plain", func(t *testing.T) {
		t.Setenv(isolate.SimulateVariable, "apparmor")
		test(t)
	})
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		script string
		result report.Result
		reason string
	}{
		{create + "api DELETE /v1/sandboxes/$ID", report.Pass, "^$"},
		{create, report.Fail, `^left behind: sandbox box \(running\)$`},
		{create + "skip later", report.Fail, "^left behind"},
		{create + "stop", report.Fail, "^left behind"},
		{create + "exec sh -c 'createos sandbox get box --no-such; createos sandbox rm --force box'", report.Fail, "--no-such"},
		{"! exec createos sandbox list --no-such", report.Fail, "no-such"},
		{"exec sh -c 'env -i PATH=\"$PATH\" createos sandbox list --no-such; true'", report.Fail, "no-such"},
		{"# needs: fake\nfault GET /v1/shapes status=503", report.Fail, "no request met the fault on GET /v1/shapes"},
		{create + "guest box true", report.Fail, "add guest to its `# needs:` line"},
		{create + "! exec createos sandbox exec box -- true", report.Skip, "add guest to"},
		{"! api GET /v1/snapshots", report.Skip, "does not serve GET /v1/snapshots"},
		{"! exec createos sandbox vpn up", report.Skip, "does not act on createos sandbox vpn up"},
		{"clock 1m", report.Fail, "add fake to"},
		{"skip 'not today'", report.Skip, "^not today$"},
		{"# needs: exec:no-such-program\nexec false", report.Skip, "needs no-such-program; install it"},
		{"[live] exec false\n[cli] exec false\n[!fake] exec false", report.Pass, "^$"},
		{"[short] exec true", report.Fail, "outside go test"},
		{"[sunny] exec true", report.Fail, "bad condition"},
		{"exec 'open", report.Fail, "unterminated"},
		{"sandbx box", report.Fail, `did you mean "sandbox"`},
		{"# only words", report.Fail, "cannot fail"},
		{"# needs: gust\nexec true", report.Fail, `unknown need "gust"`},
		{"# timeout: soon\nexec true", report.Fail, "no duration"},
		{"exec true\n-- ../outside --\n", report.Fail, "outside the script's folder"},
		{"exec true\n-- a --\n-- a --\n", report.Fail, "would overwrite"},
	} {
		s := runOne(t.Context(), "# needs: nothing\n"+c.script, Options{})
		s.Name = c.script
		want(t, s, c.result, c.reason)
	}
}

func TestFailureShowsItsEvidenceAndNoSecret(t *testing.T) {
	secret := "ghp_" + strings.Repeat("Zq8Xv3Lm9Kd2Rt7Wb5", 2)
	s := runOne(t.Context(), "# needs: nothing\nexec createos sandbox create --shape $SHAPE --name box --egress a.test --env TOKEN="+secret+
		"\nenv\nexec sh -c 'echo \"<$CREATEOS_API_KEY>\"'\n\n  sandbox box egress=b.test\n", Options{Patience: time.Millisecond})
	want(t, s, report.Fail, "^sandbox box has egress=a.test, want egress=b.test$")
	if s.Line != 6 || s.Step != "sandbox box egress=b.test" {
		t.Errorf("failed at %d: %s", s.Line, s.Step)
	}
	for pattern, lines := range map[string][]string{
		`(?s)\n> env\n.*\n<\*\*\*>\n`:                             s.Log,
		`(?s)sandbox create .*\nPOST /v1/sandboxes → 200 [^\n]*$`: s.Calls,
		`^sb-\w+ box running .*egress=a.test`:                     s.Sandboxes,
	} {
		if text := strings.Join(lines, "\n"); !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("want %s in:\n%s", pattern, text)
		}
	}
	if all := fmt.Sprint(s); strings.Contains(all, secret[4:]) || strings.Contains(all, "fake_") {
		t.Errorf("a secret is shown: %s", all)
	}
}

func TestATimeOutShowsNoStackOfTheFakeCLI(t *testing.T) {
	s := runOne(t.Context(), "# needs: fake\nfault GET /v1/shapes delay=1h\nexec createos sandbox shapes", Options{Timeout: 2 * time.Second})
	want(t, s, report.Fail, "timed out")
	if log := strings.Join(s.Log, "\n"); strings.Contains(log, "goroutine") {
		t.Error(log)
	}
}

func TestScriptGetsNoCredentials(t *testing.T) {
	withAndWithoutNamespaces(t, func(t *testing.T) {
		home, scratch := t.TempDir(), t.TempDir()
		for name, value := range map[string]string{"HOME": home, "TMPDIR": scratch, "CREATEOS_API_KEY": "mine", "GITHUB_TOKEN": "mine"} {
			t.Setenv(name, value)
		}
		want(t, runOne(t.Context(), "# needs: nothing\nexec env\n! stdout =mine\nstdout ^HOME=$WORK\nexec touch $HOME/file\nmkdir shut/in\nchmod 0 shut", Options{}), report.Pass, "")
		if left, _ := filepath.Glob(filepath.Dir(home) + "/*/*"); len(left) > 0 {
			t.Error("files are left:", left)
		}
	})
}

func TestScriptReachesNothingOfTheHost(t *testing.T) {
	isolatetest.Require(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	suite, other := t.TempDir(), t.TempDir()
	text := fmt.Sprintf(`# needs: nothing
exists $SUITE/test.txtar
! exec touch $SUITE/new
! exists %s
! exec grep -q ' 0100007F:%04X ' /proc/net/tcp
exec cat /proc/net/route
! stdout '\n.'
`, other, listener.Addr().(*net.TCPAddr).Port)
	if err := os.WriteFile(filepath.Join(suite, "test.txtar"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	scripts, err := Load(suite)
	if err != nil {
		t.Fatal(err)
	}
	want(t, Run(t.Context(), scripts, Options{}).Scenarios[0], report.Pass, "")
}

// marked counts the processes with mark among their arguments.
func marked(mark string) (count int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if line, _ := os.ReadFile(file); strings.Contains(string(line), mark) {
			count++
		}
	}
	return count
}

func TestNoProcessSurvives(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can follow a process into another session")
	}
	// A daemon that ignores every signal that it can.
	const daemon = "\n-- daemon.sh --\ntrap '' INT TERM QUIT HUP\ntouch started\nwhile sleep 1; do :; done\n"
	const start = "# needs: nothing\nexec sh -c 'setsid sh daemon.sh %s %s & until [ -e started ]; do sleep 0.01; done'\n"
	withAndWithoutNamespaces(t, func(t *testing.T) {
		mark := rand.Text()
		want(t, runOne(t.Context(), fmt.Sprintf(start, mark, ">/dev/null 2>&1")+daemon, Options{}), report.Pass, "")

		// It holds the step's output open.
		s := runOne(t.Context(), "# timeout: 1s\n"+fmt.Sprintf(start, mark, "")+daemon, Options{})
		if want(t, s, report.Fail, "^timed out after 1s$"); s.Line != 3 || len(s.Sandboxes) == 0 {
			t.Errorf("timed out at line %d, with sandboxes %q", s.Line, s.Sandboxes)
		}

		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			for ctx.Err() == nil && marked("daemon.sh\x00"+mark) == 0 {
				time.Sleep(5 * time.Millisecond)
			}
			interrupt()
		}()
		want(t, runOne(ctx, fmt.Sprintf(start, mark, "")+daemon, Options{}), report.Skip, "interrupted")
		if count := marked(mark); count > 0 {
			t.Errorf("%d processes survived", count)
		}
	})
}

func TestTimeOutKeepsTheLog(t *testing.T) {
	s := runOne(t.Context(), "# needs: nothing\n# timeout: 1h\nexec sh -c 'echo so far; exec sleep 600'", Options{Timeout: time.Second})
	if want(t, s, report.Fail, "^timed out after 1s$"); !strings.Contains(strings.Join(s.Log, "\n"), "\nso far") {
		t.Errorf("the log is %q", s.Log)
	}
}

func TestLongOutputIsCut(t *testing.T) {
	s := runOne(t.Context(), "# needs: nothing\nexec sh -c 'yes | head -n 50000; printf %05000d 0'\nexec false", Options{})
	if text := strings.Join(s.Log, "\n"); len(text) > 2000 || !strings.Contains(text, "(lines left out)") || !strings.Contains(text, "\n> exec false\n") {
		t.Errorf("the log is %q", text)
	}
}
