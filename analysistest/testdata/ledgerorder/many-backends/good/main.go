// Command grants keeps its grants in one of many stores. The call is judged, and not each of them.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
)

type Store interface{ Put(host string) error }

type (
	disk    struct{ path string }
	memory  struct{ hosts []string }
	console struct{}
	discard struct{}
)

func (d *disk) Put(host string) error   { return os.WriteFile(d.path, []byte(host), 0o600) }
func (m *memory) Put(host string) error { m.hosts = append(m.hosts, host); return nil }
func (console) Put(host string) error   { log.Print(host); return nil }
func (discard) Put(string) error        { return nil }

type EgressPolicy struct {
	hosts map[string]bool
	store Store
}

func (p *EgressPolicy) AllowHost(host string) bool { return p.hosts[host] }

func (p *EgressPolicy) grant(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")
	if err := p.store.Put(host); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	p.hosts[host] = true
}

func main() {
	stores := map[string]Store{"disk": &disk{"/var/lib/grants"}, "memory": new(memory), "console": console{}, "none": discard{}}
	p := &EgressPolicy{hosts: map[string]bool{}, store: stores[os.Args[1]]}
	l, err := net.Listen("unix", "/run/grants.sock")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.Serve(l, http.HandlerFunc(p.grant)))
}
