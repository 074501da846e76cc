package client

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type envelope struct {
	Status  string          `json:"status"`
	Data    json.RawMessage `json:"data"`
	Message string          `json:"message"`
}

// Error is a reply that is no success.
type Error struct {
	Method, Path string
	Status       int
	// Data is the data of a fail envelope, if the reply had one.
	Data json.RawMessage
	// Message is the message of an error envelope, or the start of a reply that is no envelope.
	Message string
}

func readError(method, path string, reply *http.Response) *Error {
	e := &Error{Method: method, Path: path, Status: reply.StatusCode}
	if reply.StatusCode == http.StatusSwitchingProtocols {
		return e // its body may never end
	}
	body, _ := io.ReadAll(io.LimitReader(reply.Body, 64<<10))
	var wrapped envelope
	if json.Unmarshal(body, &wrapped) == nil && wrapped.Status != "" {
		e.Data, e.Message = wrapped.Data, wrapped.Message
	} else {
		e.Message = strings.TrimSpace(string(body[:min(len(body), 200)]))
	}
	return e
}

// Reason is the data if that is a string, its sorted values if it is an object of strings, and else empty.
func (e *Error) Reason() string {
	var text string
	var fields map[string]string
	if json.Unmarshal(e.Data, &text) != nil && json.Unmarshal(e.Data, &fields) == nil {
		return strings.Join(slices.Sorted(maps.Values(fields)), "; ")
	}
	return text
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s %s: %d %s", e.Method, e.Path, e.Status, cmp.Or(e.Reason(), e.Message, string(e.Data), http.StatusText(e.Status)))
}

// StatusOf returns the HTTP status of an *Error, and 0 for any other error.
func StatusOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Status
	}
	return 0
}
