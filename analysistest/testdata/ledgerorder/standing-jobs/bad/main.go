// A worker runs many jobs that set-up has made. One grants a host, and nothing records that.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"sync"
	"time"
)

type server struct {
	mu      sync.Mutex
	allowed map[string]bool
}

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

func work(jobs []func()) {
	for range time.Tick(time.Minute) {
		for _, job := range jobs {
			job()
		}
	}
}

func main() {
	s := &server{allowed: map[string]bool{}}
	go work([]func(){
		func() { os.RemoveAll("/var/tmp/runner/cache") },
		func() { os.RemoveAll("/var/tmp/runner/logs") },
		func() { os.RemoveAll("/var/tmp/runner/spool") },
		func() { os.RemoveAll("/var/tmp/runner/uploads") },
		func() { os.RemoveAll("/var/tmp/runner/sessions") },
		func() { os.RemoveAll("/var/tmp/runner/locks") },
		func() { os.RemoveAll("/var/tmp/runner/builds") },
		func() { os.RemoveAll("/var/tmp/runner/reports") },
		func() { os.RemoveAll("/var/tmp/runner/traces") },
		func() { os.RemoveAll("/var/tmp/runner/dumps") },
		func() { os.RemoveAll("/var/tmp/runner/layers") },
		func() { os.RemoveAll("/var/tmp/runner/indexes") },
		func() { os.RemoveAll("/var/tmp/runner/mirrors") },
		func() { os.RemoveAll("/var/tmp/runner/sockets") },
		func() { os.RemoveAll("/var/tmp/runner/exports") },
		func() { os.RemoveAll("/var/tmp/runner/backups") },
		func() { os.RemoveAll("/var/tmp/runner/drafts") },
		func() {
			text, err := os.ReadFile("/etc/runner/mirror")
			if err != nil {
				return
			}
			host := string(text)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.allowed[host] = true // want "ledger-missing"
		},
	})
	go http.ListenAndServe("localhost:3128", http.HandlerFunc(s.proxy))

	tool := exec.Command("/opt/tools/indexer")
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Fatal(tool.Run())
}
