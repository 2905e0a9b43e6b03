package broker

import (
	"encoding/json"
	"net/http"

	"github.com/cilium/ebpf"
)

type Recorder interface {
	Record(cgroup uint64, port uint16) error
}

type portKey struct {
	Cgroup uint64
	Port   uint16
	_      [6]byte
}

type Handler struct {
	Recorder     Recorder
	AllowedPorts *ebpf.Map
}

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var key portKey
	if err := json.NewDecoder(r.Body).Decode(&key); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if err := h.Recorder.Record(key.Cgroup, key.Port); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	if err := h.AllowedPorts.Put(key, uint8(1)); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
