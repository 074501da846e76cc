package scenarios

import (
	"testing"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestProgramIsInLaterSandboxesAndTheirForks(t *testing.T) {
	isolatetest.Require(t)
	want(t, runOne(t.Context(), `# needs: guest fake
exec createos sandbox create --shape $SHAPE --name plain
guest plain ls /usr/sbin/
cp stdout before
program made-up script
! guest plain test -e /usr/sbin/made-up

exec createos sandbox create --shape $SHAPE --name equipped
guest equipped made-up
stdout '^here$'
guest equipped ls --hide made-up /usr/sbin/
cmp stdout before

exec createos sandbox pause equipped
exec createos sandbox fork equipped
sandboxes 1 forked_from~sb-
guest $SANDBOX /usr/sbin/made-up
exec createos sandbox rm --force plain equipped $SANDBOX
-- script --
#!/bin/sh
echo here
`, Options{}), report.Pass, "")
}

func TestProgramRefusesAPath(t *testing.T) {
	want(t, runOne(t.Context(), "# needs: fake\nprogram ../x script\n-- script --\n", Options{}), report.Fail, `"../x" is no program's name`)
}

func TestOnlyTheOverlookedFlagIsOverlooked(t *testing.T) {
	script := "# needs: nothing\nenv MESHCHECK_FAKE_OVERLOOK=--rows\n! exec createos sandbox process start box --rows 40 --cols 120 -- true"
	want(t, runOne(t.Context(), script, Options{}), report.Fail, "start` ignores --cols after a positional$")
}
