// Package stopcont runs one job in its own uid and opens its firewall on request.
package stopcont

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/coreos/go-iptables/iptables"
)

type Cell struct {
	mu   sync.Mutex
	name string
	cmd  *exec.Cmd
	ipt  *iptables.IPTables
	book *os.File
}

func Start(name string, uid uint32, ipt *iptables.IPTables, book *os.File, argv []string) (*Cell, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWPID,
		Credential: &syscall.Credential{Uid: uid, Gid: uid},
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &Cell{name: name, cmd: cmd, ipt: ipt, book: book}, nil
}

func (c *Cell) write(dst string) error {
	if _, err := fmt.Fprintln(c.book, c.name, dst); err != nil {
		return err
	}
	return c.book.Sync()
}

// GrantDestination lets the job reach dst.
func (c *Cell) GrantDestination(dst string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.write(dst); err != nil {
		return err
	}
	if err := c.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	defer c.cmd.Process.Signal(syscall.SIGCONT) // want "early-resume"

	if err := c.ipt.Insert("filter", "CELL-"+c.name, 1, "-d", dst, "-j", "ACCEPT"); err != nil {
		return fmt.Errorf("cell %s: %w", c.name, err)
	}
	return nil
}
