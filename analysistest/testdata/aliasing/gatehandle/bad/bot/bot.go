package bot

import (
	"fmt"
	"net/http"

	"example.com/corpus/aliasing/gatehandle/bad/acl"
)

type ChatPlugin interface {
	Init(hosts *acl.List, client *http.Client) error
}

type egressTransport struct{ hosts *acl.List }

func (t egressTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !t.hosts.AllowsHost(r.URL.Hostname()) {
		return nil, fmt.Errorf("blocked: %s", r.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func Load(domains []string, plugins []ChatPlugin) error {
	hosts := new(acl.List)
	for _, d := range domains {
		hosts.Add(d)
	}
	for _, p := range plugins {
		client := &http.Client{Transport: egressTransport{hosts}}
		if err := p.Init(hosts, client); err != nil { // want "policy-shared"
			return err
		}
	}
	return nil
}
