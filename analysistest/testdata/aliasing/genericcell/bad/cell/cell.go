// Package cell has a lock-free holder for configuration values.
package cell

import "sync/atomic"

type Of[T any] struct{ p atomic.Pointer[T] }

func (c *Of[T]) Set(v T) { c.p.Store(&v) }

func (c *Of[T]) Get() T { return *c.p.Load() }
