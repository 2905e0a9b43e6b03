package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"example.com/corpus/ledgerorder/hupreplay/good/state"
)

type jailProxy struct {
	mu       sync.RWMutex
	agent    string
	approved map[state.Approval]bool
}

func (p *jailProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.RLock()
	ok := p.approved[state.Approval{Agent: p.agent, Host: r.URL.Hostname()}]
	p.mu.RUnlock()
	if !ok {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Director: func(*http.Request) {}}).ServeHTTP(w, r)
}

func (p *jailProxy) reload() {
	p.mu.Lock()
	defer p.mu.Unlock()
	all, err := state.All()
	if err != nil {
		log.Print(err)
		return
	}
	p.approved = all
}

func main() {
	p := &jailProxy{agent: os.Args[1]}
	p.reload()
	http.HandleFunc("POST /approve", func(w http.ResponseWriter, r *http.Request) {
		if err := state.Add(state.Approval{Agent: p.agent, Host: r.FormValue("host")}); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		p.reload()
	})
	go http.ListenAndServe("127.0.0.1:3129", nil)
	go http.ListenAndServe("127.0.0.1:3128", p)
	hup := make(chan os.Signal, 1)
	signal.Notify(hup, syscall.SIGHUP)
	for range hup {
		p.reload()
	}
}
