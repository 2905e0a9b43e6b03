// A constructor adds firewall rules under an id that the caller picks, which may be that of a running sandbox.
package main

import (
	"fmt"
	"log"
	"net/http"

	"github.com/coreos/go-iptables/iptables"
)

type sandbox struct{ id string }

type server struct{ tables *iptables.IPTables }

func (s *server) newSandbox(id, cidr string) (*sandbox, error) {
	err := s.tables.Insert("filter", "OUTPUT", 1, "-m", "cgroup", "--path", "jobs/"+id, "-d", cidr, "-j", "ACCEPT")
	if err != nil {
		return nil, err
	}
	return &sandbox{id: id}, nil
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	box, err := s.newSandbox(r.FormValue("id"), r.FormValue("cidr")) // want "ledger-missing"
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintln(w, box.id)
}

func main() {
	tables, err := iptables.New()
	if err != nil {
		log.Fatal(err)
	}
	if err := tables.Append("filter", "OUTPUT", "-m", "cgroup", "--path", "jobs", "-j", "DROP"); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", &server{tables}))
}
