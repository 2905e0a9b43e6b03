// Package profiles lets an operator replace a sandbox's network profile.
package profiles

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

type Profile struct {
	Sandbox string   `json:"sandbox"`
	Hosts   []string `json:"hosts"`
}

type Keeper struct {
	mu      sync.Mutex
	history *os.File
	active  atomic.Pointer[Profile]
}

func NewKeeper(history *os.File, initial Profile) *Keeper {
	k := &Keeper{history: history}
	k.active.Store(&initial)
	return k
}

func (k *Keeper) SandboxMayReach(host string) bool {
	return slices.Contains(k.active.Load().Hosts, host)
}

func (k *Keeper) archive(p *Profile) error {
	if err := json.NewEncoder(k.history).Encode(p); err != nil {
		return err
	}
	return k.history.Sync()
}

func (k *Keeper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	next := new(Profile)
	if err := json.NewDecoder(r.Body).Decode(next); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	k.mu.Lock()
	err := k.archive(next)
	k.mu.Unlock()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	k.active.Store(next) // want "swap-race"
	fmt.Fprintf(w, "%d hosts active\n", len(next.Hosts))
}
