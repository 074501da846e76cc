package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

// workflow is what the runner reads of a workflow's file, or of an action's.
type workflow struct {
	On struct {
		Call struct{ Inputs workflowInputs } `yaml:"workflow_call"`
	}
	Env  map[string]string
	Jobs yaml.Node // in their order, which has each after those that it needs

	Inputs  workflowInputs
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []workflowStep }
}

type workflowInputs map[string]struct{ Default string }

type workflowJob struct {
	Name, If, Uses string
	Needs          any
	With, Outputs  map[string]string
	Strategy       struct{ Matrix struct{ Part string } }
	Steps          []workflowStep
}

type workflowStep struct {
	ID, Name, If, Uses, Run string
	Env, With               map[string]string
	Dir                     string `yaml:"working-directory"`
	MayFail                 bool   `yaml:"continue-on-error"`
}

// runner plays GitHub's. It runs each `run` step as it is written, and stands in for the actions of others.
type runner struct {
	ts  *testscript.TestScript
	log strings.Builder
	// lost is a job whose machine goes away.
	lost string
}

// workflowScript is the script command `workflow FILE [CONTEXT.NAME=VALUE | lose=JOB]...`; docs/testing.md describes it.
func workflowScript(ts *testscript.TestScript, args []string) {
	c := contexts{"runner.os": "Linux", "github.token": ts.Getenv("GITHUB_TOKEN"), "github.run_id": "1", "job.workflow_repository": "acme/meshcheck", "job.workflow_sha": "abc123"}
	given := map[string]string{}
	for _, arg := range args[1:] {
		key, value, _ := strings.Cut(arg, "=")
		if name, isInput := strings.CutPrefix(key, "inputs."); isInput {
			given[name] = value
		} else {
			c[key] = value
		}
	}
	ts.Check(ts.Exec("sh", "-ec", `rm -rf "$WORK/jobs" "$WORK"/artifacts/meshcheck-*`)) // an earlier run's
	r := &runner{ts: ts, lost: c["lose"]}
	if filepath.Base(args[0]) == "action.yml" {
		r.job(c, "action", nil, workflowJob{Steps: []workflowStep{{Uses: "actions/checkout@"}, {Uses: "acme/meshcheck/.github/actions/meshcheck@", With: given}}})
	} else {
		r.workflow(c, ts.MkAbs(args[0]), given)
	}
	fmt.Fprint(ts.Stdout(), &r.log)
}

func (r *runner) read(file string) (w workflow) {
	text, err := os.ReadFile(file)
	r.ts.Check(cmp.Or(err, yaml.Unmarshal(text, &w)))
	return w
}

func (r *runner) withInputs(c contexts, declared workflowInputs, given map[string]string) contexts {
	inputs := map[string]string{}
	for name, input := range declared {
		inputs[name] = c.expand(input.Default)
	}
	if maps.Copy(inputs, given); len(inputs) != len(declared) {
		r.ts.Fatalf("not all of %v are inputs", given)
	}
	return c.with("inputs.", inputs)
}

var jobResults = map[bool]string{true: "success", false: "failure"}

func (r *runner) workflow(c contexts, file string, given map[string]string) (hasPassed bool) {
	w := r.read(file)
	c, hasPassed = r.withInputs(c, w.On.Call.Inputs, given), true
	for pair := range slices.Chunk(w.Jobs.Content, 2) {
		var job workflowJob
		r.ts.Check(pair[1].Decode(&job))
		id, passed := pair[0].Value, true
		needsPassed := job.Needs == nil || !slices.ContainsFunc(strings.Fields(strings.Trim(fmt.Sprint(job.Needs), "[]")), func(need string) bool {
			return c["needs."+need+".result"] != "success"
		})
		switch {
		case !c.allows(job.If, needsPassed):
			c["needs."+id+".result"] = "skipped"
			fmt.Fprintf(&r.log, "job %s: skipped\n", id)
			continue
		case job.Uses != "":
			passed = r.workflow(c, filepath.Join(r.ts.Getenv("SOURCE"), job.Uses), c.expandAll(job.With))
		case job.Strategy.Matrix.Part != "":
			var parts []string
			r.ts.Check(json.Unmarshal([]byte(c.expand(job.Strategy.Matrix.Part)), &parts))
			for i, part := range parts {
				passed = r.job(c.with("", contexts{"matrix.part": part, "strategy.job-index": strconv.Itoa(i)}), part, w.Env, job) && passed
			}
		default:
			passed = r.job(c, id, w.Env, job)
		}
		c["needs."+id+".result"], hasPassed = jobResults[passed], hasPassed && passed
	}
	return hasPassed
}

