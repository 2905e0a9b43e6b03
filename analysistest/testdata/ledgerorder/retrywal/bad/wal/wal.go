// Package wal is a small typed append-only log.
package wal

import (
	"encoding/json"
	"os"
)

type Log[T any] struct{ f *os.File }

func Open[T any](name string) (*Log[T], error) {
	f, err := os.OpenFile(name, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	return &Log[T]{f: f}, nil
}

func (l *Log[T]) Append(v T) error {
	if err := json.NewEncoder(l.f).Encode(v); err != nil {
		return err
	}
	return l.f.Sync()
}
