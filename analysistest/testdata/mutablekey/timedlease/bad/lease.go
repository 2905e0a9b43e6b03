package egresslease

import (
	"errors"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

type lease struct {
	hosts []string
	until time.Time
}

// Office hands out short-lived network leases to sandboxed clients.
type Office struct {
	mu     sync.Mutex
	leases map[uint64]lease
}

var ErrNoLease = errors.New("no lease covers this host")

func holder(sock int) (uint64, error) {
	cred, err := unix.GetsockoptUcred(sock, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return uint64(cred.Pid), nil
}

func (o *Office) Issue(client *os.File, hosts []string) error {
	id, err := holder(int(client.Fd()))
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.leases == nil {
		o.leases = map[uint64]lease{}
	}
	o.leases[id] = lease{slices.Clone(hosts), time.Now().Add(30 * time.Second)}
	return nil
}

func (o *Office) Connect(client *os.File, host string) (net.Conn, error) {
	id, err := holder(int(client.Fd()))
	if err != nil {
		return nil, err
	}
	o.mu.Lock()
	l := o.leases[id] // want "key-pid"
	o.mu.Unlock()
	if time.Now().After(l.until) || !slices.Contains(l.hosts, host) {
		return nil, ErrNoLease
	}
	return net.Dial("tcp", net.JoinHostPort(host, "https"))
}
