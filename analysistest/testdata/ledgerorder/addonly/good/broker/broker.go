package broker

import (
	"net/http"
	"strings"
	"sync"

	"example.com/corpus/ledgerorder/addonly/good/chronicle"
)

type Skill interface {
	Name() string
	Do(reach func(host string) bool) error
}

type route struct{ skill, host string }

type Broker struct {
	Chronicle *chronicle.File
	routes    sync.Map
}

func (b *Broker) reachable(skill, host string) bool {
	_, ok := b.routes.Load(route{skill, host})
	return ok
}

func (b *Broker) Dispatch(s Skill) error {
	name := s.Name()
	return s.Do(func(host string) bool { return b.reachable(name, host) })
}

func (b *Broker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	skill := r.FormValue("skill")
	host := strings.TrimSuffix(strings.ToLower(r.FormValue("host")), ".")
	if err := b.Chronicle.Add(skill, host); err != nil {
		http.Error(w, err.Error(), http.StatusInsufficientStorage)
		return
	}
	b.routes.Store(route{skill, host}, true)
}
