package netrules

import (
	"slices"
)

// Set lists where tools may connect.
type Set struct {
	Domains []string
	Ports   map[int]bool
}

func (s *Set) Permits(host string, port int) bool {
	return s.Ports[port] && slices.Contains(s.Domains, host)
}
