// Package sandbox changes the network rules of a frozen workspace.
package sandbox

import (
	"context"
	"net/netip"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/nftables"
)

type GrantService interface {
	Record(ctx context.Context, workspace string, addr netip.Addr) error
}

// Workspace is a cgroup of tool processes. It is frozen when one of them
// asks for an address, and stays so until the request is answered.
type Workspace struct {
	ID     string
	Grants GrantService
	Conn   *nftables.Conn
	Allow  *nftables.Set

	mu sync.Mutex
}

func (w *Workspace) freezeFile() string {
	return filepath.Join("/sys/fs/cgroup/workspaces", w.ID, "cgroup.freeze")
}

func (w *Workspace) Freeze() error { return os.WriteFile(w.freezeFile(), []byte("1"), 0) }

func (w *Workspace) thaw() error { return os.WriteFile(w.freezeFile(), []byte("0"), 0) }

func (w *Workspace) program(addr netip.Addr) error {
	if err := w.Conn.SetAddElements(w.Allow, []nftables.SetElement{{Key: addr.AsSlice()}}); err != nil {
		return err
	}
	return w.Conn.Flush()
}

// Approve answers the pending request for addr.
func (w *Workspace) Approve(ctx context.Context, addr netip.Addr) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.Grants.Record(ctx, w.ID, addr); err != nil {
		return err
	}
	programmed := make(chan error, 1)
	go func() { programmed <- w.program(addr) }()
	thawErr := w.thaw() // want "early-resume"
	if err := <-programmed; err != nil {
		return err
	}
	return thawErr
}
