package main

import (
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/meshcheck/meshcheck/matrix"
)

// styleOf fits output to the terminal that w is, if it is one.
func styleOf(w io.Writer) matrix.Style {
	style := matrix.Style{}
	style.Width, _ = strconv.Atoi(os.Getenv("COLUMNS"))
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		style.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			style.Width = width
		}
	}
	style.Width = max(style.Width, 0)
	return style
}

// printable keeps a repo's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// oneLine is printable for text that must not start a line of its own.
func oneLine(text string) string { return printable(strings.ReplaceAll(text, "\n", "\x00")) }

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
