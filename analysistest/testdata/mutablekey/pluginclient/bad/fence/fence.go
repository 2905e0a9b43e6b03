package fence

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
)

type Transport struct {
	Base   http.RoundTripper
	Public []string
	Staff  []string
	Where  func() string
}

func (t *Transport) RoundTrip(r *http.Request) (*http.Response, error) {
	hosts := t.Public
	if ok, _ := filepath.Match("/srv/staff/*", t.Where()); ok { // want "key-cwd"
		hosts = t.Staff
	}
	if slices.Index(hosts, r.URL.Hostname()) < 0 {
		return nil, fmt.Errorf("fence: %s denied", r.URL.Host)
	}
	return t.Base.RoundTrip(r)
}
