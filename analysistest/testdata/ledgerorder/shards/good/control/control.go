package control

import (
	"sync"

	"example.com/corpus/ledgerorder/shards/good/egress"
)

type Task interface {
	Name() string
	Pause() error
	Resume() error
}

type Ledger interface {
	Record(task, host string) error
}

type Controller struct {
	Pool   *egress.Pool
	Ledger Ledger
	mu     sync.Mutex
}

func (c *Controller) GrantHost(t Task, host string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := t.Pause(); err != nil {
		return err
	}
	if err := c.Ledger.Record(t.Name(), host); err != nil {
		return err
	}
	c.Pool.Add(host)
	c.Pool.AwaitWorkers()
	return t.Resume()
}

func (c *Controller) GrantBundle(t Task, hosts []string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := t.Pause(); err != nil {
		return err
	}
	for _, h := range hosts {
		if err := c.Ledger.Record(t.Name(), h); err != nil {
			return err
		}
		c.Pool.Add(h)
	}
	c.Pool.AwaitWorkers()
	return t.Resume()
}
