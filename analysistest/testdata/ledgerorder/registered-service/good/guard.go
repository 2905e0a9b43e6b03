// An RPC server hands back the service that it was given. Its handler only drops a host from the rules.
package guard

import (
	"errors"
	"net/http"
	"slices"
	"sync"
)

// A Registrar is an RPC server, which calls handler with the service.
type Registrar interface {
	Handle(method string, service any, handler func(service any, host string))
}

type egressPolicy struct {
	mu           sync.Mutex
	allowedHosts []string
}

func (p *egressPolicy) RoundTrip(r *http.Request) (*http.Response, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.allowedHosts, r.URL.Hostname()) {
		return nil, errors.New("destination not allowed")
	}
	return http.DefaultTransport.RoundTrip(r)
}

type admin struct{ policy *egressPolicy }

func handleEdit(service any, host string) {
	p := service.(*admin).policy
	p.mu.Lock()
	defer p.mu.Unlock()
	var hosts []string
	for _, old := range p.allowedHosts {
		if old != host {
			hosts = append(hosts, old)
		}
	}
	p.allowedHosts = hosts
}

func New(server Registrar, hosts []string) http.RoundTripper {
	p := &egressPolicy{allowedHosts: slices.Clone(hosts)}
	server.Handle("Edit", &admin{p}, handleEdit)
	return p
}
