package live

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/meshcheck/meshcheck/scenarios/client"
)

// sweep cleans up after the runs of this account that have ended.
func (p *Proxy) sweep(ctx context.Context, dir, account string) (swept []Resource, errs error) {
	entries, errs := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ledgerSuffix) || entry.Name() == p.ledger.run+ledgerSuffix {
			continue
		}
		l, err := claimLedger(filepath.Join(dir, entry.Name()), account)
		if l != nil {
			left, cleanErr := p.clean(ctx, l, func(*record) bool { return true })
			swept, err = append(swept, left...), errors.Join(cleanErr, l.close())
		}
		errs = errors.Join(errs, err)
	}
	return swept, errs
}

// pick returns the records that are not gone and fit.
func (p *Proxy) pick(l *ledger, fits func(*record) bool) []*record {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.records), func(r *record) bool { return r.Gone || !fits(r) })
}

func (p *Proxy) forget(l *ledger, r *record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l.forget(r)
}

// clean removes what the chosen records made, and returns those that still existed.
func (p *Proxy) clean(ctx context.Context, l *ledger, chosen func(*record) bool) (left []Resource, errs error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupLimit)
	defer cancel()
	for _, r := range p.pick(l, func(r *record) bool { return r.ID == "" && chosen(r) }) {
		var found bool
		err := retry(ctx, func() (err error) {
			found, err = p.trace(ctx, l, r)
			return err
		})
		if err == nil && !found && time.Since(r.At) > createLimit {
			p.forget(l, r)
		}
		errs = errors.Join(errs, err)
	}
	for _, kind := range kinds {
		for _, r := range p.pick(l, func(r *record) bool { return r.ID != "" && r.Kind == kind && chosen(r) }) {
			existed, err := p.remove(ctx, r.Resource)
			if existed {
				left = append(left, r.Resource)
			}
			if err != nil {
				errs = errors.Join(errs, fmt.Errorf("cannot remove %s: %w", r.Resource, err))
			} else {
				p.forget(l, r)
			}
		}
	}
	return left, errs
}

func (p *Proxy) remove(ctx context.Context, r Resource) (existed bool, err error) {
	found, err := client.Get[row](ctx, p.upstream, r.path())
	if client.StatusOf(err) == http.StatusNotFound || (r.Kind == Sandbox && found.isGone()) {
		return false, nil
	}
	err = retry(ctx, func() error { return p.upstream.Do(ctx, http.MethodDelete, r.path(), nil, nil) })
	if err == nil && r.Kind == Sandbox { // until then it holds its name, networks and disks
		err = retry(ctx, func() error {
			_, err := p.upstream.Await(ctx, r.ID, "destroyed", "failed")
			return err
		})
	}
	if client.StatusOf(err) == http.StatusNotFound {
		err = nil
	}
	return true, err
}

// retry tries again, for about three seconds, after a failure that may pass.
func retry(ctx context.Context, try func() error) error {
	for pause := 50 * time.Millisecond; ; pause *= 2 {
		err := try()
		status := client.StatusOf(err)
		if err == nil || pause > 2*time.Second || (status > 0 && status < 500 && status != http.StatusConflict && status != http.StatusTooManyRequests) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return err
		}
	}
}

// trace looks for what a create with no reply has made. Only the random label proves that a resource is
// the run's: anyone with the account can take a name, or fork a sandbox. So the others are only suspects.
func (p *Proxy) trace(ctx context.Context, l *ledger, r *record) (found bool, err error) {
	path := collections[r.Kind]
	if r.Field == markLabel {
		path = client.Query(path, "labels", fmt.Sprintf("{%q:%q}", markLabel, r.Value))
	}
	rows, err := client.List[row](ctx, p.upstream, path)
	if err != nil {
		return false, fmt.Errorf("cannot look for a %s whose create got no reply: %w", r.Kind, err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	rows = slices.DeleteFunc(rows, func(candidate row) bool {
		return !r.fits(candidate) || slices.ContainsFunc(l.records, func(known *record) bool { return known.ID == candidate.text("id") })
	})
	if r.Field == markLabel && len(rows) == 1 {
		l.settle(r, rows[0])
		return true, nil
	}
	r.suspects = nil
	for _, suspect := range rows {
		r.suspects = append(r.suspects, Resource{r.Kind, suspect.text("id"), suspect.text("name")})
	}
	return len(rows) > 0, nil
}

// fits reports whether a resource is one that the record's create could have made.
func (r *record) fits(candidate row) bool {
	if r.Field == markLabel { // checked again, as a server may ignore the filter, and a fork may inherit the label
		return member[map[string]string](candidate, "labels")[markLabel] == r.Value && candidate.text("forked_from") == ""
	}
	return candidate.text(r.Field) == r.Value && member[time.Time](candidate, "created_at").Sub(r.At).Abs() <= createLimit
}
