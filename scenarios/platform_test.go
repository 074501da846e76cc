package scenarios

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

func TestPlatformPasses(t *testing.T) {
	isolatetest.Require(t)
	for _, s := range Run(t.Context(), Platform(), Options{}).Scenarios {
		want(t, s, report.Pass, "")
	}
}

// breaks holds, for each scenario, an edit to one of its actions that stands for a platform which gets the behaviour wrong.
var breaks = map[string][2]string{
	"auto-pause-activity":      {"exec $NAME -- true", "get $NAME"},
	"auto-pause-idle":          {"--auto-pause 10m", "--auto-pause 5m"},
	"auto-pause-setting":       {"--auto-pause off", "--auto-pause 30m"},
	"disks-attach":             {"disk detach --yes $NAME $NAME /mnt/data", "get $NAME"},
	"disks-register":           {"--bucket data", "--bucket other"},
	"exec-env":                 {"--env GREETING=hello", "--env GREETING="},
	"exec-env-override":        {"--env GREETING=bye", ""},
	"exec-result":              {"exit 7'\necho", "exit 0'\necho"},
	"files-private":            {"guest $NAME touch", "guest $NAME-b touch /root/mine\nguest $NAME touch"},
	"files-pull":               {`\000\377b" > /root`, `\377b" > /root`},
	"files-push":               {"push $NAME note.txt", "push $NAME -"},
	"firewall-clear":           {"sandbox firewall clear", "sandbox firewall show"},
	"firewall-enforced":        {"--egress a.test", ""},
	"firewall-set":             {"set $NAME a.test", "set $NAME old.test a.test"},
	"firewall-show":            {"--egress a.test", ""},
	"ingress-off":              {"--ingress off", "--ingress on"},
	"ingress-on":               {"--ingress on", "--ingress off"},
	"lifecycle-create":         {"--shape $SHAPE", "--shape s-2vcpu-2gb"},
	"lifecycle-create-refused": {"! exec", "exec createos sandbox create --shape $SHAPE\n! exec"},
	"lifecycle-destroy":        {"rm --force $NAME\n", "rm --force $NAME $NAME-b\n"},
	"lifecycle-fork":           {"guest $FORK sh", "exec createos sandbox resume $NAME\nguest $NAME sh -c 'echo fork > /root/note'\nexec createos sandbox pause $NAME\nguest $FORK sh"},
	"lifecycle-fork-paused":    {"fork --paused $NAME", "fork $NAME"},
	"lifecycle-pause":          {"sandbox pause", "sandbox get"},
	"lifecycle-resume":         {"sandbox resume", "sandbox get"},
	"list-by-status":           {"--status paused", ""},
	"list-default":             {"list --quiet", "list --all --quiet"},
	"networks-members":         {"network detach --yes $NAME $ID", "get $ID"},
	"networks-peers":           {"--name $NAME-b", "--name $NAME-b --network $NAME"},
	"processes-input":          {"--text hello", "--text other"},
	"processes-output":         {"echo early", "echo late"},
	"processes-signal":         {"SIGTERM", "SIGWINCH"},
	"processes-stop":           {"process stop", "process get"},
	"processes-terminal":       {"--rows 33", "--rows 24"},
	"templates-build":          {"--rootfs $NAME", "--rootfs $ROOTFS"},
	"templates-failed":         {"RUN false", "RUN true"},
}

func TestEachPlatformScenarioCanFail(t *testing.T) {
	isolatetest.Require(t)
	scripts := Platform()
	for i, script := range scripts {
		edit := breaks[script.Name]
		if scripts[i].Text = bytes.Replace(script.Text, []byte(edit[0]), []byte(edit[1]), 1); bytes.Equal(scripts[i].Text, script.Text) {
			t.Fatalf("nothing breaks %s", script.Name)
		}
	}
	for _, s := range Run(t.Context(), scripts, Options{Patience: 300 * time.Millisecond}).Scenarios {
		if s.Result != report.Fail || s.Step == "" || strings.HasPrefix(s.Step, "exec ") {
			t.Errorf("%s: %s at %q (%s), want an assertion to fail", s.Name, s.Result, s.Step, s.Reason)
		}
	}
}
