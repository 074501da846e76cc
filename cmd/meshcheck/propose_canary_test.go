package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/meshcheck/meshcheck/mesh/github/githubtest"
	"github.com/meshcheck/meshcheck/mesh/propose"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// planting is a mesh whose private repo holds a random marker in every way that the guard has to know.
type planting struct {
	*rand.Rand
	t           *testing.T
	dir, marker string
}

func pick[T any](p *planting, among ...T) T { return among[p.IntN(len(among))] }

func (p *planting) letters(count int) string {
	var out strings.Builder
	for range count {
		out.WriteByte("bcdfghjklmnpqrstvwxz"[p.IntN(20)])
	}
	return out.String()
}

// spell fills the marker into a text, in which @ stands for it and ^ for it with a capital.
func (p *planting) spell(text string) string {
	return strings.NewReplacer("@", p.marker, "^", strings.ToUpper(p.marker[:1])+p.marker[1:], "UPPER", strings.ToUpper(p.marker)).Replace(text)
}

func (p *planting) canary() string {
	return pick(p, "ask @ctl first", "@CTL_BIN overrides it", "it runs on @-01.prod.internal", "see /home/@/notes", "tracked in @corp/core#12",
		"pick^Host reads it", "GET /v1/@admin/hosts shows it", "ACME_UPPER_POOL caps it", "the token is ghp_@"+canarySecret[12:], "marker @7731")
}

// description has public sentences and canaries in any order.
func (p *planting) description() string {
	parts := []string{"How long the VM may idle."}
	for range 1 + p.IntN(3) {
		parts = slices.Insert(parts, p.IntN(len(parts)+1), fmt.Sprintf(pick(p, "Note that %s.", "It is rounded (%s).", "It is rounded; %s."), p.canary()))
	}
	return strings.Join(parts, " ") + pick(p, "", " TODO: tell @.", "\n\nOnly @ knows why.")
}

func (p *planting) write(file, text string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, file), []byte(p.spell(text)), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p *planting) git(repo string, args ...string) string {
	p.t.Helper()
	out, err := source.Git{Dir: filepath.Join(p.dir, repo)}.Run(p.t.Context(), args...)
	if err != nil {
		p.t.Fatal(err)
	}
	return out
}

// change edits the private API, and returns arguments that propose for it.
func (p *planting) change(spec string) []string {
	name := pick(p, "idle_seconds", "idle_seconds", "idle_seconds", "@ctl_mode")
	description, _ := json.Marshal(p.description())
	field := fmt.Sprintf("        %s: {type: integer, description: %s} # %s\n", name, description, p.canary())
	args := pick(p, nil, nil, []string{"--field", p.spell(name)})
	switch p.IntN(5) {
	case 0:
		spec, args = strings.Replace(spec, "        size:", "        "+pick(p, "shape_size", "@ctl_size")+":", 1), nil
	case 1:
		spec, args = strings.Replace(spec, "paths:\n", fmt.Sprintf("paths:\n  /v1/@admin/drain: {post: {}}\n  /v1/boxes/{id}/nap: {post: {summary: %s}}\n", description), 1), nil
	case 2:
		spec, args = spec+field+"        @_slot: {type: string, x-internal: true}\n", pick(p, nil, []string{"--fixes"})
	default:
		spec += field
	}
	p.write("core/openapi.yaml", spec)
	p.git("core", "checkout", "--quiet", "-b", p.spell("@-work"))
	p.git("core", "commit", "--quiet", "--all", "--message", p.spell(p.canary()))
	if p.IntN(3) == 0 {
		leak := pick(p, "echo '"+pick(p, "ask @ctl", "pick^Host", "@-01.prod.internal")+"' >> README.md", "cp "+p.dir+"/core/NOTES.md .", "touch @ctl.md", "cat > tasks.json")
		args = append(args, "--with", p.spell(leak))
	}
	return args
}

func (p *planting) meshcheck(args ...string) (code int, stdout string) {
	var out, errs bytes.Buffer
	code = run(p.t.Context(), args, &out, &errs)
	return code, out.String()
}

