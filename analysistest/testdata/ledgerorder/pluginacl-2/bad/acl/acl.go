package acl

import (
	"sync"
)

type EgressTable struct {
	mu       sync.RWMutex
	byPlugin map[string]map[string]bool
}

func NewEgressTable() *EgressTable { return &EgressTable{byPlugin: map[string]map[string]bool{}} }

func (t *EgressTable) Permits(pluginID, host string) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.byPlugin[pluginID][host]
}

func (t *EgressTable) Put(pluginID, host string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byPlugin[pluginID] == nil {
		t.byPlugin[pluginID] = map[string]bool{}
	}
	t.byPlugin[pluginID][host] = true
}
