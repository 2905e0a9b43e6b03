package roster

import (
	"crypto/rand"
	"os/exec"
	"sync"
)

type Step struct {
	Command string
	Domains map[string]bool
}

type Roster struct {
	sync.RWMutex
	steps map[string]Step
}

// Launch runs a step behind the proxy and waits for it.
func (r *Roster) Launch(s Step, proxy string) error {
	cmd := exec.Command("/bin/sh", "-c", s.Command)
	cmd.Env = []string{"HTTP_PROXY=" + proxy}
	id := rand.Text()
	cmd.Env = append(cmd.Env, "STEP_TOKEN="+id)
	if err := cmd.Start(); err != nil {
		return err
	}
	r.Lock()
	if r.steps == nil {
		r.steps = map[string]Step{}
	}
	r.steps[id] = s
	r.Unlock()
	defer func() {
		r.Lock()
		delete(r.steps, id)
		r.Unlock()
	}()
	return cmd.Wait()
}

func (r *Roster) Find(id string) Step {
	r.RLock()
	defer r.RUnlock()
	return r.steps[id]
}
