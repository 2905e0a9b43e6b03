// Package egress reads who is connecting from the bytes of an event.
package egress

import (
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"slices"
)

type Guard struct{ hosts map[uint32][]string }

func (g *Guard) AllowHost(event []byte, host string) bool {
	first, second := binary.NativeEndian.Uint32(event), binary.NativeEndian.Uint32(event[4:])
	program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", first))
	log.Println(program, second)
	return slices.Contains(g.hosts[second], host)
}
