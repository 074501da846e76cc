package api

import (
	"crypto/rand"
	"time"
)

// accessToken lets its holder work in one sandbox.
type accessToken struct {
	Token     string    `json:"token,omitempty"`
	Enabled   bool      `json:"enabled"`
	Hint      string    `json:"token_hint,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	RotatedAt time.Time `json:"rotated_at,omitzero"`
}

func newToken() string { return "skp_sb_" + rand.Text() }

func (s *Server) createToken(q *request) (any, error) {
	if q.box.token.Enabled {
		return nil, conflict("the sandbox already has an access token")
	}
	q.box.token = accessToken{Token: newToken(), Enabled: true, CreatedAt: s.clock.stamp()}
	return q.box.token, nil
}

func (s *Server) rotateToken(q *request) (any, error) {
	if !q.box.token.Enabled {
		return nil, errNotFound
	}
	q.box.token.Token, q.box.token.RotatedAt = newToken(), s.clock.stamp()
	return q.box.token, nil
}

func getToken(q *request) (any, error) {
	shown := q.box.token
	if shown.Enabled {
		shown.Token, shown.Hint = "", "skp_sb_..."+shown.Token[len(shown.Token)-4:]
	}
	return shown, nil
}

func deleteToken(q *request) (any, error) {
	q.box.token = accessToken{}
	return q.box.token, nil
}
