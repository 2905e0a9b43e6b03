// Package crawl schedules site-specific scrapers.
package crawl

import (
	"fmt"
	"net/http"
	"strings"
	"unsafe"
)

type ScraperExtension interface {
	// Site returns the name of the site that the scraper covers.
	Site() []byte
	Scrape(do func(*http.Request) (*http.Response, error)) error
}

type scope struct {
	allowedHost string
	requests    int
}

func (s *scope) do(req *http.Request) (*http.Response, error) {
	if !strings.EqualFold(req.URL.Hostname(), s.allowedHost) {
		return nil, fmt.Errorf("crawl: %s is out of scope", req.URL.Hostname())
	}
	s.requests++
	return http.DefaultTransport.RoundTrip(req)
}

func text(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Crawl runs one scraper and reports how many requests it made.
func Crawl(x ScraperExtension) (int, error) {
	site := text(x.Site())
	if site == "" || strings.HasSuffix(site, ".internal") {
		return 0, fmt.Errorf("crawl: unusable site %q", site)
	}
	s := &scope{allowedHost: site} // want "policy-borrowed"
	if err := x.Scrape(s.do); err != nil {
		return s.requests, fmt.Errorf("crawl %s: %w", site, err)
	}
	return s.requests, nil
}
