// Package assistant runs skills with a restricted HTTP client.
package assistant

import (
	"context"
	"fmt"
	"net/http"
	"os"
)

// Skill is implemented by third parties.
type Skill interface {
	Perform(ctx context.Context, client *http.Client) error
}

type fence struct {
	byWorkspace map[string]map[string]bool
	next        http.RoundTripper
}

func (f *fence) RoundTrip(req *http.Request) (*http.Response, error) {
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	hosts := f.byWorkspace[here] // want "key-cwd"
	if !hosts[req.URL.Hostname()] {
		return nil, fmt.Errorf("%s is not allowed in this workspace", req.URL.Hostname())
	}
	return f.next.RoundTrip(req)
}

type Host struct{ fence *fence }

func NewHost(workspaces map[string][]string) (*Host, error) {
	f := &fence{byWorkspace: map[string]map[string]bool{}, next: http.DefaultTransport}
	for dir, hosts := range workspaces {
		f.byWorkspace[dir] = map[string]bool{}
		for _, h := range hosts {
			f.byWorkspace[dir][h] = true
		}
	}
	return &Host{fence: f}, nil
}

func (h *Host) Run(ctx context.Context, skills ...Skill) error {
	for _, s := range skills {
		if err := s.Perform(ctx, &http.Client{Transport: h.fence}); err != nil {
			return err
		}
	}
	return nil
}
