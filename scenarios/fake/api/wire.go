package api

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

// refusal is a reply other than success. Its data is a message, or an object of them by field.
type refusal struct {
	status int
	data   any
}

func (r refusal) Error() string { return fmt.Sprint(r.data) }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func conflict(format string, args ...any) error {
	return refuse(http.StatusConflict, format, args...)
}

var (
	errNotFound = refusal{http.StatusNotFound, "not found"}
	errRequired = refusal{http.StatusBadRequest, "required"}
)

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only when the client has gone
}

func writeError(w http.ResponseWriter, err error) {
	r, ok := errors.AsType[refusal](err)
	if !ok {
		r = refusal{http.StatusInternalServerError, err.Error()}
	}
	body := object{"status": "fail", "data": r.data}
	if r.status >= 500 {
		body = errorEnvelope(r.status, r.Error())
	}
	if r.status == http.StatusNotImplemented {
		body["data"] = r.data // the fake's own limits must reach the user, and the CLI shows only data
	}
	writeJSON(w, r.status, body)
}

func errorEnvelope(status int, message string) object {
	return object{"status": "error", "message": message, "code": status}
}

// decode reads the JSON body, and ignores the fields that it does not know.
func (q *request) decode(into any) error {
	if json.Unmarshal(q.body, into) != nil {
		return invalid("invalid JSON")
	}
	return nil
}

func (q *request) decodeStrictly(into any) error {
	decoder := json.NewDecoder(bytes.NewReader(q.body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if decoder.More() {
		return errors.New("more than one JSON value")
	}
	return nil
}

func (q *request) query(name string) string { return q.URL.Query().Get(name) }

func (q *request) queryBool(name string) bool {
	on, _ := strconv.ParseBool(q.query(name))
	return on
}

// stream starts an NDJSON reply, and returns the function that sends one frame.
func (q *request) stream() func(frame any) {
	q.reply.Header().Set("Content-Type", "application/x-ndjson")
	q.reply.WriteHeader(http.StatusOK)
	q.reply.Flush()
	encoder := json.NewEncoder(q.reply)
	return func(frame any) {
		_ = encoder.Encode(frame) // a client that has gone ends the request's context
		q.reply.Flush()
	}
}

// page gives the part of a list that the request asks for.
func page[T, V any](q *request, all []T, view func(T) V) object {
	limit, _ := strconv.Atoi(q.query("limit"))
	offset, _ := strconv.Atoi(q.query("offset"))
	limit, offset = min(cmp.Or(max(limit, 0), 50), 500), max(offset, 0)
	rest := all[min(offset, len(all)):]
	rows := views(rest[:min(limit, len(rest))], view)
	return object{"data": rows, "pagination": object{"total": len(all), "limit": limit, "offset": offset, "count": len(rows)}}
}

func views[T, V any](all []T, view func(T) V) []V {
	rows := make([]V, len(all))
	for i, each := range all {
		rows[i] = view(each)
	}
	return rows
}

func value[T any](p *T) T { return *p }

// find returns the first element that matches, or nil.
func find[T any](all []*T, matches func(*T) bool) *T {
	for _, each := range all {
		if matches(each) {
			return each
		}
	}
	return nil
}

// ulid makes the 26 upper-case characters of an id: 48 bits of time, then 80 random ones.
func ulid(at time.Time) string {
	var random [10]byte
	rand.Read(random[:])
	n := new(big.Int).Lsh(big.NewInt(at.UnixMilli()), 80)
	digits := fmt.Sprintf("%026s", n.Or(n, new(big.Int).SetBytes(random[:])).Text(32))
	return strings.Map(func(digit rune) rune {
		return rune("0123456789ABCDEFGHJKMNPQRSTVWXYZ"[strings.IndexRune("0123456789abcdefghijklmnopqrstuv", digit)])
	}, digits)
}
