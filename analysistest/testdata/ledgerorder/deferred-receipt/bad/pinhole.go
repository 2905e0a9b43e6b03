// Package pinhole opens single ports in the firewall of a running sandbox.
package pinhole

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strconv"
	"sync"

	"github.com/coreos/go-iptables/iptables"
)

type hole struct {
	Sandbox string `json:"sandbox"`
	Addr    string `json:"addr"`
	Port    int    `json:"port"`
}

type Service struct {
	mu       sync.Mutex
	ipt      *iptables.IPTables
	receipts *os.File
}

func Mount(mux *http.ServeMux, ipt *iptables.IPTables, path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	s := &Service{ipt: ipt, receipts: f}
	mux.HandleFunc("POST /pinholes", s.create)
	return nil
}

func (s *Service) create(w http.ResponseWriter, r *http.Request) {
	var h hole
	if err := json.NewDecoder(r.Body).Decode(&h); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if err := s.punch(h); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusCreated)
}

func (s *Service) punch(h hole) (err error) {
	if h.Port < 1 || h.Port > 65535 {
		return errors.New("port out of range")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer func() { err = errors.Join(err, s.writeReceipt(h)) }()
	spec := []string{"-d", h.Addr, "-p", "tcp", "--dport", strconv.Itoa(h.Port), "-j", "ACCEPT"}
	return s.ipt.InsertUnique("filter", "SBX-"+h.Sandbox, 1, spec...) // want "ledger-late"
}

func (s *Service) writeReceipt(h hole) error {
	if err := json.NewEncoder(s.receipts).Encode(h); err != nil {
		return err
	}
	return s.receipts.Sync()
}
