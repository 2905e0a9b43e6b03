package jail

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"syscall"

	"example.com/corpus/ledgerorder/retrywal/good/wal"
)

type Permit struct {
	Inmate string
	Port   uint16
}

type Warden struct {
	Permits *wal.Log[Permit]
	inmate  string
	mu      sync.Mutex
	ports   []uint16
}

func NewWarden(inmate string, l *wal.Log[Permit]) *Warden {
	return &Warden{Permits: l, inmate: inmate, ports: []uint16{443}}
}

// Control is installed on the dialer that serves the jail.
func (w *Warden) Control(_, address string, _ syscall.RawConn) error {
	ap, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.ports, ap.Port()) {
		return syscall.EPERM
	}
	return nil
}

func (w *Warden) file(p Permit) error {
	err := w.Permits.Append(p)
	if errors.Is(err, syscall.ENOSPC) {
		slog.Warn("disk is full", "inmate", p.Inmate)
		panic(fmt.Sprintf("jail: cannot file permit: %v", err))
	}
	return err
}

func (w *Warden) AllowPort(port uint16) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.file(Permit{Inmate: w.inmate, Port: port}); err != nil {
		return err
	}
	w.ports = append(w.ports, port)
	return nil
}
