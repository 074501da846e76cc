package agent

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

const (
	programFolder = "/usr/sbin"
	// hostPrograms lies beside programFolder, so that relative links in it keep their meaning.
	hostPrograms = "/usr/.sbin"
)

// mountPoint moves the host's programFolder aside in a guest that has programs of its own.
func mountPoint(systemPath string, programs map[string][]byte) string {
	if systemPath == programFolder && len(programs) > 0 {
		return hostPrograms
	}
	return systemPath
}

// installPrograms fills programFolder with the programs, and with links to the rest of the host's.
func installPrograms(programs map[string][]byte) error {
	if len(programs) == 0 {
		return nil
	}
	others, err := os.ReadDir(hostPrograms)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	failures := []error{os.RemoveAll(programFolder), os.Mkdir(programFolder, 0o755)} // a forked disk has its source's
	for name, text := range programs {
		failures = append(failures, os.WriteFile(path.Join(programFolder, name), text, 0o755))
	}
	for _, other := range others {
		if _, isReplaced := programs[other.Name()]; !isReplaced {
			failures = append(failures, os.Symlink(path.Join(hostPrograms, other.Name()), path.Join(programFolder, other.Name())))
		}
	}
	return errors.Join(failures...)
}
