package control

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/cilium/ebpf"

	"example.com/corpus/ledgerorder/cgports/bad/datapath"
)

type Service struct {
	mu   sync.Mutex
	objs *datapath.Objects
	db   *sql.DB
}

func New(o *datapath.Objects, db *sql.DB) *Service { return &Service{objs: o, db: db} }

// GrantPort lets the workload in one cgroup connect to port.
func (s *Service) GrantPort(ctx context.Context, cgroup uint64, port uint16) error {
	s.mu.Lock()
	defer s.mu.Unlock()

	k := datapath.Key{Cgroup: cgroup, Port: uint64(port)}
	if err := s.objs.AllowedPorts.Update(k, uint8(1), ebpf.UpdateNoExist); err != nil { // want "ledger-late"
		return fmt.Errorf("datapath: %w", err)
	}
	_, err := s.db.ExecContext(ctx, `INSERT INTO port_grants (cgroup, port) VALUES ($1, $2)`, cgroup, port)
	if err != nil {
		return errors.Join(err, s.objs.AllowedPorts.Delete(k))
	}
	return nil
}
