package cache

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// A file is a table with a row for each part, then the parts. A row is the part's offset, size and checksum.
const rowSize = 4 + 4 + 8

// touchAfter is how stale a file's time of last use may be.
const touchAfter = time.Hour

func checksum(seed uint64, i int, part []byte) uint64 { return xxhash.Sum64(part) ^ (seed + uint64(i)) }

func writeParts(file io.Writer, seed uint64, parts [][]byte) (size int64, err error) {
	table := make([]byte, 0, rowSize*len(parts))
	size = int64(cap(table))
	for i, part := range parts {
		table = binary.LittleEndian.AppendUint32(table, uint32(size))
		table = binary.LittleEndian.AppendUint32(table, uint32(len(part)))
		table = binary.LittleEndian.AppendUint64(table, checksum(seed, i, part))
		size += int64(len(part))
	}
	out := bufio.NewWriterSize(file, int(min(size, 64<<10)))
	_, _ = out.Write(table) // Flush reports the first error
	for _, part := range parts {
		_, _ = out.Write(part)
	}
	return size, out.Flush()
}

// Parts is an open value. A nil Parts is a miss.
type Parts struct {
	file int // an os.File would cost several more system calls
	size int64
	seed uint64
}

// OpenParts opens what PutParts stored as count parts.
func (s *Store) OpenParts(key string, count int) *Parts {
	if s == nil {
		return nil
	}
	path, seed := s.locate(key)
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	var stat unix.Stat_t
	if unix.Fstat(file, &stat) != nil || stat.Size < int64(count*rowSize) {
		_ = unix.Close(file)
		return nil
	}
	if time.Since(time.Unix(stat.Mtim.Unix())) > touchAfter {
		_ = unix.Utimes(path, nil)
	}
	return &Parts{file: file, size: stat.Size, seed: seed}
}

// Read returns part i, in buf if it fits, or nil on any doubt.
func (p *Parts) Read(i int, buf []byte) []byte {
	var row [rowSize]byte
	if p == nil || !p.fill(row[:], int64(i*rowSize)) {
		return nil
	}
	offset, size := int64(binary.LittleEndian.Uint32(row[:])), int(binary.LittleEndian.Uint32(row[4:]))
	if offset+int64(size) > p.size {
		return nil
	}
	part := slices.Grow(buf[:0], max(size, 1))[:size] // an empty part is not nil
	if !p.fill(part, offset) || checksum(p.seed, i, part) != binary.LittleEndian.Uint64(row[8:]) {
		return nil
	}
	return part
}

func (p *Parts) fill(into []byte, offset int64) bool {
	n, err := unix.Pread(p.file, into, offset)
	return err == nil && n == len(into)
}

// Close releases the file.
func (p *Parts) Close() {
	if p != nil {
		_ = unix.Close(p.file)
	}
}
