package api

import (
	"context"
	"sync"
	"time"
)

// clock runs with real time, and can be moved ahead of it.
type clock struct {
	mu     sync.Mutex
	ahead  time.Duration
	alarms map[*time.Timer]time.Time
}

func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Add(c.ahead)
}

// stamp is the time as it goes on the wire.
func (c *clock) stamp() time.Time { return c.now().UTC().Truncate(time.Microsecond) }

func (c *clock) advance(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ahead += d
	for timer, due := range c.alarms {
		timer.Reset(time.Until(due) - c.ahead)
	}
}

// timeout is context.WithTimeout on this clock.
func (c *clock) timeout(parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	c.mu.Lock()
	defer c.mu.Unlock()
	timer := time.AfterFunc(d, cancel)
	c.alarms[timer] = time.Now().Add(c.ahead + d)
	return ctx, func() {
		cancel()
		c.mu.Lock()
		defer c.mu.Unlock()
		timer.Stop()
		delete(c.alarms, timer)
	}
}

// await reports whether done closed before d had passed and ctx had ended.
func (c *clock) await(ctx context.Context, d time.Duration, done <-chan struct{}) bool {
	ctx, cancel := c.timeout(ctx, d)
	defer cancel()
	select {
	case <-done:
		return true
	case <-ctx.Done():
		return closed(done)
	}
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
