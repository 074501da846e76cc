package source

import (
	"encoding/binary"
	"slices"
	"sync"
)

// The index says which files hold each gram: four symbols of five bits, of which the middle two belong to a word.
// A letter's symbol ignores its case; digits share two symbols, and so on, so text can match more often but never less.
const (
	symbolBits  = 5
	symbolMask  = 1<<symbolBits - 1
	trigramBits = 3 * symbolBits
	trigramMask = 1<<trigramBits - 1
	gramMask    = 1<<(4*symbolBits) - 1
	notInWord   = 0
)

var symbols = sync.OnceValue(func() (table *[256]uint8) {
	table = new([256]uint8)
	for letter := range uint8(26) {
		table['a'+letter], table['A'+letter] = 1+letter, 1+letter
	}
	for digit := range uint8(10) {
		table['0'+digit] = 27 + digit%2
	}
	table['-'], table['_'] = 29, 30
	for b := 0x80; b < len(table); b++ {
		table[b] = 31
	}
	return table
})

func isIndexed(gram uint32) bool {
	return gram>>symbolBits&symbolMask != notInWord && gram>>(2*symbolBits)&symbolMask != notInWord
}

// A segment's grams are spread over pages by their last three symbols. A page is a run of 16-bit postings in the order
// of the files: a tag for the rest of the gram, and the step from the previous posting's file.
const (
	pageCount = 1 << (trigramBits - symbolBits)
	stepBits  = 16 - 2*symbolBits
	// skip is a step with no gram.
	skip = 1<<stepBits - 1
)

// locate returns a gram's page and tag. The tag's low bits are the first symbol.
func locate(gram uint32) (page int, tag uint16) {
	mixed := gram * 0x4F1B & trigramMask // an odd factor maps trigrams one to one
	return int(mixed >> symbolBits), uint16(mixed&symbolMask<<symbolBits | gram>>trigramBits)
}

// A gramWriter builds the pages of one segment.
type gramWriter struct {
	pages [pageCount][]byte
	last  [pageCount]uint16 // the file of each page's last posting
	files int
	size  int

	seen  [(gramMask + 1) / 32]uint32 // a bit for each gram: those of the present file, and those never indexed
	grams []uint32
}

func newGramWriter() *gramWriter {
	w := &gramWriter{}
	for i := range w.seen {
		if !isIndexed(uint32(i) << symbolBits) {
			w.seen[i] = ^uint32(0)
		}
	}
	return w
}

// add returns the number of the file.
func (w *gramWriter) add(text []byte) uint16 {
	table, grams, gram := symbols(), w.grams[:0], uint32(0)
	for _, b := range text {
		symbol := table[b] & symbolMask
		word := &w.seen[gram&trigramMask]
		gram = gram<<symbolBits | uint32(symbol)
		if *word>>symbol&1 == 0 {
			*word |= 1 << symbol
			grams = append(grams, gram&gramMask)
		}
	}
	file := uint16(w.files)
	for _, gram := range grams {
		w.seen[gram>>symbolBits] = 0
		page, tag := locate(gram)
		step := file - w.last[page]
		for ; step >= skip; step -= skip {
			w.pages[page] = binary.LittleEndian.AppendUint16(w.pages[page], skip)
		}
		w.pages[page], w.last[page] = binary.LittleEndian.AppendUint16(w.pages[page], tag<<stepBits|step), file
	}
	w.grams, w.files, w.size = grams, w.files+1, w.size+2*len(grams)
	return file
}

func (w *gramWriter) reset() {
	for i := range w.pages {
		w.pages[i], w.last[i] = w.pages[i][:0], 0
	}
	w.files, w.size = 0, 0
}

// A probe looks up one gram. With a mask that leaves out the first symbol, it looks up a trigram.
type probe struct {
	page      int
	tag, mask uint16
}

// maxProbes is the most that are spent on one needle.
const maxProbes = 8

// probesOf returns what every text with the needle satisfies: nothing, if the needle is too short.
func probesOf(needle string) []probe {
	var probes []probe
	table, gram := symbols(), uint32(0)
	for i := range len(needle) {
		if gram = (gram<<symbolBits | uint32(table[needle[i]])) & gramMask; !isIndexed(gram) {
			continue
		}
		page, tag := locate(gram)
		p := probe{page, tag << stepBits, 0xFFFF &^ skip}
		if i == 2 { // what comes before the needle is not known
			p.mask &^= symbolMask << stepBits
		}
		probes = append(probes, p)
	}
	// Neighbours say much the same, so the first probes lie far apart.
	var spread []probe
	for stride := len(probes); stride > 0; stride /= 2 {
		for i := 0; i < len(probes) && len(spread) < maxProbes; i += max(stride-1, 1) {
			if !slices.Contains(spread, probes[i]) {
				spread = append(spread, probes[i])
			}
		}
	}
	return spread
}

// matches returns a bit for each of a segment's files that has the gram.
func (p probe) matches(page []byte, files int) bitset {
	found, file := newBitset(files), 0
	for ; len(page) >= 2; page = page[2:] {
		posting := binary.LittleEndian.Uint16(page)
		if file += int(posting & skip); posting&p.mask == p.tag && posting != skip {
			found[file/64] |= 1 << (file % 64)
		}
	}
	return found
}

type bitset []uint64

func newBitset(size int) bitset { return make(bitset, size/64+1) }

func (b bitset) has(i uint16) bool { return b[i/64]>>(i%64)&1 != 0 }
