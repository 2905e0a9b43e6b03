package escalate

import "sync"

type Rules interface {
	Swap(targets []string)
	Drain()
}

type Guest interface {
	Name() string
	Pause()
	Resume()
}

type Journal interface {
	Append(guest string, targets []string) error
}

type Coordinator struct {
	Rules   Rules
	Journal Journal
	mu      sync.Mutex
}

// Approve replaces the guest's targets with the approved list.
func (c *Coordinator) Approve(g Guest, targets []string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.Journal.Append(g.Name(), targets); err != nil {
		return err
	}
	g.Pause()
	c.Rules.Swap(targets)
	g.Resume() // want "early-resume"
	c.Rules.Drain()
	return nil
}
