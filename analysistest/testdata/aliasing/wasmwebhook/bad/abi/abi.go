package abi

import (
	"github.com/tetratelabs/wazero/api"
)

// String loads a guest string, or "" when it is out of range.
func String(m api.Module, ptr, size uint32) string {
	b, ok := m.Memory().Read(ptr, size)
	if !ok {
		return ""
	}
	return string(b)
}
