package main

import (
	"log"
	"net/http"
	"net/netip"

	"github.com/cilium/ebpf"

	"example.com/corpus/ledgerorder/boltpeers/good/state"
)

type agent struct {
	db          *state.DB
	egressAllow *ebpf.Map
}

func (a *agent) addPeer(w http.ResponseWriter, r *http.Request) {
	addr, err := netip.ParseAddr(r.PathValue("ip"))
	if err != nil || !addr.Is4() {
		http.Error(w, "want an IPv4 address", http.StatusBadRequest)
		return
	}
	ip := addr.As4()
	if err := a.db.PutPeer(ip, r.Header.Get("X-Operator")); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if err := a.egressAllow.Put(ip, uint32(1)); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	db, err := state.Open("/var/lib/peers/state.db")
	if err != nil {
		log.Fatal(err)
	}
	m, err := ebpf.LoadPinnedMap("/sys/fs/bpf/sandbox/egress_allow", nil)
	if err != nil {
		log.Fatal(err)
	}
	a := &agent{db: db, egressAllow: m}
	http.HandleFunc("PUT /peers/{ip}", a.addPeer)
	log.Fatal(http.ListenAndServe("127.0.0.1:7042", nil))
}
