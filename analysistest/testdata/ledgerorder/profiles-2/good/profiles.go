package profiles

import (
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

type Profile struct {
	Sandbox string
	Hosts   []string
}

type Switchboard struct {
	saveMu  sync.Mutex
	history *os.File
	current atomic.Pointer[Profile]
}

func New(sandbox string, history *os.File) *Switchboard {
	s := &Switchboard{history: history}
	s.current.Store(&Profile{Sandbox: sandbox})
	return s
}

func (s *Switchboard) EgressAllowed(host string) bool {
	return slices.Contains(s.current.Load().Hosts, host)
}

func (s *Switchboard) save(p *Profile) error {
	if err := json.NewEncoder(s.history).Encode(p); err != nil {
		return err
	}
	return s.history.Sync()
}

func (s *Switchboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var p Profile
	if err := json.NewDecoder(r.Body).Decode(&p); err != nil {
		http.Error(w, "malformed profile", http.StatusBadRequest)
		return
	}
	s.saveMu.Lock()
	defer s.saveMu.Unlock()
	err := s.save(&p)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	s.current.Store(&p)
}
