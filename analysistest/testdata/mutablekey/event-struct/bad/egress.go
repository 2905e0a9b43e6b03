// Package egress decodes who is connecting from an event.
package egress

import (
	"bytes"
	"encoding/binary"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

type Guard struct{ hosts map[uint32][]string }

type event struct{ Task, Account uint32 }

func describe(e event) string {
	program, _ := os.Readlink(filepath.Join("/proc", strconv.Itoa(int(e.Task)), "exe"))
	return program
}

func (g *Guard) AllowHost(sample []byte, host string) bool {
	var e event
	if binary.Read(bytes.NewReader(sample), binary.NativeEndian, &e) != nil {
		return false
	}
	log.Println(describe(e))
	return slices.Contains(g.hosts[e.Task], host) // want "key-pid"
}
