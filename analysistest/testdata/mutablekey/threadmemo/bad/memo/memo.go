// Package memo is a small bounded cache.
package memo

type Cache[K comparable, V any] struct {
	Limit int
	items map[K]V
}

func (c *Cache[K, V]) Do(k K, compute func() V) V {
	if v, ok := c.items[k]; ok { // want "key-pid"
		return v
	}
	if c.items == nil || len(c.items) >= c.Limit {
		c.items = make(map[K]V)
	}
	v := compute()
	c.items[k] = v
	return v
}
