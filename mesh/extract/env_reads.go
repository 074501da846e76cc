package extract

import (
	"bytes"
	"maps"
	"path"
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

var envMarkers = append([]string{`env:"`}, envvars.Markers...)

// environment is what a repo's shipped code reads.
type environment struct {
	envvars.Findings
	Problems []fact.Problem
}

func (e *Extractor) environment(role string) environment {
	marked := e.repo.Own.Containing(envMarkers)
	files := ownAmong(e.repo.Own.Files(), func(file string) bool {
		_, isMarked := slices.BinarySearch(marked, file)
		return (isMarked || path.Ext(file) == "" || isShellScript(file, nil)) && isShipped(role, file)
	})
	return recall(e, func(r *Repo) environment { return r.readEnvironment(files, role) }, "environment", role, files)
}

// readEnvironment reads those of some files that touch the environment, then the files that call their wrappers, and so on.
func (r *Repo) readEnvironment(files []string, role string) environment {
	reader := envvars.NewReader(r.loader)
	var mutex sync.Mutex
	var direct []fact.Word
	var all []string
	var problems []fact.Problem
	wrappers := map[string]bool{}
	for round := 0; round == 0 || (round <= maxWrapping && len(wrappers) > 0); round++ {
		if round > 0 {
			files = r.ownHolders(slices.Sorted(maps.Keys(wrappers)), func(file string) bool { return isShipped(role, file) })
		}
		found, unread := r.candidates(files, func(file string, text []byte) bool {
			isShell := isShellScript(file, text)
			mayRead := round > 0 && callsAny(text, wrappers) || round == 0 && (containsAny(text, envMarkers) || isShell && bytes.Contains(text, []byte("${")))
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
	return environment{reader.Findings, append(problems, r.problems(slices.Compact(slices.Sorted(slices.Values(all))))...)}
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
