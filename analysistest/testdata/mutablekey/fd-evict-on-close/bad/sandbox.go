// Package sandbox tracks what each of a guest's control connections may dial.
package sandbox

import (
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
)

type NetworkPolicy struct {
	Hosts []string
	Ports []int
}

type Manager struct {
	mu       sync.Mutex
	policies map[uintptr]NetworkPolicy
}

func NewManager() *Manager {
	return &Manager{policies: make(map[uintptr]NetworkPolicy)}
}

// Attach binds a policy to a control connection before the guest starts.
func (m *Manager) Attach(control *os.File, p NetworkPolicy) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.policies[control.Fd()] = p
}

// Detach forgets a control connection and closes it.
func (m *Manager) Detach(control *os.File) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.policies, control.Fd())
	return control.Close()
}

// Dial serves a connect request that arrived on control.
func (m *Manager) Dial(control *os.File, host string, port int) (net.Conn, error) {
	m.mu.Lock()
	p := m.policies[control.Fd()] // want "key-fd"
	m.mu.Unlock()
	if !slices.Contains(p.Hosts, host) || !slices.Contains(p.Ports, port) {
		return nil, fmt.Errorf("sandbox: %s port %d is not allowed", host, port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, fmt.Sprint(port)))
}
