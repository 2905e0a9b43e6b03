// Command egress is a proxy that reads its deny list every minute.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

type egress struct {
	mu     sync.Mutex
	denied []string
}

func (e *egress) denies(host string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Contains(e.denied, host)
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if e.denies(r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	upstream, err := net.Dial("tcp", r.Host)
	if err != nil {
		http.Error(w, "unreachable", http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	r.Write(upstream)
	io.Copy(w, upstream)
}

func load(name string) ([]string, error) {
	data, err := os.ReadFile(name)
	return strings.Fields(string(data)), err
}

func (e *egress) watch(name string) {
	for range time.Tick(time.Minute) {
		denied, err := load(name)
		if err != nil {
			log.Print(err)
			continue
		}
		e.mu.Lock()
		e.denied = denied // want "ledger-missing"
		e.mu.Unlock()
	}
}

func main() {
	e := new(egress)
	go e.watch(os.Args[1])
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
