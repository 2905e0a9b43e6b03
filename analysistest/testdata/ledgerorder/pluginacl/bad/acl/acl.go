package acl

import (
	"net"
	"os"
	"sync"
	"time"

	"example.com/corpus/ledgerorder/pluginacl/bad/store"
)

type Plugin interface {
	Start(dial func(host string) (net.Conn, error)) error
}

type ACL struct {
	mu       sync.Mutex
	byPlugin map[string]map[string]bool
	rows     *store.Store
}

func New(s *store.Store) *ACL { return &ACL{rows: s, byPlugin: map[string]map[string]bool{}} }

func (a *ACL) Launch(pluginID string, p Plugin) error {
	return p.Start(func(host string) (net.Conn, error) {
		a.mu.Lock()
		ok := a.byPlugin[pluginID][host]
		a.mu.Unlock()
		if !ok {
			return nil, os.ErrPermission
		}
		return net.Dial("tcp", host+":443")
	})
}

func (a *ACL) Allow(pluginID, host string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.rows.Put(store.Row{Host: host, When: time.Now()}); err != nil {
		return err
	}
	if a.byPlugin[pluginID] == nil {
		a.byPlugin[pluginID] = map[string]bool{}
	}
	a.byPlugin[pluginID][host] = true // want "ledger-mismatch"
	return nil
}
