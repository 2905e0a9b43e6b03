// Package icebox freezes a container while its BPF port filter is changed.
package icebox

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Box struct {
	ID           string
	CgroupDir    string
	AllowedPorts *ebpf.Map
	DB           *sql.DB

	mu sync.Mutex
}

func (b *Box) Confine(prog *ebpf.Program) (link.Link, error) {
	return link.AttachCgroup(link.CgroupOptions{Path: b.CgroupDir, Attach: ebpf.AttachCGroupInet4Connect, Program: prog})
}

func (b *Box) freeze() error {
	return os.WriteFile(filepath.Join(b.CgroupDir, "cgroup.freeze"), []byte("1"), 0)
}

func (b *Box) thaw() error {
	return os.WriteFile(filepath.Join(b.CgroupDir, "cgroup.freeze"), []byte("0"), 0)
}

func (b *Box) AllowPort(ctx context.Context, port uint16) error {
	b.mu.Lock()
	defer b.mu.Unlock()

	const q = "insert into port_grants (box, port) values (?, ?)"
	if _, err := b.DB.ExecContext(ctx, q, b.ID, port); err != nil {
		return err
	}
	if err := b.freeze(); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- b.AllowedPorts.Put(port, uint8(1)) }()
	if err := <-done; err != nil {
		return fmt.Errorf("box %s stays frozen: %w", b.ID, err)
	}
	return b.thaw()
}
