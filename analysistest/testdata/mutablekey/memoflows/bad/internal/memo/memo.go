// Package memo is a small bounded cache.
package memo

import "sync"

type Table[K comparable, V any] struct {
	Limit int
	mu    sync.Mutex
	items map[K]V
}

// Do returns the stored value for k, computing it when absent.
func (t *Table[K, V]) Do(k K, compute func() V) V {
	t.mu.Lock()
	defer t.mu.Unlock()
	if v, ok := t.items[k]; ok { // want "key-fd"
		return v
	}
	if t.items == nil || len(t.items) >= t.Limit {
		t.items = make(map[K]V)
	}
	v := compute()
	t.items[k] = v
	return v
}
