package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/zip"
)

// standInGo builds nothing: the program that it writes starts the meshcheck under test.
const standInGo = `#!/bin/sh
while [ "$1" != -o ]; do shift; done
mkdir -p "$(dirname "$2")"
printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v meshcheck)" >"$2"
chmod +x "$2"
`

// checkout is the script command `checkout whole|workflows`, which sets $SOURCE to a copy of meshcheck's source as it is now.
// whole makes it a git repo, and lets go use this machine's caches; with workflows, go is a stand-in.
func checkout(ts *testscript.TestScript, args []string) {
	top, err := filepath.Abs("../..")
	ts.Check(err)
	work := ts.Getenv("WORK")
	copied := filepath.Join(work, ".source")
	ts.Setenv("SOURCE", copied)
	if args[0] == "workflows" {
		ts.Check(ts.Exec("sh", "-ec", `mkdir "$SOURCE" "$WORK/.bin"; cp -R "$0/.github" "$0/.ci" "$0/go.mod" "$SOURCE"`, top))
		ts.Check(os.WriteFile(filepath.Join(work, ".bin", "go"), []byte(standInGo), 0o700))
		ts.Setenv("PATH", filepath.Join(work, ".bin")+":"+ts.Getenv("PATH"))
		return
	}
	ts.Check(ts.Exec("sh", "-ec", `git init -q -b main "$SOURCE"; cd "$SOURCE"; git --work-tree="$0" add -A; git commit -q -m source; git checkout -q .`, top))
	_, err = zip.CheckDir(copied) // or else go install MODULE@VERSION would refuse it
	ts.Check(err)
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOTOOLCHAIN", "CC").Output()
	ts.Check(err)
	var settings map[string]string
	ts.Check(json.Unmarshal(out, &settings))
	for name, value := range settings {
		ts.Setenv(name, value)
	}
	ts.Setenv("GOPROXY", "off")
}

func TestLiveWorkflows(t *testing.T) {
	t.Parallel()
	a := newLiveAccount(t)
	params := scriptParams([]string{"../../testdata/ship/live/workflows.txtar"})
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("URL", a.URL)
		env.Setenv("KEY", a.Key)
		return setUp(env)
	}
	t.Run("script", func(t *testing.T) { testscript.Run(t, params) })
	a.wantOthers(0)
}

func TestSweepRemovesWhatAKilledRunLeft(t *testing.T) {
	t.Parallel()
	a := newLiveAccount(t)
	process, finish := a.start(createLine + "exec sleep 600")
	for deadline := time.Now().Add(time.Minute); a.others() == 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	a.must(process.Kill())
	finish(-1)
	a.wantOthers(1)
	_, finish = a.start("", "--sweep")
	finish(exitPassed, "Removed 1 resource that")
	a.wantOthers(0)
	_, finish = a.start("sandboxes 0", "--sweep")
	finish(exitUsage, "runs no scenario")
}
