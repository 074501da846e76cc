package contract

import (
	"slices"
	"strconv"
	"strings"
)

// Error is a machine-readable code that the API answers with.
type Error struct {
	Named
	// Statuses are those that it is known to come with.
	Statuses []int `json:"statuses,omitempty"`
	// Enumerated says that it is one of a list which is meant to hold every code.
	Enumerated bool `json:"enumerated,omitempty"`
	// Spelled holds the strings of the server's code that look like a code, and may be one.
	Spelled map[string]bool `json:"-"`
}

// Kind implements Symbol.
func (*Error) Kind() Kind { return ErrorKind }

// Traits implements Symbol.
func (e *Error) Traits() [][2]string {
	var statuses []string
	for _, status := range slices.Sorted(slices.Values(e.Statuses)) {
		statuses = append(statuses, strconv.Itoa(status))
	}
	return [][2]string{{"status", strings.Join(statuses, "|")}}
}

// IsErrorCode reports whether a text is shaped like not_found, NOT_FOUND or NotFound.
func IsErrorCode(text string) bool {
	const longest = 64
	isLetter := func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }
	return len(text) > 2 && len(text) <= longest && isLetter(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isLetter(r) && !strings.ContainsRune("0123456789_-.", r) })
}

// ErrorStatus returns the HTTP status from 400 up that a text spells, or 0.
func ErrorStatus(text string) int {
	if status, err := strconv.Atoi(text); err == nil && status >= 400 && status < 600 {
		return status
	}
	return 0
}

// HoldsErrorCode reports whether a member of an error is named like the one for its code.
func HoldsErrorCode(member string) bool {
	return slices.Contains([]string{"code", "error", "errorcode", "errcode", "errortype", "errorid", "reason"}, Fold(member))
}

// Errors collects codes, each once.
type Errors []Error

// Add notes one place that declares a code. status may be 0.
func (all *Errors) Add(e Error, status int) {
	at := slices.IndexFunc(*all, func(known Error) bool { return known.Name == e.Name })
	if at < 0 {
		at, *all = len(*all), append(*all, e)
	}
	known := &(*all)[at]
	if known.Enumerated = known.Enumerated || e.Enumerated; known.Resource != e.Resource {
		known.Resource = ""
	}
	if status != 0 && !slices.Contains(known.Statuses, status) {
		known.Statuses = append(known.Statuses, status)
	}
}
