package settings

import (
	"strings"
	"syscall"
)

type Source struct {
	Prefix string
	Lookup func(string) (string, bool)
}

func System(prefix string) Source {
	return Source{Prefix: prefix, Lookup: syscall.Getenv}
}

func (s Source) String(key, fallback string) string {
	if v, ok := s.Lookup(s.Prefix + "_" + strings.ToUpper(key)); ok {
		return v
	}
	return fallback
}
