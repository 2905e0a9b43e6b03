// The tools are released by endlessly many call stacks, and stopped again before the rule goes in.
package jail

import (
	"database/sql"
	"os"
	"os/exec"
	"syscall"
)

type Cell struct {
	tool        *os.Process
	db          *sql.DB
	left, right *Cell
}

func (c *Cell) wake(depth int) {
	if depth%2 == 0 {
		c.tool.Signal(syscall.SIGCONT)
	}
	if c.left != nil {
		c.left.wake(depth + 1)
	}
	if c.right != nil {
		c.right.wake(depth + 1)
	}
}

func (c *Cell) Escalate(dest string) error {
	if _, err := c.db.Exec(`INSERT INTO escalations (dest) VALUES (?)`, dest); err != nil {
		return err
	}
	c.wake(len(dest))
	c.tool.Signal(syscall.SIGSTOP)
	return exec.Command("iptables", "-A", "OUTPUT", "-d", dest, "-j", "ACCEPT").Run()
}
