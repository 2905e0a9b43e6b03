package proto

import (
	"context"
)

type AccessRequest struct {
	Ports map[uint16]bool
	Reply chan bool
}

type Guest interface {
	Main(ctx context.Context, ask chan<- AccessRequest)
}
