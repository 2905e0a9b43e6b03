package icebox

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/coreos/go-iptables/iptables"
)

type Container struct {
	ID     string
	Cgroup string
	DB     *sql.DB
	IPT    *iptables.IPTables
	op     sync.Mutex
}

func (c *Container) freeze() error {
	if err := os.WriteFile(filepath.Join(c.Cgroup, "cgroup.freeze"), []byte("1"), 0); err != nil {
		return err
	}
	for range 100 {
		ev, err := os.ReadFile(filepath.Join(c.Cgroup, "cgroup.events"))
		if err != nil {
			return err
		}
		if bytes.Contains(ev, []byte("frozen 1")) {
			return nil
		}
		time.Sleep(10 * time.Millisecond)
	}
	return os.ErrDeadlineExceeded
}

func (c *Container) thaw() error {
	return os.WriteFile(filepath.Join(c.Cgroup, "cgroup.freeze"), []byte("0"), 0)
}

func (c *Container) GrantNetwork(cidr string) error {
	c.op.Lock()
	defer c.op.Unlock()
	if err := c.freeze(); err != nil {
		return err
	}
	if _, err := c.DB.Exec("INSERT INTO net_grants VALUES (?, ?)", c.ID, cidr); err != nil {
		return err
	}
	applied := make(chan error, 1)
	go func() {
		applied <- c.IPT.Insert("filter", "SANDBOX-"+c.ID, 1, "-d", cidr, "-j", "ACCEPT")
	}()
	time.Sleep(50 * time.Millisecond)
	thawErr := c.thaw() // want "early-resume"
	return errors.Join(thawErr, <-applied)
}
