package leasereaper

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"
)

type EgressLeases struct {
	mu      sync.Mutex
	allowed map[string]time.Time
	blocked map[string]bool
}

func New(hosts []string, ttl time.Duration) *EgressLeases {
	l := &EgressLeases{allowed: map[string]time.Time{}, blocked: map[string]bool{}}
	for _, h := range hosts {
		l.allowed[h] = time.Now().Add(ttl)
	}
	return l
}

func (l *EgressLeases) Check(host string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.blocked[host] {
		return errors.New("host is blocked")
	}
	if _, ok := l.allowed[host]; !ok {
		return errors.New("no lease for host")
	}
	return nil
}

func (l *EgressLeases) Reap(ctx context.Context, threats <-chan string) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case host := <-threats:
			l.mu.Lock()
			l.blocked[host] = true
			l.mu.Unlock()
		case now := <-tick.C:
			l.mu.Lock()
			for host, end := range l.allowed {
				if now.After(end) {
					delete(l.allowed, host)
				}
			}
			l.mu.Unlock()
		}
	}
}

func (l *EgressLeases) HandleRevoke(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.allowed, r.FormValue("host"))
}
