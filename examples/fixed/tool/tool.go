// Package tool is all that the author of a tool sees of the runtime.
package tool

import (
	"context"
	"net/http"
)

// A Tool is third-party code that the agent calls.
type Tool interface {
	Run(ctx context.Context, env Env) error
}

// An Env is what a tool is given to work with.
type Env struct {
	AllowedHosts []string          // so that it can choose a mirror that will answer
	Network      http.RoundTripper // its way to the network
}
