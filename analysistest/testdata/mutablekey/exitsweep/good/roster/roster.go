// Package roster tracks the syscall profile of each running task.
package roster

import "sync"

type TaskID uint64

type Profile struct{ Calls map[string]bool }

type Roster struct {
	mu    sync.RWMutex
	tasks map[TaskID]Profile
}

// New returns a roster that forgets each task sent on exits.
func New(exits <-chan TaskID) *Roster {
	r := &Roster{tasks: map[TaskID]Profile{}}
	go func() {
		for id := range exits {
			r.mu.Lock()
			delete(r.tasks, id)
			r.mu.Unlock()
		}
	}()
	return r
}

func (r *Roster) Enrol(id TaskID, p Profile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tasks[id] = p
}

func (r *Roster) Permits(id TaskID, call string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tasks[id].Calls[call]
}
