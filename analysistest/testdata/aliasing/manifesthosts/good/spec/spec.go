package spec

import (
	"context"
)

type Manifest struct {
	ID        string
	Version   string
	Endpoints []string
}

type Tool interface {
	Describe() Manifest
	Call(ctx context.Context, input string) (string, error)
}
