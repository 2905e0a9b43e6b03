// What the server holds from its start is no part of a grant, even where a middleware calls the handler.
package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
)

type egressServer struct {
	journal     *os.File
	resolverIPs string
}

func (s *egressServer) grant(w http.ResponseWriter, r *http.Request) {
	ip := r.FormValue("ip")
	if _, err := s.journal.WriteString(ip + "\n"); err != nil {
		return
	}
	if err := s.journal.Sync(); err != nil {
		return
	}
	all := ip + "," + s.resolverIPs
	if err := exec.Command("iptables", "-A", "OUTPUT", "-d", all, "-j", "ACCEPT").Run(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func logged(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		log.Print(r.URL)
		next(w, r)
	}
}

func Serve(journal *os.File, resolverIPs string) error {
	s := &egressServer{journal, resolverIPs}
	http.HandleFunc("/grant", logged(s.grant))
	return http.ListenAndServe("localhost:8080", nil)
}

func main() {}
