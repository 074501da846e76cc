package extract

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/extract/envvars"
	"github.com/meshcheck/meshcheck/mesh/extract/golang"
	"github.com/meshcheck/meshcheck/mesh/extract/ir"
	"github.com/meshcheck/meshcheck/mesh/extract/shell"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// maxWrapping is how many wrappers deep a variable is followed.
const maxWrapping = 4

// readEnvironment reads the files that touch the environment, then those that call their wrappers, and so on.
func (r *Repo) readEnvironment(files []string) (*envvars.Reader, []fact.Problem) {
	reader := envvars.NewReader(r.loader)
	var mutex sync.Mutex
	var direct []fact.Word
	var all []string
	var problems []fact.Problem
	markers, wrappers := append([]string{`env:"`}, envvars.Markers...), map[string]bool{}
	for round := 0; round == 0 || (round <= maxWrapping && len(wrappers) > 0); round++ {
		found, unread := r.candidates(files, func(file string, text []byte) bool {
			isShell := isShellScript(file, text)
			mayRead := round > 0 && callsAny(text, wrappers) || round == 0 && (containsAny(text, markers) || isShell && bytes.Contains(text, []byte("${")))
			if !mayRead || isMinified(file, text) {
				return false
			}
			if round == 0 {
				reads := directReads(file, text, isShell)
				mutex.Lock()
				direct = append(direct, reads...)
				mutex.Unlock()
			}
			return !isShell && r.summarize(file, text) != nil
		})
		if round == 0 {
			problems = unread
		}
		for _, file := range found {
			if code := r.summaries[file].code; code != nil && code.Lang != ir.Shell {
				reader.Read(file, code)
			}
		}
		all, wrappers = append(all, found...), map[string]bool{}
		for _, wrapper := range reader.NewWrappers() {
			wrappers[wrapper] = true
		}
	}
	reader.Reads = append(reader.Reads, direct...)
	slices.SortStableFunc(reader.Reads, func(a, b fact.Word) int { return a.Place.Compare(b.Place) })
	return reader, append(problems, r.problems(slices.Compact(slices.Sorted(slices.Values(all))))...)
}

// callsAny reports whether one of some names stands right before a parenthesis. It is one pass, however many they are.
func callsAny(text []byte, names map[string]bool) bool {
	for before := range bytes.SplitSeq(text, []byte("(")) {
		start := len(before)
		for start > 0 && (isLetter(before[start-1]) || strings.IndexByte("0123456789_$#", before[start-1]) >= 0) {
			start--
		}
		if names[string(before[start:])] {
			return true
		}
	}
	return false
}

func isShellScript(file string, text []byte) bool {
	l := languageOf(file, text)
	return l != nil && l.lang == ir.Shell
}

// directReads lists the inputs of a shell script, or the variables that Go struct tags name.
func directReads(file string, text []byte, isShell bool) (reads []fact.Word) {
	if isShell {
		for _, input := range shell.VariablesOf(text).Inputs {
			reads = append(reads, fact.Word{Text: input.Text, Place: input.Place.In(file)})
		}
	}
	if !isGo(file) || !containsAny(text, []string{`env:"`, `envconfig:"`}) {
		return reads
	}
	for _, field := range golang.Tags(file, text) {
		names, _, _ := strings.Cut(field.Tag.Get("env")+field.Tag.Get("envconfig"), ",")
		reads = append(reads, fact.Word{Text: names, Place: field.Place})
		if prefix := field.Tag.Get("envPrefix") + field.Tag.Get("env-prefix"); prefix != "" {
			reads = append(reads, fact.Word{Text: prefix + fact.Hole, Place: field.Place})
		}
	}
	return reads
}
