// Package flow describes outbound connection attempts.
package flow

import (
	"net/netip"
)

type Event struct {
	TGID  int
	Dest  netip.AddrPort
	Reply chan<- Action
}

type Action string

const (
	Accept Action = "accept"
	Drop   Action = "drop"
)
