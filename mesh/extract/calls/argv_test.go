package calls_test

import (
	"errors"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/quick"

	"github.com/meshcheck/meshcheck/mesh/extract"
	"github.com/meshcheck/meshcheck/mesh/extract/calls"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
	"github.com/meshcheck/meshcheck/mesh/source"
)

type memory map[string]string

// written returns a function that finds the uses in the files.
func (m memory) written(t testing.TB) func() fact.Uses {
	dir := t.TempDir()
	for path, text := range m {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := source.Open(t.Context(), source.Spec{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tree.Close() })
	target := calls.Target{Programs: []string{"acme"}, Commands: map[string]string{"box": "acme"}}
	return func() fact.Uses {
		return extract.Open(memo.Repo{Own: tree, Whole: func() *source.Tree { return tree }}).Uses(extract.Scope{Target: target})
	}
}

// language writes an argv as a chain of wrappers. In its templates NAME is the
// wrapper, NEXT the one that it calls, and WORD the word that it puts in front.
type language struct {
	file, call string
	quote      func(string) string
	launchers  []string
	wrappers   []string
}

var languages = []language{{
	file: "main.ts", call: "NAME([]);", quote: strconv.Quote,
	launchers: []string{
		`function NAME(a) { spawn("acme", a); }`,
		`const NAME = (a) => Bun.spawn(["acme", ...a]);`,
		"const NAME = (a) => $`acme ${a}`;",
		`const NAME = (a) => new Promise((done) => execFile("sudo", ["-u", "me", "acme"].concat(a), done));`,
	},
	wrappers: []string{
		`const NAME = (a) => NEXT([WORD, ...a]);`,
		`function NAME(a) { const b = [WORD]; b.push(...a); return NEXT(b); }`,
		`function NAME(a) { const b = a.slice(); b.unshift(WORD); NEXT(b); }`,
		`function NAME(a) { const b = [WORD]; for (const x of a) b.push(x); NEXT(b); }`,
		`class CNAME { w = WORD; go(...a) { NEXT([this.w].concat(a)); } } const NAME = (a) => new CNAME().go(...a);`,
		`const NAME = async (a) => { const { w } = { w: WORD }; await NEXT([[w], a].flat()); };`,
	},
}, {
	file: "main.sh", call: "NAME", quote: func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" },
	launchers: []string{
		`NAME() { acme "$@"; }`,
		`CLI=acme; NAME() { nohup "$CLI" "$@" >log & }`,
		`NAME() { timeout -k 1 5 env A=b acme "$@" | tee --append log; }`,
	},
	wrappers: []string{
		`NAME() { NEXT WORD "$@"; }`,
		`NAME() { local a=(WORD); a+=("$@"); NEXT "${a[@]}"; }`,
		`NAME() { set -- WORD "$@"; out=$(NEXT "$@"); }`,
		`NAME() { local a=(WORD) x; for x in "$@"; do a+=("$x"); done; NEXT ${a[@]+"${a[@]}"}; }`,
	},
}}

// render returns a script and the argv that it runs. Each word has a line of its own.
func (l language) render(r *rand.Rand) (string, []string) {
	pick := func(from []string) string { return from[r.Intn(len(from))] }
	argv := []string{"box"}
	for range r.Intn(4) {
		argv = append(argv, pick([]string{"list", "--all", "-f", "--net=a,b", "two words", "it's", `"x"`, "$HOME", "a|b;c", `\n`, "é", "--"}))
	}
	lines := []string{strings.ReplaceAll(pick(l.launchers), "NAME", "w0")}
	for i, word := range argv {
		lines = append(lines, strings.NewReplacer("NAME", fmt.Sprint("w", i+1), "NEXT", fmt.Sprint("w", i), "WORD", l.quote(word)).Replace(pick(l.wrappers)))
	}
	return strings.Join(append(lines, strings.ReplaceAll(l.call, "NAME", fmt.Sprint("w", len(argv)))), "\n"), argv
}

func TestAnArgvComesBackThroughAnyWrappers(t *testing.T) {
	for _, l := range languages {
		comesBack := func(seed int64) bool {
			script, argv := l.render(rand.New(rand.NewSource(seed)))
			var want, got []string
			for i, word := range argv {
				want = append(want, fmt.Sprintf("%d:%s", i+2, word))
			}
			uses := memory{l.file: script}.written(t)()
			for _, call := range uses.Calls {
				// A wrapper that is run with unknown arguments is a relay, and no call of its own.
				for _, variant := range call.Variants {
					for _, word := range variant {
						if !call.Relay {
							got = append(got, fmt.Sprintf("%d:%s", word.Place.Line, word.Text))
						}
					}
				}
			}
			if !slices.Equal(got, want) || len(uses.Problems) > 0 {
				t.Logf("got %q, want %q, problems %v in\n%s", got, want, uses.Problems, script)
				return false
			}
			return true
		}
		if err := quick.Check(comesBack, &quick.Config{MaxCount: 200, Rand: rand.New(rand.NewSource(1))}); err != nil {
			t.Error(err)
		}
	}
}

func BenchmarkUses(b *testing.B) {
	files, r := memory{}, rand.New(rand.NewSource(1))
	for i := range 200 {
		l := languages[i%len(languages)]
		files[fmt.Sprint(i, "/", l.file)], _ = l.render(r)
	}
	uses := files.written(b)
	b.ReportAllocs()
	for b.Loop() {
		if found := uses().Calls; len(found) < len(files) {
			b.Fatalf("%d calls in %d files", len(found), len(files))
		}
	}
}
