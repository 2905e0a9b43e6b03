// Package memo remembers the results of a computation.
package memo

type Cache[K comparable, V any] map[K]V

func (c Cache[K, V]) Do(key K, compute func() V) V {
	v, ok := c[key] // want "key-fd"
	if !ok {
		v = compute()
		c[key] = v
	}
	return v
}
