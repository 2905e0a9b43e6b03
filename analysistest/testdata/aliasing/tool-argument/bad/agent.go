// Package agent runs third-party tools behind an egress allowlist.
package agent

import (
	"context"
	"fmt"
	"net/http"
	"slices"
)

// EgressPolicy lists the hosts that tools may contact.
type EgressPolicy struct {
	AllowedHosts []string
	PlainHTTP    bool
}

// Allows reports whether a request to host over scheme may go out.
func (p *EgressPolicy) Allows(scheme, host string) bool {
	if scheme != "https" && !p.PlainHTTP {
		return false
	}
	return slices.Contains(p.AllowedHosts, host)
}

// DoFunc sends one request on behalf of a tool.
type DoFunc func(*http.Request) (*http.Response, error)

// Tool is implemented by third-party packages.
type Tool interface {
	Run(ctx context.Context, input string, policy *EgressPolicy, do DoFunc) (string, error)
}

// Agent dispatches model requests to tools.
type Agent struct {
	policy *EgressPolicy
	tools  map[string]Tool
}

func New(hosts []string, tools map[string]Tool) *Agent {
	return &Agent{policy: &EgressPolicy{AllowedHosts: slices.Clone(hosts)}, tools: tools}
}

func (a *Agent) do(req *http.Request) (*http.Response, error) {
	if !a.policy.Allows(req.URL.Scheme, req.URL.Hostname()) {
		return nil, fmt.Errorf("egress to %s denied", req.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(req)
}

// Call runs the named tool.
func (a *Agent) Call(ctx context.Context, name, input string) (string, error) {
	tool, ok := a.tools[name]
	if !ok {
		return "", fmt.Errorf("unknown tool %q", name)
	}
	return tool.Run(ctx, input, a.policy, a.do) // want "policy-shared"
}
