// Package jail holds a tool still while its firewall chain changes.
package jail

import (
	"database/sql"
	"fmt"
	"os/exec"
	"sync"
	"syscall"

	"github.com/coreos/go-iptables/iptables"
)

type Cell struct {
	mu    sync.Mutex
	name  string
	tool  *exec.Cmd
	db    *sql.DB
	rules *iptables.IPTables
}

func Start(name string, uid uint32, db *sql.DB, rules *iptables.IPTables) (*Cell, error) {
	tool := exec.Command("/opt/tools/" + name)
	tool.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWNS | syscall.CLONE_NEWPID,
		Credential: &syscall.Credential{Uid: uid, Gid: uid},
	}
	if err := tool.Start(); err != nil {
		return nil, err
	}
	return &Cell{name: name, tool: tool, db: db, rules: rules}, nil
}

func (c *Cell) hold() error {
	if err := c.tool.Process.Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	_, err := syscall.Wait4(c.tool.Process.Pid, nil, syscall.WUNTRACED, nil)
	return err
}

func (c *Cell) release() error {
	return c.tool.Process.Signal(syscall.SIGCONT)
}

// Escalate gives the tool access to dest.
func (c *Cell) Escalate(dest string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := c.db.Exec(`INSERT INTO escalations (tool, dest) VALUES (?, ?)`, c.name, dest); err != nil {
		return err
	}
	if err := c.hold(); err != nil {
		return err
	}
	defer c.release() // want "early-resume"
	if err := c.rules.Insert("filter", "CELL-"+c.name, 1, "-d", dest, "-j", "ACCEPT"); err != nil {
		return fmt.Errorf("escalate %s: %w", c.name, err)
	}
	return nil
}
