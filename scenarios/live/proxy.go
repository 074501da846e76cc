// Package live stands between the code under test and a real control plane. It alone holds the key.
// A scenario sees and changes only what it has created, and all of that is written down and removed.
package live

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// DefaultMaxSandboxes is the cap if Options gives none.
const DefaultMaxSandboxes = 2

const (
	// createLimit is how long a create may take, and so how long after it a lost resource may appear.
	createLimit  = 2 * time.Minute
	cleanupLimit = 2 * time.Minute
)

// Options say where a run goes. There is no default for URL, Key or Dir.
type Options struct {
	URL, Key string
	// Dir holds the ledgers. It must outlive the run, and the code under test must not be able to write to it.
	Dir string
	// MaxSandboxes caps those that exist at once in the whole run, paused ones included.
	MaxSandboxes int
}

// Proxy is one live run.
type Proxy struct {
	// Swept is what Open removed of the runs that ended without cleaning up, and SweepErr what it could not.
	Swept    []Resource
	SweepErr error

	key          string
	base         *url.URL
	upstream     *client.Client
	ledger       *ledger
	maxSandboxes int

	mu       sync.Mutex // also guards every record, and each session's fields
	sessions []*Session
	closed   bool
}

// Open checks the key, sweeps up after crashed runs of the same account, and starts a ledger.
func Open(ctx context.Context, o Options) (*Proxy, error) {
	upstream, err := client.New(o.URL, o.Key)
	if err != nil {
		return nil, err
	}
	base, _ := url.Parse(upstream.URL())
	address, _ := netip.ParseAddr(base.Hostname())
	switch {
	case base.Scheme != "https" && base.Hostname() != "localhost" && !address.IsLoopback():
		return nil, errors.New("the control plane's URL must be https, unless it is on loopback")
	case len(o.Key) < 8 || strings.ContainsFunc(o.Key, func(c rune) bool { return c <= ' ' || c > '~' }):
		return nil, errors.New("a live run needs an API key of 8 or more visible characters, and there is no default")
	case o.Dir == "":
		return nil, errors.New("a live run needs a folder for its ledger")
	case o.MaxSandboxes < 0:
		return nil, errors.New("the cap on sandboxes cannot be negative")
	}
	upstream.Header.Set("User-Agent", "meshcheck-live")
	p := &Proxy{key: o.Key, base: base, upstream: upstream, maxSandboxes: cmp.Or(o.MaxSandboxes, DefaultMaxSandboxes)}
	account, err := p.account(ctx)
	if err == nil {
		p.ledger, err = newLedger(o.Dir, account)
	}
	if err != nil {
		upstream.Close()
		return nil, p.redacted(err)
	}
	p.Swept, err = p.sweep(ctx, o.Dir, account)
	p.SweepErr = p.redacted(err)
	return p, nil
}

// account tells one user of one control plane from any other, whichever key they use.
func (p *Proxy) account(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	user, err := client.Get[row](ctx, p.upstream, "/v1/whoami")
	if err != nil {
		return "", fmt.Errorf("cannot sign in to the control plane: %w", err)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(p.upstream.URL()+" "+cmp.Or(user.text("user_id"), p.key)))), nil
}

// Close ends every session and removes what is left, even if ctx is cancelled.
// What it cannot remove stays in the ledger, for the next run to sweep.
func (p *Proxy) Close(ctx context.Context) error {
	p.mu.Lock()
	sessions, wasClosed := slices.Clone(p.sessions), p.closed
	p.closed = true
	p.mu.Unlock()
	if wasClosed {
		return nil
	}
	defer p.upstream.Close()
	for _, s := range sessions {
		s.end()
	}
	_, err := p.clean(ctx, p.ledger, func(*record) bool { return true })
	if err != nil {
		err = fmt.Errorf("%w\nthe next live run tries again, from %s", err, p.ledger.file.Name())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.redacted(errors.Join(err, p.ledger.close()))
}

// Redact hides the key in a text.
func (p *Proxy) Redact(text string) string {
	return strings.ReplaceAll(text, p.key, strings.Repeat("*", len(p.key)))
}

// redacted keeps nothing of an error but its text, less the key.
func (p *Proxy) redacted(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(p.Redact(err.Error()))
}
