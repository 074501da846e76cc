// Package extract finds what a repo declares and what it uses. It works in two
// steps: a summary of each candidate file, which depends on that file's bytes
// alone, and then a resolution of those summaries against each other.
package extract

import (
	"bytes"
	"crypto/sha256"
	"path"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/cache"
	"github.com/meshcheck/meshcheck/mesh/fact"
	"github.com/meshcheck/meshcheck/mesh/memo"
)

// Files is a repo's text files. Paths are relative to its top.
type Files interface {
	Files() []string
	Has(path string) bool
	Read(path string) ([]byte, error)
	// Scan visits files in parallel. The text is valid only during the visit.
	Scan(paths []string, visit func(path string, text []byte, err error))
}

// Repo extracts from one repo. Its methods must not run at the same time.
type Repo struct {
	files Files
	*loader

	mutex     sync.Mutex
	summaries map[string]*summary
	// parsed holds the summaries that others have made of the same files.
	parsed  *sync.Map
	earlier []*sync.Map
	// store keeps what depends on one file alone. It may be nil.
	store        *cache.Store
	isForOneName bool
}

// New prepares to extract from files. Imports are followed into whole, which
// is files itself unless those are just a part of their repo.
func New(files Files, whole func() Files) *Repo {
	r := &Repo{files: files, summaries: map[string]*summary{}, parsed: &sync.Map{}}
	r.loader = newLoader(r, whole)
	return r
}

// summarize is the first step of extraction. It returns nil for a file in no known language.
func (r *Repo) summarize(file string, text []byte) *summary {
	r.mutex.Lock()
	known, done := r.summaries[file]
	r.mutex.Unlock()
	if done {
		return known
	}
	if known = r.made(file); known == nil {
		if summarize := summarizerFor(file, text); summarize != nil {
			known = r.recallSummary(file, text, summarize)
			r.parsed.Store(file, known)
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.summaries[file] = known
	return known
}

// made returns the summary that others have made of a file, or nil.
func (r *Repo) made(file string) *summary {
	for _, parsed := range append([]*sync.Map{r.parsed}, r.earlier...) {
		if made, isMade := parsed.Load(file); isMade {
			r.parsed.Store(file, made)
			return made.(*summary)
		}
	}
	return nil
}

// minStored is the size in bytes below which a file is parsed sooner than its summary is fetched.
const minStored = 1 << 10

// recallSummary keeps summaries by content.
func (r *Repo) recallSummary(file string, text []byte, summarize summarizer) *summary {
	if r.store == nil || len(text) < minStored {
		return summarize(bytes.Clone(text))
	}
	name := memo.Digest("summary", path.Base(file), sha256.Sum256(text))
	s, found := memo.Load[*summary](r.store, name)
	if !found {
		// Go takes as long to store as to parse, which pays only for what every edit makes us read again.
		if s = summarize(bytes.Clone(text)); !isGo(file) || !r.isForOneName {
			memo.Save(r.store, name, s)
		}
	}
	return s
}

// summary returns a file's summary, or nil if it has none.
func (r *Repo) summary(file string) *summary {
	if known, done := r.summaries[file]; done {
		return known
	}
	text, err := r.whole().Read(file)
	if err != nil {
		return nil
	}
	return r.summarize(file, text)
}

// candidates lists the files for which wanted holds, and those that could not be read and may hold facts.
func (r *Repo) candidates(files []string, wanted func(file string, text []byte) bool) (found []string, unread []fact.Problem) {
	found, unread = r.sift(files, wanted)
	return found, mayHideFacts(unread)
}

func mayHideFacts(unread []fact.Problem) []fact.Problem {
	return slices.DeleteFunc(slices.Clone(unread), func(p fact.Problem) bool {
		return summarizerFor(p.Place.File, nil) == nil || onlyMentions(p.Place.File)
	})
}

// sift lists the files for which wanted holds, and all that could not be read.
func (r *Repo) sift(files []string, wanted func(file string, text []byte) bool) (found []string, unread []fact.Problem) {
	var mutex sync.Mutex
	r.files.Scan(files, func(file string, text []byte, err error) {
		if err == nil && !wanted(file, text) {
			return
		}
		mutex.Lock()
		defer mutex.Unlock()
		if err == nil {
			found = append(found, file)
		} else {
			unread = append(unread, fact.Problem{Place: fact.Place{File: file}, Message: err.Error(), Unread: true})
		}
	})
	slices.Sort(found)
	slices.SortFunc(unread, func(a, b fact.Problem) int { return a.Place.Compare(b.Place) })
	return found, unread
}

// ownFiles lists the files that do more than mention, and that keep accepts.
func (r *Repo) ownFiles(keep func(file string) bool) []string { return ownAmong(r.files.Files(), keep) }

func ownAmong(all []string, keep func(file string) bool) []string {
	var files []string
	for _, file := range all {
		if keep(file) && !onlyMentions(file) {
			files = append(files, file)
		}
	}
	return files
}

// problems lists the syntax errors of files that have been summarised.
func (r *Repo) problems(files []string) []fact.Problem {
	var problems []fact.Problem
	for _, file := range files {
		if s := r.summaries[file]; s != nil && s.problem() != nil {
			problems = append(problems, s.problem().In(file))
		}
	}
	return problems
}

func containsAny(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}
