package cache

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

const (
	// tally is a file that grows by one byte for each block written since the last pruning, by any process.
	tally     = "tally"
	blockSize = 4 << 10
	// slack is the share of the limit that may be written between two prunings.
	slack = 4
)

func blocks(size int64) int64 { return size/blockSize + 1 }

// account notes a write. Only the one that uses up the slack pays for a pruning.
func (s *Store) account(size int64) {
	path := filepath.Join(s.dir, tally)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.Write(make([]byte, blocks(size)))
	if info, err := file.Stat(); err == nil && info.Size()*blockSize >= s.limit/slack && os.Remove(path) == nil {
		s.prune()
	}
}

// prune keeps the most recently used files. What killed runs and other builds left is never used, so it goes in time.
func (s *Store) prune() {
	entries, _ := os.ReadDir(s.dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != tally {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := s.limit - s.limit/slack
	for _, file := range files {
		if room -= blocks(file.Size()) * blockSize; room < 0 {
			_ = os.Remove(filepath.Join(s.dir, file.Name()))
		}
	}
}
