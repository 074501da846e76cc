package extract

import (
	"path"
	"slices"
	"sync"

	"github.com/meshcheck/meshcheck/mesh/contract"
	"github.com/meshcheck/meshcheck/mesh/fact"
)

// Owner is what is known of a repo whose symbols are wanted.
type Owner struct {
	Name, Role string
	Public     bool
	// Programs are the names of the mesh's programs.
	Programs []string
	// Known holds the repo's own commands and endpoints, and must not be changed. It is empty if there are none.
	Known *contract.Surface
}

// A namedKind finds the declarations and the uses of some kinds. Each has a file, which adds it to namedKinds.
type namedKind struct {
	kinds []contract.Kind
	// declare adds what a repo declares to a surface, and returns the files that kept that from being complete.
	declare func(r *Repo, owner Owner, into *contract.Surface) []fact.Problem
	// seek starts a search for uses. It returns nil if the scope leaves nothing to look for.
	seek func(run *usesRun) seeker
}

var namedKinds []namedKind

// A seeker finds uses of named kinds within one pass over a repo, and adds them to its run.
type seeker interface {
	// wants decides from a file's bytes whether it is worth parsing. It is called in parallel.
	wants(file string, text []byte) bool
	// read is given the files that were wanted, in order.
	read(file string, s *summary)
	// finish follows the last read.
	finish()
}

func (n *namedKind) isAmong(kinds []contract.Kind) bool {
	return slices.ContainsFunc(n.kinds, func(kind contract.Kind) bool { return slices.Contains(kinds, kind) })
}

// Symbols finds the repo's declarations of the given kinds, and for each kind the files that could not be read.
func (r *Repo) Symbols(owner Owner, kinds []contract.Kind) (*contract.Surface, map[contract.Kind][]fact.Problem) {
	surface, problems := &contract.Surface{}, map[contract.Kind][]fact.Problem{}
	for _, named := range namedKinds {
		if named.declare != nil && named.isAmong(kinds) {
			faults := named.declare(r, owner, surface)
			for _, kind := range named.kinds {
				problems[kind] = faults
			}
		}
	}
	return surface, problems
}

// seeking shares one pass over a repo among seekers.
type seeking struct {
	seekers []seeker
	mutex   sync.Mutex
	wanted  map[string][]seeker
}

func (run *usesRun) startSeekers() *seeking {
	s := &seeking{wanted: map[string][]seeker{}}
	for _, named := range namedKinds {
		if !named.isAmong(run.Kinds) {
			continue
		}
		if started := named.seek(run); started != nil {
			s.seekers = append(s.seekers, started)
		}
	}
	return s
}

// offer reports whether any seeker wants a file.
func (s *seeking) offer(file string, text []byte) bool {
	if summarizerFor(file, text) == nil {
		return false
	}
	takers := slices.DeleteFunc(slices.Clone(s.seekers), func(each seeker) bool { return !each.wants(file, text) })
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.wanted[file] = takers
	return len(takers) > 0
}

// needs reports whether a syntax error in a file may hide a use. Data that fails to parse is as a rule a template.
func (s *seeking) needs(file string) bool {
	return len(s.wanted[file]) > 0 && !isData(file) && path.Ext(file) != ".toml"
}

func (s *seeking) read(file string, summary *summary) {
	for _, each := range s.wanted[file] {
		each.read(file, summary)
	}
}

func (s *seeking) finish() {
	for _, each := range s.seekers {
		each.finish()
	}
}
