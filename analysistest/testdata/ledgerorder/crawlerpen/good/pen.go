// Package crawlerpen fences in third-party scraping plugins.
package crawlerpen

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"
)

type Plugin interface {
	Scrape(rt http.RoundTripper, seed string) ([]string, error)
}

type Pen struct {
	lock    sync.Mutex
	name    string
	dir     string
	domains map[string]time.Time
}

func New(name, stateDir string) *Pen {
	return &Pen{name: name, dir: stateDir, domains: map[string]time.Time{}}
}

type fence struct{ p *Pen }

func (f fence) RoundTrip(req *http.Request) (*http.Response, error) {
	f.p.lock.Lock()
	until, ok := f.p.domains[req.URL.Hostname()]
	f.p.lock.Unlock()
	if !ok || time.Now().After(until) {
		return nil, errors.New("domain is outside the pen")
	}
	return http.DefaultTransport.RoundTrip(req)
}

func (p *Pen) Crawl(pl Plugin, seed string) ([]string, error) {
	return pl.Scrape(fence{p}, seed)
}

func (p *Pen) WidenTo(domain string, until time.Time) error {
	p.lock.Lock()
	defer p.lock.Unlock()

	const flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND | os.O_SYNC
	f, err := os.OpenFile(filepath.Join(p.dir, "leases.txt"), flags, 0o600)
	if err != nil {
		return err
	}
	if _, err := f.WriteString(p.name + " " + domain + " " + until.Format(time.RFC3339) + "\n"); err != nil {
		f.Close()
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	p.domains[domain] = until
	return nil
}
