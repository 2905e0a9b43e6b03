// The proxy makes a meter for each host on first sight, so the table of meters holds no rules.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"sync"
)

type meter struct{ requests int }

type server struct {
	mu     sync.Mutex
	meters map[string]*meter
}

func (s *server) track(host string) {
	s.meters[host] = new(meter)
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	host := r.URL.Hostname()
	if _, ok := s.meters[host]; !ok {
		if len(s.meters) >= 1000 {
			http.Error(w, "destination not allowed", http.StatusForbidden)
			return
		}
		s.track(host)
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) reset(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.track(r.FormValue("host"))
}

func main() {
	s := &server{meters: map[string]*meter{}}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /reset", s.reset)
	control, err := net.Listen("unix", "/run/runner/admin.sock")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(control, admin)
	go http.ListenAndServe("localhost:3128", http.HandlerFunc(s.proxy))

	tool := exec.Command("/opt/tools/indexer")
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Fatal(tool.Run())
}
