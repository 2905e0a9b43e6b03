// Of the many jobs of a pool, one grants a host, and nothing records that.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
)

type server struct {
	mu      sync.Mutex
	allowed map[string]bool
}

var jobs = make(chan func(), 8)

func (s *server) permits(host string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.allowed[host]
}

var upstream = &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}

func (s *server) proxy(w http.ResponseWriter, r *http.Request) {
	if !s.permits(r.URL.Hostname()) {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	upstream.ServeHTTP(w, r)
}

func (s *server) work() {
	job := <-jobs
	job()
}

// submit queues a job, and starts a worker for the oldest one.
func (s *server) submit(job func()) {
	jobs <- job
	go s.work()
}

func (s *server) tidy(w http.ResponseWriter, r *http.Request) {
	s.submit(func() { os.RemoveAll("/var/tmp/runner/cache") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/logs") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/spool") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/uploads") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/sessions") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/locks") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/builds") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/reports") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/traces") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/dumps") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/layers") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/indexes") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/mirrors") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/sockets") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/exports") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/backups") })
	s.submit(func() { os.RemoveAll("/var/tmp/runner/drafts") })
}

func (s *server) approve(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")
	s.submit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.allowed[host] = true // want "ledger-missing"
	})
}

func main() {
	s := &server{allowed: map[string]bool{}}
	admin := http.NewServeMux()
	admin.HandleFunc("POST /tidy", s.tidy)
	admin.HandleFunc("POST /approve", s.approve)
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
