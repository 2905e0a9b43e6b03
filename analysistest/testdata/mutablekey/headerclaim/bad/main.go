package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
	"strconv"
)

type agent struct {
	bin   string
	hosts map[string]bool
}

type egressProxy struct {
	agents map[int]*agent
}

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n, err := strconv.Atoi(r.Header.Get("X-Agent-Pid"))
	if err != nil {
		http.Error(w, "who are you?", http.StatusBadRequest)
		return
	}
	a := p.agents[n] // want "key-pid"
	if a == nil || !a.hosts[r.URL.Hostname()] {
		log.Printf("blocked %s (pid %s)", r.URL.Host, r.Header.Get("X-Agent-Pid"))
		http.Error(w, "host not allowed", http.StatusForbidden)
		return
	}
	r.RequestURI = ""
	res, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer res.Body.Close()
	w.WriteHeader(res.StatusCode)
	io.Copy(w, res.Body)
}

func main() {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	p := &egressProxy{agents: map[int]*agent{}}
	for _, a := range []*agent{
		{"./researcher", map[string]bool{"wiki.example.org": true}},
		{"./publisher", map[string]bool{"cms.example.com": true}},
	} {
		cmd := exec.Command(a.bin)
		cmd.Env = []string{"HTTP_PROXY=http://" + ln.Addr().String()}
		if err := cmd.Start(); err != nil {
			log.Fatal(err)
		}
		p.agents[cmd.Process.Pid] = a
		go cmd.Wait()
	}
	log.Fatal(http.Serve(ln, p))
}
