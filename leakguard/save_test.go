package leakguard_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/meshcheck/meshcheck/leakguard"
)

func TestWhatIsRestoredAndLearnedAgainFindsWhatAFreshStartDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 9))
	words := strings.Fields("quorum lantern sluice marrow tundra bellows gantry plinth cistern rivet thicket ember")
	word := func() string { return words[random.IntN(len(words))] }
	var all strings.Builder
	write := func() string {
		text := fmt.Sprintf("package core\n\nfunc %s_%s_sweep() { dial(\"%s-%d.acme.internal\") }\n\n//", word(), word(), word(), random.IntN(9))
		for range 14 {
			text += " " + word()
		}
		all.WriteString(strings.ReplaceAll(text, "func", "see") + "\n\nand so on, and so on, and so on, and so on\n\n")
		return text
	}
	teach := func(p *leakguard.Private, file, text string) {
		if strings.HasSuffix(file, "0.go") {
			p.DescribeFrom("core", file, []byte(text))
		} else {
			p.Learn("core", file, []byte(text))
		}
	}
	found := func(p *leakguard.Private) (lines []string) {
		for _, m := range leakguard.New(leakguard.Policy{Private: p}).Scan("notes.md", []byte(all.String())) {
			lines = append(lines, fmt.Sprint(m.Line, m.Key, m.Source))
		}
		return lines
	}
	files, saved, answers := map[string]string{}, leakguard.NewPrivate("acme").Save(), map[string]bool{}
	for step := range 30 {
		changed := map[string]bool{}
		for range 3 {
			file := fmt.Sprintf("f%d.go", random.IntN(12))
			if changed["core/"+file], files[file] = true, write(); random.IntN(3) == 0 {
				delete(files, file)
			}
		}
		fresh, restored := leakguard.NewPrivate("acme"), leakguard.NewPrivate("acme")
		restored.Restore(saved, func(source string) bool { return !changed[source] })
		for _, file := range slices.Sorted(maps.Keys(files)) {
			if teach(fresh, file, files[file]); changed["core/"+file] {
				teach(restored, file, files[file])
			}
		}
		saved = restored.Save()
		got, want := found(restored), found(fresh)
		if answers[fmt.Sprint(want)] = true; !slices.Equal(got, want) {
			t.Fatalf("step %d:\n%q\nwant\n%q", step, got, want)
		}
	}
	if len(answers) < 25 {
		t.Errorf("only %d answers differ", len(answers))
	}
}
