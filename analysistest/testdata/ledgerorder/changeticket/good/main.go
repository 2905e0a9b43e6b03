package main

import (
	"encoding/json"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"

	"github.com/coreos/go-iptables/iptables"
)

type ticket struct {
	Networks  []string `json:"networks"`
	Reviewers []string `json:"reviewers"`
}

type server struct {
	sync.Mutex
	ipt    *iptables.IPTables
	ledger *os.File
}

func (s *server) sign(by string, networks ...string) error {
	return json.NewEncoder(s.ledger).Encode(map[string]any{"by": by, "networks": networks})
}

func (s *server) carryOut(t ticket) error {
	s.Lock()
	defer s.Unlock()
	for _, cidr := range t.Networks {
		if err := s.sign(strings.Join(t.Reviewers, ","), cidr); err != nil {
			return err
		}
	}
	for _, cidr := range t.Networks {
		if err := s.ipt.Insert("filter", "JAIL-OUT", 1, "-d", cidr, "-j", "ACCEPT"); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	ipt, err := iptables.New()
	if err != nil {
		log.Fatal(err)
	}
	f, err := os.OpenFile("/var/lib/jail/ledger.jsonl", os.O_CREATE|os.O_WRONLY|os.O_APPEND|os.O_SYNC, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	s := &server{ipt: ipt, ledger: f}
	http.HandleFunc("POST /tickets", func(w http.ResponseWriter, r *http.Request) {
		var t ticket
		if err := json.NewDecoder(r.Body).Decode(&t); err != nil {
			http.Error(w, err.Error(), 400)
			return
		}
		if err := s.carryOut(t); err != nil {
			http.Error(w, err.Error(), 500)
		}
	})
	log.Fatal(http.ListenAndServe("127.0.0.1:7041", nil))
}
