package leaks

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/meshcheck/meshcheck/leakguard"
	"github.com/meshcheck/meshcheck/mesh/source"
)

// packed maps the first bytes of the formats that compress their text to what they are.
var packed = [][2]string{
	{"PK\x03\x04", "a zip archive or an office document"}, {"\x1f\x8b", "a gzip archive"}, {"BZh", "a bzip2 archive"}, {"\xfd7zXZ", "an xz archive"},
	{"\x28\xb5\x2f\xfd", "a zstd archive"}, {"7z\xbc\xaf", "a 7z archive"}, {"Rar!\x1a", "a rar archive"}, {"%PDF-", "a PDF"},
	{"version https://git-lfs.github.com/spec/", "kept in Git LFS"},
}

// scan finds the leaks in one version of a file and, if it is wanted, in its name.
func (s *Scanner) scan(path string, v source.Version, withName bool) (found []Leak, isBinary bool) {
	if v == "" {
		return nil, false
	}
	content, err := s.History.Read(path, v)
	found, isBinary = s.scanContent(path, content, err, withName)
	for i := range found {
		if found[i].Rule == Unscanned && content == nil {
			found[i].Key += string(v) + path
		}
	}
	return found, isBinary
}

// scanContent is scan for a file's bytes, or for the error that reading them gave.
func (s *Scanner) scanContent(path string, content []byte, err error, withName bool) (found []Leak, isBinary bool) {
	matches := s.Guard.Scan(path, content)
	if at := slices.IndexFunc(packed, func(format [2]string) bool { return bytes.HasPrefix(content, []byte(format[0])) }); at >= 0 {
		err = errors.New("it is " + packed[at][1])
	}
	if err != nil {
		key := fmt.Sprintf("%s %x", Unscanned, sha256.Sum256(content))
		matches = append(matches, leakguard.Match{Rule: Unscanned, Text: "*", What: err.Error(), Key: key})
	}
	isBinary = err == nil && leakguard.IsBinary(content)
	if len(matches) == 0 && !withName {
		return nil, isBinary
	}
	inName, blotted := s.Guard.ScanName(path)
	for _, m := range inName {
		if m.What += " in the file's name"; withName {
			matches = append(matches, m)
		}
	}
	for _, m := range matches {
		found = append(found, Leak{Match: m, File: path, Blotted: blotted})
	}
	return found, isBinary
}
