package propose

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// charset is a file's encoding. It leaves line ends and the byte order mark in the text.
type charset struct{ encoding.Encoding }

func charsetOf(raw []byte) charset {
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return charset{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return charset{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	case !utf8.Valid(raw):
		return charset{charmap.ISO8859_1} // keeps every byte, whatever the code page
	}
	return charset{encoding.Nop}
}

func (c charset) decode(raw []byte) string {
	text, _ := c.NewDecoder().Bytes(raw) // it replaces what is malformed
	return string(text)
}

func (c charset) encode(text string) ([]byte, error) {
	raw, err := c.NewEncoder().Bytes([]byte(text))
	if err != nil {
		return nil, errors.New("the new text has a character that the file's encoding lacks")
	}
	return append([]byte{}, raw...), nil
}
