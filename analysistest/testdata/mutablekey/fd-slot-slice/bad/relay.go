// Package relay forwards datagrams for tools that run without a network.
package relay

import (
	"errors"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"syscall"
)

var errRefused = errors.New("relay: destination refused")

type lane struct {
	resolvers []netip.AddrPort
}

type Relay struct {
	Out   *net.UDPConn
	lanes [1024]lane
}

func slotOf(c syscall.Conn) (slot uint64, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return 0, err
	}
	err = raw.Control(func(s uintptr) { slot = uint64(s) })
	return slot, err
}

// Spawn starts a tool whose queries will arrive on c.
func (r *Relay) Spawn(cmd *exec.Cmd, c *net.UnixConn, resolvers []netip.AddrPort) error {
	slot, err := slotOf(c)
	if err != nil {
		return err
	}
	if slot >= uint64(len(r.lanes)) {
		return errors.New("relay: too many tools")
	}
	r.lanes[slot] = lane{resolvers: slices.Clone(resolvers)}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	return cmd.Start()
}

func (r *Relay) laneFor(c *net.UnixConn) (lane, error) {
	slot, err := slotOf(c)
	if err != nil {
		return lane{}, err
	}
	return r.lanes[slot], nil // want "key-fd"
}

// Forward sends a datagram that was read from c.
func (r *Relay) Forward(c *net.UnixConn, dst netip.AddrPort, payload []byte) error {
	l, err := r.laneFor(c)
	if err != nil {
		return err
	}
	if !slices.Contains(l.resolvers, dst) {
		return errRefused
	}
	_, err = r.Out.WriteToUDPAddrPort(payload, dst)
	return err
}
