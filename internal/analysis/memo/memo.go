// Package memo remembers the answers of functions that are asked the same thing many times.
package memo

// A Map holds the answers so far. Its zero value is ready to use.
type Map[K comparable, V any] map[K]V

// Get returns the answer for key, and calls compute only if there is none yet.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	v, known := (*m)[key]
	if !known {
		if v = compute(); *m == nil {
			*m = Map[K, V]{}
		}
		(*m)[key] = v
	}
	return v
}
