package main

import (
	"log"
	"net/http"
	"net/netip"

	"example.com/corpus/ledgerorder/pinhole-2/good/fw"
	"example.com/corpus/ledgerorder/pinhole-2/good/trail"
)

type daemon struct {
	reachable *fw.Set
	history   *trail.File
}

func (d *daemon) punch(ip netip.Addr, why string) error {
	if err := d.history.Opened(ip, why); err != nil {
		return err
	}
	return d.reachable.Add(ip)
}

func (d *daemon) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ip, err := netip.ParseAddr(r.FormValue("ip"))
	if err != nil {
		http.Error(w, "bad address", http.StatusBadRequest)
		return
	}
	if err := d.punch(ip, r.FormValue("why")); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	s, err := fw.Lookup("sandbox", "allowed_v4")
	if err != nil {
		log.Fatal(err)
	}
	t, err := trail.Open("/var/lib/pinhole/grants.tsv")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7040", &daemon{s, t}))
}
