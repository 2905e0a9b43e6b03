// Package jail runs build steps in their own namespaces with filtered egress.
package jail

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	mmap "github.com/edsrzf/mmap-go"
)

// Jail holds the addresses a step may reach, four bytes each.
type Jail struct {
	indexPath string
	index     []byte
}

func publish(path string, packed []byte) ([]byte, error) {
	if err := os.WriteFile(path, packed, 0o644); err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return mmap.Map(f, mmap.RDONLY, 0) // want "policy-mapped"
}

func New(indexPath string, allowed [][4]byte) (*Jail, error) {
	var packed []byte
	for _, a := range allowed {
		packed = append(packed, a[:]...)
	}
	index, err := publish(indexPath, packed)
	if err != nil {
		return nil, err
	}
	return &Jail{indexPath: indexPath, index: index}, nil
}

func (j *Jail) allows(ip netip.Addr) bool {
	for rest := j.index; len(rest) >= 4; rest = rest[4:] {
		if netip.AddrFrom4([4]byte(rest)) == ip {
			return true
		}
	}
	return false
}

// Dial opens a connection on behalf of the step.
func (j *Jail) Dial(to netip.AddrPort) (net.Conn, error) {
	if !j.allows(to.Addr()) {
		return nil, fmt.Errorf("egress to %s denied", to)
	}
	return net.Dial("tcp", to.String())
}

// Run starts a step and waits for it.
func (j *Jail) Run(step string, args ...string) error {
	cmd := exec.Command(step, args...)
	cmd.Env = []string{"JAIL_ADDR_INDEX=" + j.indexPath}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET}
	return cmd.Run()
}
