// Package stats counts refusals for the status page.
package stats

import "sync"

type Counters struct {
	mu    sync.Mutex
	byPID map[uint32]int
}

func (c *Counters) Refused(pid uint32) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPID == nil {
		c.byPID = map[uint32]int{}
	}
	c.byPID[pid]++
	return c.byPID[pid]
}
