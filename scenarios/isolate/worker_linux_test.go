package isolate_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/meshcheck/meshcheck/scenarios/isolate"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestMain(m *testing.M) {
	isolate.Register("bash", func(args []string) int {
		fmt.Println(syscall.Exec("/bin/bash", []string{"bash", "-c", args[0]}, os.Environ()))
		return 1
	})
	isolate.Register("greet", func([]string) int {
		fmt.Fprint(isolate.File(1), must(os.Executable()))
		return 0
	})
	isolate.Register("limited", func([]string) int {
		check(isolate.Enter("limited")) // the limit is then that of this role's own user namespace
		check(os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0))
		fmt.Print(isolate.Probe())
		return 0
	})
	isolate.Main()
	if script := os.Getenv("START_WORKER"); script != "" {
		cmd := must(shell(script).Command())
		cmd.Stdout = os.Stdout
		check(cmd.Run())
		return
	}
	os.Exit(m.Run())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func shell(script string) isolate.Worker {
	return isolate.Worker{Role: "bash", Args: []string{script}, Env: []string{"PATH=/usr/bin:/bin"}}
}

func expect(t *testing.T, worker isolate.Worker, want string) {
	t.Helper()
	isolatetest.Require(t)
	printed, err := must(worker.Command()).CombinedOutput()
	got := strings.Join(strings.Fields(string(printed)), " ")
	if err != nil {
		got += "[" + err.Error() + "]"
	}
	if got != want {
		t.Errorf("%v\n got: %s\nwant: %s", worker.Args, got, want)
	}
}

// tree makes a folder of empty, executable files.
func tree(t *testing.T, files ...string) string {
	root := t.TempDir()
	for _, file := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o755))
		check(os.WriteFile(filepath.Join(root, file), nil, 0o755))
	}
	return root
}

func TestWorkerSeesOnlyWhatItIsGiven(t *testing.T) {
	home := tree(t, ".ssh/key", "repo/code", "repo/out/bin/old", "repo/secret/key", "repo/.env", "tool/bin/run", "tool/lib/part", "tool/token")
	t.Setenv("HOME", home)
	check(os.Symlink("repo", home+"/alias"))
	check(os.WriteFile(home+"/repo/.env", []byte("secret"), 0o644))
	w := shell(`find .. -type f | sort; cat .env; for p in . out /etc /usr/bin /proc/sys/kernel/hostname /tmp; do test -w $p && echo writable:$p; done; touch out/bin/new ~/new`)
	w.Env = []string{"PATH=/usr/bin:/bin:" + home + "/tool/bin:" + home + "/repo/out/bin", "HOME=" + home}
	w.Dir, w.Readable, w.Writable = home+"/repo", []string{home + "/repo"}, []string{home + "/repo/out"}
	w.Hidden = []string{home + "/repo/secret", home + "/repo/.env", home + "/absent"}
	expect(t, w, "../repo/.env ../repo/code ../repo/out/bin/old ../tool/bin/run ../tool/lib/part writable:out writable:/tmp")
	must(os.Stat(home + "/repo/out/bin/new"))
	if _, err := os.Stat(home + "/new"); err == nil {
		t.Error("a write reached the real home")
	}

	w = shell("ls " + home + "/alias/code >/dev/null")
	w.Readable = []string{home + "/alias"}
	expect(t, w, "")
	for _, path := range []string{home, home + "/absent"} {
		w.Readable = []string{path}
		if _, err := w.Command(); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestWorkerCannotMakeACheckoutWritable(t *testing.T) {
	w := shell(`{ mount -o remount,bind,rw $PWD; unshare -Urm mount -o remount,bind,rw $PWD && echo nested; touch file; } 2>/dev/null; ls`)
	w.Dir = tree(t, "code")
	w.Readable = []string{w.Dir}
	expect(t, w, "code")
}

func TestWorkerHasOnlyLoopbackAndGivenSockets(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "outside") })
	server := httptest.NewServer(handler)
	defer server.Close()
	socket := filepath.Join(t.TempDir(), "s")
	listener := must(net.Listen("unix", socket))
	defer listener.Close()
	go func() { _ = http.Serve(listener, handler) }()
	w := shell("tail -n +2 /proc/net/route; curl -s " + server.URL + "; echo $?; curl -s --unix-socket " + socket + " localhost")
	expect(t, w, "7[exit status 7]")
	w.Readable = []string{socket}
	expect(t, w, "7 outside")
}

func TestWorkerGetsFilesAndNoEnvironment(t *testing.T) {
	t.Setenv("REAL_KEY", "canary")
	expect(t, shell("echo ${REAL_KEY-unset} $(ls /proc/self/fd); exit 9"), "unset 0 1 2 3[exit status 9]")
	expect(t, shell("kill -KILL $$"), "[exit status 137]")
	read, write, err := os.Pipe()
	check(err)
	defer read.Close()
	expect(t, isolate.Worker{Role: "greet", Files: []*os.File{read, write}}, "")
	check(write.Close())
	if got := string(must(io.ReadAll(read))); got != must(os.Executable()) {
		t.Error(got)
	}
}

func TestWorkerReapsOrphans(t *testing.T) {
	expect(t, shell(`orphan=$(true & echo $!); while test -e /proc/$orphan && ((SECONDS < 30)); do :; done; test ! -e /proc/$orphan`), "")
}

func TestARealLimitIsDiagnosed(t *testing.T) {
	isolatetest.Require(t)
	if got := must(must(isolate.Command("limited", nil)).CombinedOutput()); !strings.Contains(string(got), "user.max_user_namespaces=") {
		t.Errorf("%s", got)
	}
}

// Each process holds the output pipe, so its end shows that all of them are gone.
func TestEverythingEndsWithTheWorker(t *testing.T) {
	isolatetest.Require(t)
	const script = `trap 'echo asked; exit' TERM; setsid sleep 1000 & echo ready; wait`
	parent := exec.Command(must(os.Executable()))
	parent.Env = []string{"START_WORKER=" + script}
	for name, c := range map[string]struct {
		cmd    *exec.Cmd
		signal syscall.Signal
		want   string
	}{
		"asked":         {must(shell(script).Command()), syscall.SIGTERM, "asked\n"},
		"killed":        {must(shell(script).Command()), syscall.SIGKILL, ""},
		"parent killed": {parent, syscall.SIGKILL, ""},
	} {
		output := bufio.NewReader(must(c.cmd.StdoutPipe()))
		check(c.cmd.Start())
		must(output.ReadString('\n'))
		check(c.cmd.Process.Signal(c.signal))
		if rest := string(must(io.ReadAll(output))); rest != c.want {
			t.Errorf("%s: %q", name, rest)
		}
		_ = c.cmd.Wait()
	}
}

func TestUnprivileged(t *testing.T) { isolatetest.RerunUnprivileged(t) }
