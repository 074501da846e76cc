package githubtest

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"
)

// Failure is a way for a request to fail.
type Failure string

// The failures. The rate limits ask for no wait, so that tests stay quick.
const (
	Forbidden      Failure = "403"
	NotFound       Failure = "404"
	PrimaryLimit   Failure = "403-primary"
	SecondaryLimit Failure = "403-secondary"
	TooMany        Failure = "429"
	ServerError    Failure = "500"
	// LateError and LostReply come after the request was carried out.
	LateError Failure = "502-late"
	LostReply Failure = "lost"
)

// Failures lists them all but NotFound, which is an answer.
var Failures = []Failure{Forbidden, PrimaryLimit, SecondaryLimit, TooMany, ServerError, LateError, LostReply}

// Fault makes some requests fail.
type Fault struct {
	Failure Failure
	Match   string // a part of "METHOD /path?query"; "" for every request
	Skip    int    // how many of those pass first
	Times   int    // how many then fail; 0 for all
}

// Fail replaces the faults. With none, the server is sound again.
func (s *Server) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = nil
	for _, fault := range faults {
		s.faults = append(s.faults, &fault)
	}
}

func (s *Server) faultFor(request Request) *Fault {
	for _, fault := range s.faults {
		if strings.Contains(request.String(), fault.Match) {
			if fault.Skip--; fault.Skip < 0 && (fault.Times == 0 || -fault.Skip <= fault.Times) {
				return fault
			}
		}
	}
	return nil
}

func (f *Fault) answer(w http.ResponseWriter, r *http.Request, api http.Handler) {
	var err error = errNoPermission
	switch f.Failure {
	case PrimaryLimit:
		w.Header().Set("X-Ratelimit-Remaining", "0")
		w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(time.Now().Unix(), 10))
		err = Errorf(http.StatusForbidden, "API rate limit exceeded")
	case SecondaryLimit, TooMany:
		w.Header().Set("Retry-After", "0")
		err = Errorf(map[Failure]int{SecondaryLimit: http.StatusForbidden, TooMany: http.StatusTooManyRequests}[f.Failure], "You have exceeded a secondary rate limit")
	case NotFound:
		err = errNotFound
	case ServerError:
		err = Errorf(http.StatusInternalServerError, "Server Error")
	case LateError:
		api.ServeHTTP(httptest.NewRecorder(), r)
		err = Errorf(http.StatusBadGateway, "Server Error")
	case LostReply:
		api.ServeHTTP(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	}
	reply(w, r, nil, err)
}
