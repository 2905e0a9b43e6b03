// Package egress holds the hosts that each sandbox may reach.
package egress

import (
	"log/slog"
	"slices"

	"example.com/corpus/mutablekey/caller-record-fields/good/caller"
)

type Rules map[uint64][]string

func (r Rules) Allow(who *caller.Record, host string) bool {
	ok := slices.Contains(r[who.Cgroup], host)
	if !ok {
		slog.Warn("denied", "host", host, "pid", who.PID, "fd", who.FD, "cwd", who.Cwd)
	}
	return ok
}
