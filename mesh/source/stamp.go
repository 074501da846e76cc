package source

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/unix"
)

// A stamp is a digest of a file's status, which every write changes.
type stamp uint64

// noStamp equals no file's stamp.
const noStamp stamp = 0

// A write that follows another within a tick of the file system's clock may leave the same times. These are upper bounds.
const (
	fineTick   = 100 * time.Millisecond
	coarseTick = 2*time.Second + fineTick
)

func stampOf(stat *unix.Stat_t) stamp {
	var fields [5 * 8]byte
	for i, field := range [...]uint64{
		stat.Ino, uint64(stat.Size), uint64(stat.Mode), uint64(stat.Mtim.Nano()), uint64(stat.Ctim.Nano()),
	} {
		binary.LittleEndian.PutUint64(fields[8*i:], field)
	}
	return stamp(xxhash.Sum64(fields[:]) | 1)
}

// settledStamp is noStamp unless every write after the given time changes it.
func settledStamp(stat *unix.Stat_t, since time.Time) stamp {
	tick := fineTick
	if stat.Ctim.Nsec == 0 {
		tick = coarseTick
	}
	// Users may set mtime to any date, but FAT has no true ctime.
	if since.Sub(time.Unix(stat.Ctim.Unix())) < tick || since.Sub(time.Unix(stat.Mtim.Unix())).Abs() < tick {
		return noStamp
	}
	return stampOf(stat)
}

func statAt(folder int, path string, stat *unix.Stat_t, flags int) error {
	for {
		if err := unix.Fstatat(folder, path, stat, flags); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
