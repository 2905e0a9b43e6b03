// Command egress judges the events of a ring by the program that they come from.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"
)

type event struct {
	pid  uint32
	host string
}

type program struct{ path string }

type egress struct {
	programs map[uint32]*program
	allowed  map[string][]string
}

func le32(b []byte) uint32 {
	return uint32(b[0]) | uint32(b[1])<<8 | uint32(b[2])<<16 | uint32(b[3])<<24
}

func (e *egress) programOf(pid uint32) *program {
	if p, ok := e.programs[pid]; ok { // want "key-pid"
		return p
	}
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	p := &program{path}
	e.programs[pid] = p
	return p
}

func (e *egress) allows(ev event) bool {
	return slices.Contains(e.allowed[e.programOf(ev.pid).path], ev.host)
}

func main() {
	e := &egress{map[uint32]*program{}, map[string][]string{os.Args[1]: os.Args[2:]}}
	record := make([]byte, 260)
	for {
		if _, err := io.ReadFull(os.Stdin, record); err != nil {
			return
		}
		ev := event{le32(record), string(record[4:])}
		if !e.allows(ev) {
			log.Printf("denied %s", ev.host)
			continue
		}
		net.Dial("tcp", ev.host)
	}
}
