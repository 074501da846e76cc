package source

import (
	"encoding/binary"
	"slices"
	"strconv"
	"time"
	"unsafe"

	"github.com/meshcheck/meshcheck/mesh/cache"
)

// A manifest is what the cache knows of a tree. That of a ref is stored with only its entries and segments.
type manifest struct {
	commit    string
	date      time.Time
	files     []string
	pointers  map[string]string
	digest    [16]byte
	witnesses []witness

	entries  []byte // one for each file, used as it is stored
	segments []segment
	// spare holds the places of contents that files may have taken over, by their ids.
	spare map[[16]byte]place
}

// An entry is a file's stamp, id and place.
type entry [8 + 16 + 4]byte

// A place is where a file's grams are.
type place struct{ segment, number uint16 }

// In a place, these stand for no segment. Segments count from firstSegment.
const (
	unindexed = iota
	binaryFile
	tooLarge
	firstSegment
)

func (m *manifest) entry(i int) *entry { return (*entry)(m.entries[i*len(entry{}):]) }
func (m *manifest) count() int         { return len(m.entries) / len(entry{}) }

func (e *entry) stamp() stamp { return stamp(binary.LittleEndian.Uint64(e[:])) }
func (e *entry) id() [16]byte { return [16]byte(e[8:]) }
func (e *entry) place() place {
	return place{binary.LittleEndian.Uint16(e[24:]), binary.LittleEndian.Uint16(e[26:])}
}

func (e *entry) identify(s stamp, id [16]byte) {
	binary.LittleEndian.PutUint64(e[:], uint64(s))
	copy(e[8:], id[:])
}

func (e *entry) move(p place) {
	binary.LittleEndian.PutUint16(e[24:], p.segment)
	binary.LittleEndian.PutUint16(e[26:], p.number)
}

// inherit gives each file its entry in an older listing, and keeps that one's places for renamed files.
func (m *manifest) inherit(old *manifest) {
	m.entries = make([]byte, len(m.files)*len(entry{}))
	m.borrow(old)
	at := 0
	for i, file := range m.files {
		for at < len(old.files) && old.files[at] < file {
			at++
		}
		if at < len(old.files) && old.files[at] == file {
			*m.entry(i) = *old.entry(at)
		}
	}
}

// borrow takes on the segments of another manifest.
func (m *manifest) borrow(other *manifest) {
	if m.spare == nil {
		m.spare = make(map[[16]byte]place, other.count())
	}
	for i := range other.count() {
		p := other.entry(i).place()
		if p.segment >= firstSegment {
			p.segment += uint16(len(m.segments))
		}
		if p.segment != unindexed {
			m.spare[other.entry(i).id()] = p
		}
	}
	m.segments = append(m.segments, other.segments...)
}

// The parts of a stored manifest.
const (
	entriesPart = iota
	segmentsPart
	headPart
	filesPart
	pointersPart
	witnessPathsPart
	witnessMarksPart
	manifestParts
)

// markSize is that of a witness without its path: its stamp, digest and kind.
const markSize = 8 + 8 + 1

func (m *manifest) encode() [][]byte {
	parts := make([][]byte, manifestParts)
	parts[entriesPart] = m.entries
	parts[segmentsPart], _ = binary.Append(nil, binary.LittleEndian, m.segments)
	date := ""
	if m.commit != "" {
		date = strconv.FormatInt(m.date.Unix(), 10)
	}
	parts[headPart] = appendRecords(slices.Clone(m.digest[:]), m.commit, date)
	parts[filesPart] = appendRecords(nil, m.files...)
	for path, target := range m.pointers {
		parts[pointersPart] = appendRecords(parts[pointersPart], path, target)
	}
	marks := make([]byte, len(m.witnesses)*markSize)
	for i, w := range m.witnesses {
		parts[witnessPathsPart] = appendRecords(parts[witnessPathsPart], w.path)
		mark := marks[i*markSize:]
		binary.LittleEndian.PutUint64(mark, uint64(w.stamp))
		binary.LittleEndian.PutUint64(mark[8:], w.digest)
		if w.isFolder {
			mark[16] = 1
		}
	}
	parts[witnessMarksPart] = marks
	return parts
}

// loadManifest returns an empty manifest on a miss. The store vouches for the bytes.
func loadManifest(store *cache.Store, key string) *manifest {
	parts := readParts(store, key, manifestParts)
	if parts == nil {
		return &manifest{}
	}
	m := decodeIndex(parts)
	head := splitRecords(parts[headPart][len(m.digest):])
	m.digest, m.commit, m.date = [16]byte(parts[headPart]), head[0], unixTime(head[1])
	m.files, m.pointers = splitRecords(parts[filesPart]), map[string]string{}
	for pair := range slices.Chunk(splitRecords(parts[pointersPart]), 2) {
		m.pointers[pair[0]] = pair[1]
	}
	paths := splitRecords(parts[witnessPathsPart])
	m.witnesses = make([]witness, len(paths))
	for i, path := range paths {
		mark := parts[witnessMarksPart][i*markSize:]
		m.witnesses[i] = witness{path, mark[16] == 1, stamp(binary.LittleEndian.Uint64(mark)), binary.LittleEndian.Uint64(mark[8:])}
	}
	return m
}

// loadIndex is loadManifest for the entries and segments alone.
func loadIndex(store *cache.Store, key string) *manifest {
	if parts := readParts(store, key, headPart); parts != nil {
		return decodeIndex(parts)
	}
	return &manifest{}
}

func readParts(store *cache.Store, key string, count int) [][]byte {
	stored := store.OpenParts(key, count)
	defer stored.Close()
	parts := make([][]byte, count)
	for i := range parts {
		if parts[i] = stored.Read(i, nil); parts[i] == nil {
			return nil
		}
	}
	return parts
}

// decodeIndex leaves the files of lost segments unindexed.
func decodeIndex(parts [][]byte) *manifest {
	m := &manifest{entries: parts[entriesPart], segments: make([]segment, len(parts[segmentsPart])/binary.Size(segment{}))}
	_, _ = binary.Decode(parts[segmentsPart], binary.LittleEndian, m.segments)
	if isLost := func(s segment) bool { return s.IsLost }; slices.ContainsFunc(m.segments, isLost) {
		m.dropSegments(func(i int) bool { return isLost(m.segments[i]) })
	}
	return m
}

func appendRecords(to []byte, all ...string) []byte {
	size := len(all)
	for _, record := range all {
		size += len(record)
	}
	to = slices.Grow(to, size)
	for _, record := range all {
		to = append(append(to, record...), 0)
	}
	return to
}

// splitRecords takes over the bytes, since a copy of all paths would double the cost of loading them.
func splitRecords(stored []byte) []string {
	return records(unsafe.String(unsafe.SliceData(stored), len(stored)))
}
