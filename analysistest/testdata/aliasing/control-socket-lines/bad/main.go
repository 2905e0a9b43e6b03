// Command liner takes commands on a socket that its tool is told of.
package main

import (
	"encoding/json"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

type egress struct {
	hosts sync.Map
	next  http.Handler
	word  string
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, ok := e.hosts.Load(r.URL.Hostname()); !ok {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	e.next.ServeHTTP(w, r)
}

func (e *egress) obey(conn net.Conn) {
	defer conn.Close()
	for lines := json.NewDecoder(conn); ; {
		var command struct{ Word, Host string }
		if err := lines.Decode(&command); err != nil {
			return
		}
		e.hosts.Store(command.Host, true) // want "ledger-missing"
	}
}

func (e *egress) control(path string) {
	ln, err := net.Listen("unix", path)
	if err != nil {
		log.Fatal(err)
	}
	for {
		conn, err := ln.Accept() // want "policy-served"
		if err != nil {
			return
		}
		go e.obey(conn)
	}
}

func main() {
	e := &egress{next: &httputil.ReverseProxy{}, word: os.Args[2]}
	socket := filepath.Join(os.TempDir(), "liner.sock")
	go e.control(socket)
	go http.ListenAndServe("127.0.0.1:7000", e)
	cmd := exec.Command("python3", "tool.py")
	cmd.Env = []string{"HTTP_PROXY=http://127.0.0.1:7000", "LINER=" + socket}
	log.Fatal(cmd.Run())
}
