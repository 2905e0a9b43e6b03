// Package acl holds the hosts that each subject may reach.
package acl

import "slices"

type Table map[string][]string

func (t Table) Permits(subject, host string) bool {
	return slices.Contains(t[subject], host) // want "key-pid"
}
