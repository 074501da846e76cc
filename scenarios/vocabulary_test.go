package scenarios

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshcheck/meshcheck/mesh/report"
	"github.com/meshcheck/meshcheck/scenarios/isolate/isolatetest"
)

// Steps that prepare a case. None of them relies on an assertion's waiting.
const (
	destroy  = "api DELETE /v1/sandboxes/$ID\nclock 1s\n"
	pause    = "api POST /v1/sandboxes/$ID/pause\nclock 1s\n"
	network  = `api POST /v1/networks '{"name": "net"}'` + "\n"
	disk     = `api POST /v1/disks '{"name": "data", "kind": "s3", "config": {"bucket": "b", "endpoint": "https://s3.test"}, "credentials": {"access_key": "a", "secret_key": "s"}}'` + "\n"
	mount    = disk + `api POST /v1/sandboxes/$ID/disks '{"disk_id": "data", "mount_path": "/mnt/d"}'` + "\n"
	template = `api POST /v1/templates '{"name": "tpl", "dockerfile": "FROM nodeops/sandbox:debian"}'` + "\n"
	process  = `api POST /v1/sandboxes/$ID/processes '{"cmd": "sleep", "args": ["600"]}'` + "\n"
	publish  = `api PATCH /v1/sandboxes/$ID '{"ingress_enabled": true}'` + "\n"
	serve    = `guest box perl -MIO::Socket::INET -e '$s = IO::Socket::INET->new(LocalPort => 80, Listen => 9); exit if fork; close STDOUT; close STDERR; ` +
		`while ($p = $s->accept) { while (<$p>) { last if /^\r$/ } print $p "HTTP/1.0 200 OK\r\n\r\n"; close $p }'` + "\n"
)

// failures holds scripts, which run after create, and why their last line must fail.
var failures = map[string]string{
	"sandbox other":                                   "there is no sandbox other",
	"sandbox bo":                                      "there is no sandbox bo",
	"! sandbox $UNSET":                                "is empty",
	"! sandbox box":                                   "sandbox box is there",
	"! sandbox box status=paused":                     "takes no KEY=VALUE",
	"sandbox box status=paused":                       "has status=running, want status=paused",
	"sandbox box status~^paus":                        "has status=running",
	"sandbox box status~":                             "matches anything",
	"sandbox box name=box egress=a.test":              "has egress=a.test,b.test",
	"sandbox box egress=":                             "has egress=a.test,b.test",
	"sandbox box labels.team=a":                       "has labels.team=,",
	"sandbox box egres=":                              `unknown key "egres"; use one of id, name`,
	"sandbox box running":                             "neither KEY=VALUE nor",
	destroy + "sandbox box":                           "sandbox box is destroyed",
	destroy + "sandbox box egress~a.test":             "sandbox box is destroyed",
	"sandboxes 0":                                     "is 1, want 0",
	"sandboxes 1 status=paused":                       "is 0, want 1",
	destroy + "sandboxes 1":                           "is 0, want 1",
	destroy + "sandboxes 0 status~.":                  "is 1, want 0",
	"! sandboxes 0":                                   "takes no !",
	"network net":                                     "404",
	network + "! network net":                         "is there",
	network + "network net members.name=box":          "has members.name=,",
	network + "network net members.nam=":              `unknown key "nam"`,
	"disk data":                                       "404",
	disk + "! disk data":                              "is there",
	disk + "disk data config.bucket=c":                "has config.bucket=b",
	"template tpl":                                    "there is no template tpl",
	template + "! template tpl":                       "is there",
	template + "template tpl status=failed":           "want status=failed",
	"process box sleep":                               "there is no process sleep",
	process + "! process box sleep":                   "is there",
	process + "process box sleep exit_code=0":         "has exit_code=,",
	"! process other sleep":                           "there is no sandbox other",
	"mount box /mnt/d":                                "there is no disk at /mnt/d",
	mount + "! mount box /mnt/d":                      "is there",
	mount + "mount box /mnt/d name=other":             "has name=data",
	"file box /root/f":                                "404",
	"guest box touch /root/f\n! file box /root/f":     "is there",
	"! file other /root/f":                            "there is no sandbox other",
	"! file box relative":                             "400",
	pause + "! file box /root/f":                      "409",
	destroy + "! file box /root/f":                    "is destroyed",
	serve + "ingress box 80":                          "has no public URL",
	publish + "ingress box 80":                        "answers 5",
	publish + serve + "! ingress box 80":              "is there",
	"! ingress box http":                              "is no port",
	"guest box sh -c 'exit 3'":                        "exited with 3",
	"! guest box true":                                "should not have",
	"! guest box no-such-program":                     "did not start",
	pause + "! guest box true":                        "409",
	"api GET /v1/networks/net":                        "404",
	"! api GET /v1/shapes":                            "should not have",
	"! api POST /v1/networks {":                       "is not JSON",
	"! api GET v1/shapes":                             "slash",
	"capture X nope":                                  "no plain value at nope",
	"capture X egress":                                "no plain value at egress",
	"exec echo text\ncapture X id":                    "not JSON",
	"capture X":                                       "usage: capture VARIABLE KEY",
	"clock -1m":                                       "no time to move ahead by",
	"fault GET /v1/nothing status=500":                "no route",
	"fault GET /v1/shapes code=500":                   "use after=BYTES, ",
	"quota boxes=1":                                   "is not accepted",
	"quota disks=-1":                                  "is a count",
	"exits 2 sh -c 'exit 3'":                          "the exit code is 3, not 2",
	"exits 0 no-such-program":                         "not found",
	"called sandbox fork":                             "`sandbox fork` was not called",
	"exec createos sandbox ls\n! called sandbox list": "was called",
	"! called POST /v1/sandboxes":                     "was called",
	"called DELETE /v1/sandboxes/:box":                "was not called",
	"manifests .\nexec cp /dev/null orca-plugin.json\nmanifests .": "orca-plugin.json: ",
	"host ''":                   "host",
	"program curl no-such-file": "no-such-file",
	"everytool echo":            "no JSON list of tools",
	"exec echo '[{\"name\": \"sandbox_new\"}]'\ntooldocs documented .": "no page names `sandbox_new`",
}

