package revisions

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

type EgressRules struct {
	Hosts []string `json:"hosts"`
}

type Keeper struct {
	write  sync.Mutex
	ledger *os.File
	active atomic.Pointer[EgressRules]
}

func NewKeeper(ledger *os.File) *Keeper {
	k := &Keeper{ledger: ledger}
	k.active.Store(&EgressRules{})
	return k
}

func (k *Keeper) Allows(host string) bool {
	return slices.Contains(k.active.Load().Hosts, host)
}

func (k *Keeper) stamp(event string) error {
	if _, err := fmt.Fprintln(k.ledger, time.Now().UTC().Format(time.RFC3339), event); err != nil {
		return err
	}
	return k.ledger.Sync()
}

func (k *Keeper) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	next := new(EgressRules)
	if err := json.NewDecoder(r.Body).Decode(next); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	k.write.Lock()
	defer k.write.Unlock()
	if err := k.stamp("egress rules replaced"); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	k.active.Store(next) // want "ledger-mismatch"
}
