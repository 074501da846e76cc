package wire

import (
	"encoding/binary"
	"slices"
)

// LowerASCII returns a text in lower case, in buf if it fits. Unlike bytes.ToLower it moves no byte, and takes eight at a time.
func LowerASCII(buf, text []byte) []byte {
	const ones = 0x0101010101010101
	lower := append(append(slices.Grow(buf[:0], len(text)+7), text...), 0, 0, 0, 0, 0, 0, 0)
	for i := 0; i < len(text); i += 8 {
		word := binary.LittleEndian.Uint64(lower[i:])
		low := word & (0x7f * ones)
		isUpper := (low + (0x80-'A')*ones) &^ (low + (0x7f-'Z')*ones) &^ word & (0x80 * ones)
		binary.LittleEndian.PutUint64(lower[i:], word|isUpper>>2)
	}
	return lower[:len(text)]
}
