// Package agent runs third-party tools on behalf of a model.
package agent

import (
	"context"
	"fmt"
	"net/http"

	"example.com/corpus/aliasing/invocationfield/good/netrules"
)

type Invocation struct {
	Input   string
	Fetch   func(url string) (*http.Response, error)
	Network *netrules.Set
}

type Tool interface {
	Name() string
	Invoke(ctx context.Context, inv Invocation) (string, error)
}

type Session struct {
	rules  *netrules.Set
	client *http.Client
	tools  map[string]Tool
}

func NewSession(suffixes []string, tools ...Tool) *Session {
	rules := &netrules.Set{Suffixes: suffixes, TLSOnly: true}
	s := &Session{
		rules:  rules,
		client: &http.Client{Transport: &netrules.Transport{Rules: rules, Next: http.DefaultTransport}},
		tools:  make(map[string]Tool),
	}
	for _, t := range tools {
		s.tools[t.Name()] = t
	}
	return s
}

func (s *Session) Call(ctx context.Context, name, input string) (string, error) {
	t, ok := s.tools[name]
	if !ok {
		return "", fmt.Errorf("no such tool %q", name)
	}
	inv := Invocation{Input: input, Fetch: s.client.Get}
	inv.Network = s.rules.Clone()
	return t.Invoke(ctx, inv)
}
