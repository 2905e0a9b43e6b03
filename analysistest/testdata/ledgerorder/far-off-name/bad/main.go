// The server runs beside a tool that is confined to it, so the table of sites is policy.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os/exec"
	"sync"
)

type server struct {
	mu    sync.Mutex
	sites map[string]bool
}

func (s *server) show(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.sites[r.URL.Hostname()] {
		http.Error(w, "unknown site", http.StatusForbidden)
		return
	}
	fmt.Fprintln(w, "welcome")
}

func (s *server) add(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sites[r.FormValue("site")] = true // want "ledger-missing"
}

func serve() error {
	s := &server{sites: map[string]bool{}}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /add", s.add)
	control, err := net.Listen("unix", "/run/sites/admin.sock")
	if err != nil {
		return err
	}
	go http.Serve(control, admin)
	return http.ListenAndServe("localhost:8080", http.HandlerFunc(s.show))
}

func startSandboxDemo() error { return serve() }

func main() {
	go startSandboxDemo()
	tool := exec.Command("/opt/tools/indexer")
	tool.Env = []string{"HTTP_PROXY=http://localhost:8080"}
	log.Fatal(tool.Run())
}
