package source

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"
)

// State is all that a tree has shown to its readers.
type State struct {
	Commit string
	// Content is a digest of Files, their IDs and Pointers.
	Content [sha256.Size]byte
	// Unlisted holds the Outcome of each read outside Files.
	Unlisted map[string][sha256.Size]byte
}

// Outcome is a digest of what a read gave.
func Outcome(text []byte, err error) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%v\x00%s", err, text))
}

// MayPass reports whether a read failed for a reason that the next one may not meet.
func MayPass(err error) bool {
	return err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrTooLarge)
}

// readLog is what a cached tree has read that its IDs do not tell.
type readLog struct {
	mutex    sync.Mutex
	unlisted map[string][sha256.Size]byte
	// isUnsteady says that a read failed for a reason that may pass, or that two disagreed.
	isUnsteady bool
}

func (t *Tree) noteRead(path string, text []byte, err error) {
	isFault := MayPass(err)
	if t.index == nil || (!isFault && t.Has(path)) {
		return
	}
	log, outcome := t.log, Outcome(text, err)
	log.mutex.Lock()
	defer log.mutex.Unlock()
	if earlier, has := log.unlisted[path]; isFault || (has && earlier != outcome) {
		log.isUnsteady = true
	}
	log.unlisted[path] = outcome
}

// State returns nil unless another tree that IsIn it would show the same.
func (t *Tree) State() *State {
	t.log.mutex.Lock()
	defer t.log.mutex.Unlock()
	if !t.IsCached() || t.log.isUnsteady {
		return nil
	}
	return &State{t.Commit, t.content(), maps.Clone(t.log.unlisted)}
}

// IsIn reports whether the tree has the state that another had.
func (t *Tree) IsIn(state *State) bool {
	if !t.IsCached() || t.Commit != state.Commit || t.content() != state.Content {
		return false
	}
	for path, was := range state.Unlisted {
		if Outcome(t.Read(path)) != was {
			return false
		}
	}
	return true
}

func (t *Tree) content() [sha256.Size]byte {
	hash := sha256.New()
	out, id := bufio.NewWriter(hash), t.Listing()
	_, _ = out.Write(id[:])
	for i := range t.files {
		id = t.ID(i)
		_, _ = out.Write(id[:])
	}
	_ = out.Flush()
	return [sha256.Size]byte(hash.Sum(nil))
}
