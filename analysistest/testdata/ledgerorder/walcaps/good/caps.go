package walcaps

import (
	"net"
	"os"
	"slices"
	"sync"

	"example.com/corpus/ledgerorder/walcaps/good/wal"
)

type Extension interface {
	ID() string
	Start(dial func(hostport string) (net.Conn, error)) error
}

type Capability struct{ Extension, HostPort string }

type Manager struct {
	mu      sync.RWMutex
	held    []Capability
	journal *wal.Log[Capability]
}

func NewManager(path string) (*Manager, error) {
	j, err := wal.Create[Capability](path)
	if err != nil {
		return nil, err
	}
	return &Manager{journal: j}, nil
}

func (m *Manager) Launch(x Extension) error {
	id := x.ID()
	return x.Start(func(hostport string) (net.Conn, error) {
		m.mu.RLock()
		ok := slices.Contains(m.held, Capability{id, hostport})
		m.mu.RUnlock()
		if !ok {
			return nil, os.ErrPermission
		}
		return net.Dial("tcp", hostport)
	})
}

func (m *Manager) Escalate(c Capability) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.journal.Commit(c); err != nil {
		return err
	}
	m.held = append(m.held, c)
	return nil
}
