// Command egress is a proxy whose deny list loads itself.
package main

import (
	"bufio"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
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

func (e *egress) load(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		e.denied = append(e.denied, lines.Text())
	}
	return lines.Err()
}

func main() {
	e := new(egress)
	if err := e.load(os.Args[1]); err != nil {
		return
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
