// Package sandbox opens files on behalf of a guest whose own opens are intercepted.
package sandbox

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type Access struct {
	Guest, Dir string
}

type GrantStore interface {
	Put(Access) error
}

type Broker struct {
	Guest  string
	Grants GrantStore
	// Path copies the path argument out of the guest; Inject gives it a descriptor.
	Path   func(*seccomp.ScmpNotifReq) string
	Inject func(*seccomp.ScmpNotifReq, *os.File) uint64

	mu       sync.RWMutex
	readable []string
}

func (b *Broker) open(path string) (*os.File, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, dir := range b.readable {
		if rel, ok := strings.CutPrefix(path, dir+"/"); ok {
			return os.OpenInRoot(dir, rel)
		}
	}
	return nil, os.ErrPermission
}

func (b *Broker) Serve(listener seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EACCES)}
		if f, err := b.open(b.Path(req)); err == nil {
			resp.Error, resp.Val = 0, b.Inject(req, f)
			f.Close()
		}
		if err := seccomp.NotifRespond(listener, resp); err != nil {
			return err
		}
	}
}

// AllowDirectory makes dir readable to the running guest.
func (b *Broker) AllowDirectory(dir string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	a := Access{Guest: b.Guest, Dir: dir}
	if err := b.Grants.Put(a); err != nil {
		return err
	}
	if err := a.resolve(); err != nil {
		return err
	}
	b.readable = append(b.readable, a.Dir) // want "ledger-mismatch"
	return nil
}

func (a *Access) resolve() (err error) {
	a.Dir, err = filepath.EvalSymlinks(a.Dir)
	return err
}