func TestEachWordFailsWhenItShould(t *testing.T) {
	isolatetest.Require(t)
	var scripts []Script
	untested := vocabulary()
	for steps := range failures {
		scripts = append(scripts, Script{Name: steps, Text: []byte("# needs: guest fake\n" + create + steps)})
		delete(untested, strings.Fields(strings.TrimPrefix(lastLine(steps), "! "))[0])
	}
	for name := range untested {
		t.Errorf("no case shows that %s can fail", name)
	}
	for _, s := range Run(t.Context(), scripts, Options{Patience: 10 * time.Millisecond}).Scenarios {
		if s.Result != report.Fail || s.Step != lastLine(s.Name) || !strings.Contains(s.Reason, failures[s.Name]) {
			t.Errorf("%s\n%s at %q (%s), want a failure with %q", s.Name, s.Result, s.Step, s.Reason, failures[s.Name])
		}
	}
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }

// The platform suite shows that the other words pass.
func TestFaultsAndQuotas(t *testing.T) {
	want(t, runOne(t.Context(), "# needs: fake\n"+create+`fault GET /v1/sandboxes status=503 times=2
sandboxes 1 egress=b.test,a.test
! api GET /v1/sandboxes
stderr ' 503 '
! exec createos sandbox list --all
api GET /v1/sandboxes
capture FIRST data.0.id
sandbox $FIRST id=$SANDBOX
quota sandboxes=1
quota networks=1
! exec createos sandbox create --shape $SHAPE
`+destroy+"! sandbox box", Options{}), report.Pass, "")
}

func TestEachWordIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	for name := range vocabulary() {
		if !slices.ContainsFunc([]string{"`" + name + " ", "`[!] " + name + " ", "`" + name + "`"}, func(form string) bool { return strings.Contains(string(page), form) }) {
			t.Errorf("docs/scenarios.md does not describe %s", name)
		}
	}
}
