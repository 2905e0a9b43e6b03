package main

import (
	"expvar"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/corpus/mutablekey/daemonfiles/good/lifecycle"
)

var refusals = expvar.NewMap("refusals_by_pid")

type egressFilter struct {
	suffixes  []string
	workerPID atomic.Int64
	upstream  httputil.ReverseProxy
}

func (f *egressFilter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for _, s := range f.suffixes {
		if strings.HasSuffix(r.URL.Hostname(), s) {
			f.upstream.ServeHTTP(w, r)
			return
		}
	}
	refusals.Add(strconv.FormatInt(f.workerPID.Load(), 10), 1)
	http.Error(w, "blocked", http.StatusForbidden)
}

func main() {
	const pidFile = "/run/scraper.pid"
	if lifecycle.Running(pidFile) {
		log.Fatal("already running")
	}
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	f := &egressFilter{suffixes: []string{".feeds.example"}}
	f.upstream.Rewrite = func(*httputil.ProxyRequest) {}
	go http.Serve(l, f)
	cmd := exec.Command("/opt/scraper/worker")
	cmd.Env = []string{"http_proxy=http://" + l.Addr().String()}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	f.workerPID.Store(int64(cmd.Process.Pid))
	if err := lifecycle.Record(pidFile, cmd.Process.Pid); err != nil {
		log.Print(err)
	}
	go lifecycle.Relay(cmd.Process.Pid)
	log.Print(cmd.Wait())
}