func (p *planting) mustBeClean(what, text string) {
	p.t.Helper()
	if strings.Contains(strings.ToLower(text), p.marker) {
		p.t.Errorf("%s holds the marker %s:\n%s", what, p.marker, text)
	}
}

// TestNoCanaryCrosses takes random private changes all the way to branches and pull requests.
func TestNoCanaryCrosses(t *testing.T) {
	archive, err := txtar.ParseFile("../../testdata/canary_plan.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GITHUB_TOKEN": githubtest.Token, "GH_TOKEN": githubtest.Token, "MESHCHECK_CACHE_DIR": t.TempDir(),
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		t.Setenv(name, value)
	}
	const seeds = 24
	reached := map[string]int{}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := &planting{Rand: rand.New(rand.NewPCG(7, seed)), t: t, dir: t.TempDir()}
			p.marker = p.letters(8)
			p.cross(archive, reached)
		})
	}
	if reached["pull"] < seeds/2 || reached["described"] < seeds/6 || reached["blocked"] < seeds/6 {
		t.Errorf("the seeds no longer reach enough: %v", reached)
	}
}

func (p *planting) cross(archive *txtar.Archive, reached map[string]int) {
	server := githubtest.Start(filepath.Join(p.dir, "github"))
	defer server.Close()
	p.t.Setenv("GITHUB_API_URL", server.URL)
	planted, spec := &txtar.Archive{}, ""
	for _, file := range archive.Files {
		if planted.Files = append(planted.Files, txtar.File{Name: p.spell(file.Name), Data: []byte(p.spell(string(file.Data)))}); file.Name == "core/openapi.yaml" {
			spec = string(file.Data)
		}
	}
	if err := unpackDemo(p.t.Context(), planted, p.dir); err != nil {
		p.t.Fatal(err)
	}
	public := []string{"sdk", "docs"}
	p.git("core", "remote", "add", "origin", server.URL+p.spell("/@corp/core.git"))
	for _, name := range append(public, "ops") {
		repo, err := server.AddRepo(p.t.Context(), "acme/"+name, filepath.Join(p.dir, name))
		if err != nil {
			p.t.Fatal(err)
		}
		repo.Private = name == "ops"
		p.git(name, "remote", "add", "origin", "file://"+repo.Git.Dir)
		p.git(name, "fetch", "--quiet", "origin")
	}
	p.t.Chdir(filepath.Join(p.dir, "core"))
	audience, file := pick(p, "private", "private", "public"), filepath.Join(p.dir, "plan.json")
	args := p.change(spec)
	_, out := p.meshcheck(slices.Concat([]string{"propose", "--format", "json", "--audience", audience, "--out", file}, args)...)
	var shown struct{ Plan json.RawMessage }
	plan, err := propose.Read(file, "")
	if err != nil || json.Unmarshal([]byte(out), &shown) != nil {
		p.t.Fatalf("propose %v: %v\n%s", args, err, out)
	}
	stored, _ := os.ReadFile(file)
	p.mustBeClean("the plan", string(stored)+string(shown.Plan))
	if audience == "public" && !slices.Contains(args, "--field") { // which is repeated as it was typed
		p.mustBeClean("the public report", out)
	}
	for _, proposal := range plan.Repos {
		reached["blocked"] += min(1, len(proposal.Blocked))
		reached["described"] += strings.Count(proposal.Patch, "How long the sandbox may idle.")
	}
	p.meshcheck("apply", file, "--approve", plan.Digest())
	p.meshcheck("apply", file, "--approve", plan.Digest(), "--pr")
	for _, request := range server.Requests() {
		if !strings.Contains(request.Path, "/acme/ops") {
			p.mustBeClean("a request", request.Path+" "+request.Body)
		}
	}
	for _, name := range public {
		reached["pull"] += len(server.Repo("acme/" + name).Pulls)
		for _, repo := range []string{name, "github/acme/" + name + ".git"} {
			p.mustBeClean(repo, p.git(repo, "cat-file", "--batch-all-objects", "--batch")+p.git(repo, "for-each-ref"))
		}
	}
}
