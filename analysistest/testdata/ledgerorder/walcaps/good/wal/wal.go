package wal

import (
	"bufio"
	"encoding/json"
	"os"
)

type Log[T any] struct {
	file *os.File
	buf  *bufio.Writer
}

func Create[T any](path string) (*Log[T], error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	return &Log[T]{file: f, buf: bufio.NewWriter(f)}, nil
}

func (l *Log[T]) Commit(v T) error {
	b, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if _, err := l.buf.Write(append(b, '\n')); err != nil {
		return err
	}
	if err := l.buf.Flush(); err != nil {
		return err
	}
	return l.file.Sync()
}