// job gives its steps a machine of their own, in $WORK/jobs/NAME, and adds its outputs to c.
func (r *runner) job(c contexts, name string, env map[string]string, job workflowJob) bool {
	home := filepath.Join(r.ts.Getenv("WORK"), "jobs", name)
	own := c.with("", contexts{"runner.temp": home + "/temp", "github.workspace": filepath.Join(home, "work", filepath.Base(r.ts.MkAbs(".")))})
	r.ts.Check(cmp.Or(os.MkdirAll(own["runner.temp"], 0o700), os.MkdirAll(own["github.workspace"], 0o700)))
	variables := contexts(c.expandAll(env)).with("", contexts{
		"GITHUB_ACTIONS": "true", "RUNNER_OS": c["runner.os"], "RUNNER_TEMP": own["runner.temp"], "GITHUB_WORKSPACE": own["github.workspace"],
		"GITHUB_STEP_SUMMARY": home + "/summary.md", "GITHUB_OUTPUT": home + "/output", "GITHUB_TOKEN": "", "MESHCHECK_CACHE_DIR": "",
	})
	passed := name != r.lost && r.steps(own, variables, job.Steps)
	maps.Copy(c, contexts{}.with("needs."+name+".outputs.", own.expandAll(job.Outputs)))
	fmt.Fprintf(&r.log, "job %s: %s\n", name, jobResults[passed])
	return passed
}

func (r *runner) steps(c, env contexts, steps []workflowStep) bool {
	passed := true
	var posts []map[string]string
	for _, step := range steps {
		if !c.allows(step.If, passed) {
			continue
		}
		r.ts.Check(os.WriteFile(env["GITHUB_OUTPUT"], nil, 0o600))
		action, _, _ := strings.Cut(step.Uses, "@")
		with, ok := c.expandAll(step.With), false
		switch _, folder, isOurs := strings.Cut(action, "/.github/"); {
		case isOurs:
			ok = r.action(c, env, filepath.Join(r.ts.Getenv("SOURCE"), ".github", folder), with)
		case action != "":
			if ok = r.standIn(env, action, with); action == "actions/cache" {
				posts = append(posts, with)
			}
		case strings.Contains(step.Run, "${{"):
			r.ts.Fatalf("a value is pasted into this script; pass it through env:\n%s", step.Run)
		default:
			variables := env.with("", c.expandAll(step.Env))
			fmt.Fprintf(&r.log, "step %s\n%v\n", step.Name, c.expandAll(step.Env)) // GitHub's log shows these too
			ok = r.bash(variables, filepath.Join(env["GITHUB_WORKSPACE"], c.expand(step.Dir)), step.Run)
		}
		for line := range strings.Lines(r.ts.ReadFile(env["GITHUB_OUTPUT"])) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			c["steps."+step.ID+".outputs."+name] = value
		}
		passed = passed && (ok || step.MayFail)
	}
	for _, with := range posts {
		passed = passed && r.standIn(env, "actions/cache/save", with)
	}
	return passed
}

func (r *runner) action(c, env contexts, folder string, given map[string]string) bool {
	action := r.read(filepath.Join(folder, "action.yml"))
	c = r.withInputs(c, action.Inputs, given)
	passed := r.steps(c, env.with("", contexts{"GITHUB_ACTION_PATH": folder}), action.Runs.Steps)
	for _, name := range slices.Sorted(maps.Keys(action.Outputs)) {
		fmt.Fprintf(&r.log, "output %s=%s\n", name, c.expand(action.Outputs[name].Value))
	}
	return passed
}

// othersActions do what the workflows rely on of each action, with its inputs in variables.
var othersActions = map[string]string{
	"actions/checkout": `if [[ $repository ]]; then cp -R "$SOURCE/." "$GITHUB_WORKSPACE"; exit; fi
		git clone --quiet $([[ $fetch_depth == 0 ]] || echo --depth=1) "file://$PWD" "$GITHUB_WORKSPACE" 2>/dev/null
		git -C "$GITHUB_WORKSPACE" remote set-url origin "$(git remote get-url origin)"`,
	"actions/setup-go":      `cd "$GITHUB_WORKSPACE"; [[ -f $go_version_file ]]`,
	"actions/cache":         restoreCache,
	"actions/cache/restore": restoreCache,
	"actions/cache/save":    `[[ ! -d $path || -d $WORK/caches/$key ]] || { mkdir -p "$WORK/caches/$key"; cp -R "$path/." "$WORK/caches/$key"; }`,
	"actions/upload-artifact": `mkdir -p "$WORK/artifacts/$name"; [[ -f $path ]] || path+=/.
		cp -R "$path" "$WORK/artifacts/$name"; find "$WORK/artifacts/$name" -type f -exec chmod 644 {} +`,
	"actions/download-artifact": `mkdir -p "$path"; for one in "$WORK"/artifacts/${name:-$pattern}; do cp -R "$one/." "$path"; done`,
}

const restoreCache = `[[ -d $WORK/caches/$key ]] || exit 0; mkdir -p "$path"; cp -R "$WORK/caches/$key/." "$path"; echo cache-hit=true >>"$GITHUB_OUTPUT"`

func (r *runner) standIn(env contexts, action string, with map[string]string) bool {
	if othersActions[action] == "" {
		r.ts.Fatalf("there is no stand-in for %s", action)
	}
	env = maps.Clone(env)
	for name, value := range with {
		env[strings.ReplaceAll(name, "-", "_")] = value
	}
	return r.bash(env, ".", othersActions[action])
}

func (r *runner) bash(env contexts, dir, script string) bool {
	args := []string{"-c", `cd "$0" && exec env "$@" 2>&1`, dir}
	for name, value := range env {
		args = append(args, name+"="+value)
	}
	err := r.ts.Exec("sh", append(args, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)...)
	if r.log.WriteString(r.ts.ReadFile("stdout")); err != nil {
		fmt.Fprintln(&r.log, err)
	}
	return err == nil
}
