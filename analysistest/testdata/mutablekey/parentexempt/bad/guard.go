package netjail

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

// Guard answers connection queries for the programs in one jail.
type Guard struct {
	installer int32
	blocked   []*net.IPNet
}

type Ruling struct {
	Allow bool
	Why   string
}

func Start(installer string, blocked []*net.IPNet) (*Guard, error) {
	cmd := exec.Command(installer)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go cmd.Wait()
	return &Guard{installer: int32(cmd.Process.Pid), blocked: blocked}, nil
}

func (g *Guard) Rule(ctx context.Context, p *process.Process, dst net.IP) Ruling {
	parent, err := p.PpidWithContext(ctx)
	if err != nil {
		return Ruling{Why: err.Error()}
	}
	if parent == g.installer { // want "key-pid"
		return Ruling{Allow: true, Why: "install script"}
	}
	for _, n := range g.blocked {
		if n.Contains(dst) {
			return Ruling{Why: "in " + n.String()}
		}
	}
	return Ruling{Allow: true, Why: "default"}
}

func (g *Guard) Dial(ctx context.Context, p *process.Process, dst *net.TCPAddr) (net.Conn, error) {
	if r := g.Rule(ctx, p, dst.IP); !r.Allow {
		return nil, errors.New(r.Why)
	}
	return net.DialTCP("tcp", nil, dst)
}
