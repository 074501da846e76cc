// Package cache keeps values between runs, one file for each.
//
// A value is written aside and renamed into place, and is checked when it is
// read. So there is no lock, and whatever goes wrong is only a miss.
package cache

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
)

// Limit is the size in bytes to which the public and the private store are each held.
const Limit = 1 << 30

// Store is safe for concurrent use, also by several processes. A nil Store holds nothing.
type Store struct {
	dir    string
	build  string
	limit  int64
	frozen atomic.Bool
}

// Open returns the store under dir/public or dir/private. Nothing is made before the first Put.
func Open(dir string, private bool) *Store {
	if dir == "" || build() == "" {
		return nil
	}
	audience := "public"
	if private {
		audience = "private"
	}
	return &Store{dir: filepath.Join(dir, audience, "store"), build: build(), limit: Limit}
}

// build identifies the running program by its first bytes, where the linker puts the build id.
var build = sync.OnceValue(func() string {
	path, _ := os.Executable()
	program, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer program.Close()
	head := make([]byte, 32<<10)
	if _, err := io.ReadFull(program, head); err != nil {
		return ""
	}
	sum := sha256.Sum256(head)
	return string(sum[:])
})

// locate returns the file of a key, and the seed that ties checksums to that key.
func (s *Store) locate(key string) (path string, seed uint64) {
	sum := sha256.Sum256([]byte(s.build + key))
	return s.dir + "/" + hex.EncodeToString(sum[:16]), binary.LittleEndian.Uint64(sum[16:])
}

// Get returns the value of key, which the caller owns, or nil on any doubt.
func (s *Store) Get(key string) []byte {
	parts := s.OpenParts(key, 1)
	defer parts.Close()
	return parts.Read(0, nil)
}

// Put stores a value, if it can.
func (s *Store) Put(key string, value []byte) { s.PutParts(key, [][]byte{value}) }

// PutParts stores a value whose parts can be read singly, and reports whether it could.
func (s *Store) PutParts(key string, parts [][]byte) bool {
	if s == nil || s.IsFrozen() {
		return false
	}
	path, seed := s.locate(key)
	file, err := s.create(path + "." + rand.Text())
	if err != nil {
		return false
	}
	size, err := writeParts(file, seed, parts)
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
		return false
	}
	s.account(size)
	return true
}

// Freeze makes this Store drop all later values. It is for a run whose inputs changed under it.
func (s *Store) Freeze() {
	if s != nil {
		s.frozen.Store(true)
	}
}

// IsFrozen reports whether Freeze was called.
func (s *Store) IsFrozen() bool { return s != nil && s.frozen.Load() }

func (s *Store) create(path string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(s.dir, 0o700) == nil {
		return os.OpenFile(path, flags, 0o600)
	}
	return file, err
}
