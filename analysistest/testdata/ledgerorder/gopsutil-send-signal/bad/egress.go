// Package egress continues a stopped tool.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.RLock()
	ok := g.allowed[host]
	g.mu.RUnlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant answers a tool that was stopped when it tried to reach host.
func (g *Guard) Grant(proc *process.Process, host string) error {
	if err := g.record(host); err != nil {
		return err
	}
	if err := proc.SendSignal(syscall.SIGCONT); err != nil { // want "early-resume"
		return err
	}
	g.allow(host)
	return nil
}

func (g *Guard) allow(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true
}

func (g *Guard) record(host string) error {
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	return g.journal.Sync()
}
