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

// A Value holds one answer. Its zero value is ready to use. Unlike [sync.OnceValue], it tries again after a panic.
type Value[V any] struct {
	answer  V
	isKnown bool
}

// Get returns the answer, and calls compute only if there is none yet.
func (m *Value[V]) Get(compute func() V) V {
	if !m.isKnown {
		m.answer, m.isKnown = compute(), true
	}
	return m.answer
}
