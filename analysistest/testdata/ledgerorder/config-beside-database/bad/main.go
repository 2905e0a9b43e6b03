// The rules come from a file that the program never writes. That the same object holds a row of its database makes no replay.
package main

import (
	"database/sql"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
)

type rules struct {
	allowed []string
	last    string
}

type egressProxy struct {
	db    *sql.DB
	rules *rules
}

func (p *egressProxy) allows(host string) bool {
	p.db.Exec("INSERT INTO seen VALUES (?)", host)
	return slices.Contains(p.rules.allowed, host)
}

func (p *egressProxy) reload(w http.ResponseWriter, r *http.Request) {
	data, _ := os.ReadFile("/etc/runner/hosts")
	next := &rules{allowed: strings.Fields(string(data))}
	p.db.QueryRow("SELECT max(host) FROM seen").Scan(&next.last)
	p.rules = next // want "ledger-missing"
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.allows(r.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	net.Dial("tcp", r.Host)
}

func main() {
	db, _ := sql.Open("sqlite", "/var/lib/runner/seen")
	p := &egressProxy{db: db, rules: &rules{allowed: os.Args[1:]}}
	control, err := net.Listen("unix", "/run/runner/admin.sock")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(control, http.HandlerFunc(p.reload))
	log.Print(http.ListenAndServe(":3128", p))
}
