// Package jailnet limits the ports to which each cell of the jail may connect.
package jailnet

import (
	"fmt"
	"slices"
)

type Zones[P any] struct {
	Locate func(P) (string, error)
	Ports  map[string][]uint16
}

func (z Zones[P]) CheckEgress(peer P, port uint16) error {
	zone, err := z.Locate(peer)
	if err != nil {
		return err
	}
	open := z.Ports[zone] // want "key-cwd"
	if !slices.Contains(open, port) {
		return fmt.Errorf("port %d is denied", port)
	}
	return nil
}
